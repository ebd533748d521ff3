#include "tools/cli/run/worker.h"

#include "tools/cli/report/progress.h"
#include "tools/cli/run/remainder.h"
#include "tools/cli/run/slips.h"
#include <sys/stat.h>

/* A smaller picture is done before a bar could be read. */
#define WATCHED_PIXELS (1 << 24)

static bool succeeded(const worker *worker, const executor *executor, pxw_status status)
{
    return status == PXW_OK || report_error(worker->name, "%s", pxw_error(executor->context));
}

static bool allocate(worker *worker, pxw_image *image, pxw_layout layout)
{
    return succeeded(worker, &worker->own, pxw_image_allocate(worker->own.context, image, layout));
}

pxw_progress *worker_progress(const worker *worker)
{
    return worker->shows_progress ? progress_share : NULL;
}

void worker_free_images(worker *worker)
{
    chain_free(&worker->chain);
    pxw_image *images[] = {&worker->source, &worker->retyped, &worker->distinct};
    for (size_t i = 0; i < sizeof images / sizeof(pxw_image *); i++) {
        pxw_image_free(worker->own.context, images[i]);
        *images[i] = (pxw_image){0};
    }
}

static bool read_header(worker *worker, const char *input, const pxw_load_params *params,
                        pxw_image *shape)
{
    struct stat found;
    if (!is_standard_stream(input) && stat(input, &found) == 0 && S_ISDIR(found.st_mode))
        return report_error(input,
                            "this is a folder; name its files, as with *.jpg or --files-from");
    pxw_status status = is_standard_stream(input)
                            ? pxw_open_stream(worker->io, stdin, params, shape)
                            : pxw_open(worker->io, input, params, shape);
    return status == PXW_OK || report_io(worker->name, worker->io, status, worker->warn);
}

static bool read_pixels(worker *worker, const pxw_image *image)
{
    return report_io(worker->name, worker->io, pxw_read_pixels(worker->io, image), worker->warn);
}

bool worker_read(worker *worker, const char *input, const pxw_load_params *params, pxw_image *image)
{
    worker->name = name_of_input(input);
    if (!read_header(worker, input, params, image) || !allocate(worker, image, params->layout) ||
        !read_pixels(worker, image))
        return false;
    warn_of_remainder(worker->io, input);
    return true;
}

/* A result of another type needs its own pixels, which may as well lie as the file wants them. */
static bool allocate_retyped(worker *worker)
{
    const command *command = worker->command;
    pxw_layout as_saved = command->save.axes == PXW_AXES_CHW ? PXW_PLANAR : PXW_INTERLEAVED;
    worker->retyped = worker->chain.result;
    return allocate(worker, &worker->retyped,
                    command->load.layout ? command->load.layout : as_saved);
}

static bool allocate_distinct(worker *worker)
{
    worker->distinct = worker->chain.result;
    worker->distinct.width *= worker->distinct.height;
    worker->distinct.height = 1;
    return allocate(worker, &worker->distinct, worker->command->load.layout);
}

static bool fit_steps(worker *worker, pxw_image shape)
{
    if (worker->source.channel[0].data && same_shape(&worker->source, &shape))
        return true;
    worker_free_images(worker);
    worker->source = shape;
    return chain_make(&worker->chain, worker->command, &shape, worker->name);
}

bool worker_open(worker *worker, const char *input)
{
    pxw_image shape = {0};
    return read_header(worker, input, &worker->command->load, &shape) && fit_steps(worker, shape);
}

bool worker_open_frame(worker *worker, FILE *stream, const pxw_metadata *previous)
{
    pxw_image shape;
    pxw_load_params params = worker->command->load;
    params.previous_frame = previous;
    pxw_status status = pxw_open_stream(worker->io, stream, &params, &shape);
    return status == PXW_OK ? fit_steps(worker, shape)
                            : report_io(worker->name, worker->io, status, worker->warn);
}

void worker_show_progress(worker *worker)
{
    worker->shows_progress =
        !worker->command->quiet && worker->source.width * worker->source.height >= WATCHED_PIXELS;
    if (worker->shows_progress)
        progress_begin(0, NULL);
}

static bool allocate_images(worker *worker)
{
    const chain *chain = &worker->chain;
    pxw_image *source = &worker->source;
    pxw_layout layout;
    return succeeded(worker, &worker->own,
                     pxw_preferred_layout(worker->own.context, source, &chain->params, &layout)) &&
           (chain->result.type == source->type || allocate_retyped(worker)) &&
           (!chain->unique.size || allocate_distinct(worker)) && allocate(worker, source, layout);
}

bool worker_decode(worker *worker)
{
    pxw_io_set_progress(worker->io, worker_progress(worker), "reading");
    return (worker->source.channel[0].data || allocate_images(worker)) &&
           read_pixels(worker, &worker->source);
}

static bool keep_distinct(worker *worker, executor *executor)
{
    int32_t kept, dropped;
    if (!succeeded(worker, executor,
                   pxw_unique(executor->context, &worker->result, &worker->distinct,
                              &worker->chain.unique, &kept, &dropped)))
        return false;
    if (kept > 0 && dropped > 0)
        report_warning(worker->name, "unique dropped %d pixel%s with a NaN", dropped,
                       dropped > 1 ? "s" : "");
    worker->result = pxw_view_crop(&worker->distinct, 0, 0, kept, 1);
    return kept > 0 || report_error(worker->name, "unique leaves nothing: every pixel has a NaN");
}

/* The shared one, unless that is busy and this is a small job for the CPU. */
static executor *lock_executor(worker *worker)
{
    if (pthread_mutex_trylock(&worker->shared->lock) == 0)
        return worker->shared;
    bool small = worker->source.width * worker->source.height < LARGE_PIXELS;
    executor *executor = small && worker->shared->on_cpu ? &worker->own : worker->shared;
    pthread_mutex_lock(&executor->lock);
    return executor;
}

bool worker_run(worker *worker)
{
    executor *executor = lock_executor(worker);
    if (chain_clips(executor_context(executor), &worker->chain, &worker->source))
        worker->warn(worker->name, "convert clips values outside 0 to 1, and makes NaNs 0; scale "
                                   "can bring them into range");
    /* One small picture never repays the start of CUDA, so the worker's own stays on the CPU. */
    worker->chain.params.expected_runs = executor == worker->shared ? worker->expected_runs : 1;
    worker->result = worker->retyped.channels ? worker->retyped : worker->source;
    pxw_set_progress(executor->context, worker_progress(worker), "working");
    pxw_status status =
        executor_run(executor, &worker->source, &worker->result, &worker->chain.params,
                     worker->command->explain ? worker->name : NULL);
    bool done = succeeded(worker, executor, status) &&
                (!worker->chain.unique.size || keep_distinct(worker, executor));
    pthread_mutex_unlock(&executor->lock);
    return done;
}
