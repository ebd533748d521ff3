#include "tools/cli/run/worker.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <sys/stat.h>

static bool succeeded(const worker *worker, pxw_status status)
{
    if (status != PXW_OK)
        report_error(worker->name, "%s", pxw_error(worker->context));
    return status == PXW_OK;
}

static void drop_plan(worker *worker)
{
    pxw_plan_destroy(worker->plan);
    worker->plan = NULL;
    pxw_image *images[] = {&worker->source, &worker->retyped, &worker->distinct};
    for (size_t i = 0; i < sizeof images / sizeof(pxw_image *); i++) {
        pxw_image_free(worker->context, images[i]);
        *images[i] = (pxw_image){0};
    }
}

void worker_set_threads(worker *worker, int threads)
{
    drop_plan(worker);
    worker->threads = threads;
}

/* Not before a header has been accepted. If they cannot be had, one thread gives the same. */
static void start_threads(worker *worker)
{
    if (worker->started_threads != worker->threads &&
        pxw_set_threads(worker->context, worker->threads) != PXW_OK) {
        report_warning(NULL, "%s; going on with one", pxw_error(worker->context));
        pxw_set_threads(worker->context, worker->threads = 1);
    }
    worker->started_threads = worker->threads;
}

bool worker_start(worker *worker, const command *command, int threads)
{
    *worker = (struct worker){.command = command,
                              .context = pxw_context_create(),
                              .io = pxw_io_create(),
                              .threads = threads,
                              .expected_runs = 1};
    if (!worker->context || !worker->io) {
        report_out_of_memory();
        return false;
    }
    if (pxw_set_device(worker->context, command->device, command->gpu) != PXW_OK) {
        report_error(NULL, "--device cuda: %s", pxw_error(worker->context));
        return false;
    }
    return true;
}

void worker_stop(worker *worker)
{
    drop_plan(worker);
    pxw_io_destroy(worker->io);
    pxw_context_destroy(worker->context);
}

bool worker_open(worker *worker, const char *input, const pxw_load_params *params, pxw_image *shape)
{
    struct stat found;
    if (!is_standard_stream(input) && stat(input, &found) == 0 && S_ISDIR(found.st_mode)) {
        report_error(input, "this is a folder; name its files, as with *.jpg or --files-from");
        return false;
    }
    pxw_status status = is_standard_stream(input)
                            ? pxw_open_stream(worker->io, stdin, params, shape)
                            : pxw_open(worker->io, input, params, shape);
    return status == PXW_OK || report_io(worker->name, worker->io, status);
}

bool worker_read_new(worker *worker, pxw_image *image, pxw_layout layout)
{
    if (!worker->command->steps->kind->add)
        start_threads(worker);
    return succeeded(worker, pxw_image_allocate(worker->context, image, layout)) &&
           report_io(worker->name, worker->io, pxw_read_pixels(worker->io, image));
}

static const pxw_image *destination_of(const worker *worker)
{
    return worker->retyped.channels ? &worker->retyped : &worker->source;
}

/* A result of another type needs its own pixels, which may as well lie as the file wants them. */
static pxw_status allocate_retyped(worker *worker, const pxw_image *shape, pxw_type type)
{
    const command *command = worker->command;
    pxw_layout as_saved = command->save.axes == PXW_AXES_CHW ? PXW_PLANAR : PXW_INTERLEAVED;
    worker->retyped = *shape;
    worker->retyped.type = type;
    return pxw_image_allocate(worker->context, &worker->retyped,
                              command->load.layout ? command->load.layout : as_saved);
}

static pxw_status make_plan(worker *worker, const pxw_image *shape, chain *chain)
{
    pxw_layout layout;
    start_threads(worker);
    worker->source = *shape;
    chain->params.expected_runs = worker->expected_runs;
    pxw_status status = pxw_preferred_layout(worker->context, shape, &chain->params, &layout);
    if (status == PXW_OK)
        status = pxw_image_allocate(worker->context, &worker->source, layout);
    if (status == PXW_OK && chain->result.type != shape->type)
        status = allocate_retyped(worker, shape, chain->result.type);
    if (status == PXW_OK)
        status = pxw_plan_create(worker->context, &worker->source, destination_of(worker),
                                 &chain->params, &worker->plan);
    if (status == PXW_OK && worker->command->explain)
        report_plan(worker->name, pxw_plan_explain(worker->plan));
    return status;
}

static bool plan_for(worker *worker, const pxw_image *shape)
{
    const pxw_image *planned = &worker->source;
    if (worker->plan && planned->width == shape->width && planned->height == shape->height &&
        planned->channels == shape->channels && planned->type == shape->type)
        return true;
    drop_plan(worker);
    chain chain;
    bool made = chain_make(&chain, worker->command, shape, worker->name) &&
                succeeded(worker, make_plan(worker, shape, &chain));
    worker->unique = chain.unique;
    chain_free(&chain);
    return made;
}

bool worker_load(worker *worker, const char *input)
{
    pxw_image shape;
    return worker_open(worker, input, &worker->command->load, &shape) && plan_for(worker, &shape) &&
           report_io(worker->name, worker->io, pxw_read_pixels(worker->io, &worker->source));
}

static bool keep_distinct(worker *worker)
{
    const pxw_image *image = &worker->result;
    if (!worker->distinct.channel[0].data) {
        worker->distinct = (pxw_image){.width = image->width * image->height,
                                       .height = 1,
                                       .channels = image->channels,
                                       .type = image->type};
        if (!succeeded(worker, pxw_image_allocate(worker->context, &worker->distinct,
                                                  worker->command->load.layout)))
            return false;
    }
    int32_t kept, dropped;
    if (!succeeded(worker, pxw_unique(worker->context, image, &worker->distinct, &worker->unique,
                                      &kept, &dropped)))
        return false;
    if (kept == 0)
        report_error(worker->name, "unique leaves nothing: every pixel has a NaN");
    else if (dropped > 0)
        report_warning(worker->name, "unique dropped %d pixel%s with a NaN", dropped,
                       dropped > 1 ? "s" : "");
    worker->result = pxw_view_crop(&worker->distinct, 0, 0, kept, 1);
    return kept > 0;
}

bool worker_run(worker *worker)
{
    worker->result = *destination_of(worker);
    return succeeded(worker, pxw_plan_run(worker->plan, &worker->source, &worker->result)) &&
           (!worker->unique.size || keep_distinct(worker));
}

bool worker_save(worker *worker, const output *output, FILE *stream)
{
    pxw_save_params params = worker->command->save;
    params.format = output->format ? output->format : pxw_input_format(worker->io);
    params.profile = pxw_input_profile(worker->io, &params.profile_size);
    params.threads = worker->threads;
    if (!pxw_format_writable(params.format)) {
        report_error(worker->name, "%s is not written; choose another format with -o or --format",
                     pxw_format_name(params.format));
        return false;
    }
    pxw_status status = stream ? pxw_save_stream(worker->io, stream, &worker->result, &params)
                               : pxw_save(worker->io, output->path, &worker->result, &params);
    /* Every frame of a video would give the same warnings. */
    if (status == PXW_OK && worker->warned)
        return true;
    return report_io(stream == stdout ? "standard output" : output->path, worker->io, status);
}
