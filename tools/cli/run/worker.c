#include "tools/cli/run/worker.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/progress.h"
#include "tools/cli/run/colour.h"
#include "tools/cli/run/inputs.h"
#include "tools/cli/run/paths.h"

/* A smaller picture is done before a bar could be read. */
#define WATCHED_PIXELS (1 << 24)

static bool succeeded(const worker *worker, const executor *executor, pxw_status status)
{
    return status == PXW_OK || report_error(worker->name, "%s", pxw_error(executor->context));
}

static bool allocate(worker *worker, pxw_image *image, pxw_layout layout)
{
    image->memory = worker->command->codec == CODEC_CUDA ? PXW_CUDA : PXW_HOST;
    return succeeded(worker, &worker->own, pxw_image_allocate(worker->own.context, image, layout));
}

pxw_progress *worker_progress(const worker *worker)
{
    return worker->shows_progress ? progress_share : NULL;
}

guide_user worker_as_guide_user(const worker *worker)
{
    return (guide_user){worker->command, worker->own.context, worker->warn,
                        worker->name,    worker->input,       worker->place.index};
}

void worker_free_images(worker *worker)
{
    pxw_chain_destroy(worker->chain);
    worker->chain = NULL;
    guides_free_own(worker_as_guide_user(worker), &worker->guides);
    worker->fitted = false;
    pxw_image *images[] = {&worker->source, &worker->retyped, &worker->distinct,
                           &worker->stretched};
    for (size_t i = 0; i < sizeof images / sizeof(pxw_image *); i++) {
        pxw_image_free(worker->own.context, images[i]);
        *images[i] = (pxw_image){0};
    }
}

/* A result of another type or other channels needs its own pixels, which may as well lie as the
 * file wants them. */
static bool allocate_retyped(worker *worker)
{
    const command *command = worker->command;
    pxw_layout as_saved = command->save.axes == PXW_AXES_CHW ? PXW_PLANAR : PXW_INTERLEAVED;
    worker->retyped = worker->chain->result;
    return allocate(worker, &worker->retyped,
                    command->load.layout ? command->load.layout : as_saved);
}

static bool allocate_distinct(worker *worker)
{
    worker->distinct = worker->chain->result;
    worker->distinct.width *= worker->distinct.height;
    worker->distinct.height = 1;
    return allocate(worker, &worker->distinct, worker->command->load.layout);
}

void worker_turn_to(worker *worker, size_t index)
{
    const command *command = worker->command;
    worker->input = command->inputs[index];
    worker->name = name_of_input(worker->input);
    worker->place =
        (place){command->places[index], command->place_count > 1 ? command->place_count : 0};
    worker->later = false;
}

bool worker_open(worker *worker)
{
    return worker_take_header(
        worker, input_open(worker->io, worker->input, &worker->command->load, &worker->shape));
}

bool worker_take_header(worker *worker, pxw_status status)
{
    worker->fitted &= !worker->resized.width;
    worker->resized = (pxw_size){0};
    worker->video = NULL;
    worker->has_pages = false;
    worker->container =
        status != PXW_OK && is_regular_file(worker->input) ? container_refused(worker->io) : NULL;
    return status == PXW_OK || worker->container ||
           input_refuse(worker->io, worker->input, status, " with no picture in it");
}

bool worker_opened(const worker *worker, pxw_status status)
{
    return status == PXW_OK || report_io(worker->name, worker->io, status, worker->warn);
}

static const pxw_chain *make_chain(worker *worker, bool keeps_type)
{
    return chain_make(worker->own.context, worker->command, worker->guides, worker->place,
                      &worker->shape, worker->resized, keeps_type, worker->name);
}

static bool fit_steps(worker *worker)
{
    if (worker->fitted)
        return true;
    const pxw_chain *chain = guides_load_own(worker_as_guide_user(worker), &worker->guides)
                                 ? make_chain(worker, false)
                                 : NULL;
    if (!chain)
        return false;
    pxw_chain_destroy(worker->chain);
    worker->chain = chain;
    worker->delayed_type = PXW_TYPE_AUTO;
    if (colour_may_delay_type(worker->command)) {
        const pxw_chain *wide = make_chain(worker, true);
        if (!wide)
            return false;
        colour_choose_chain(worker, wide);
    }
    return worker->fitted = true;
}

/* While the shape stays, new values and guides wait for worker_run(), which keeps no other worker
 * from its stream. */
static bool fit_shape(worker *worker)
{
    if (first_given(worker->command->given, "--alpha"))
        worker->shape.alpha = worker->command->alpha;
    worker->fitted &= !worker->command->varies && !colour_may_delay_type(worker->command);
    if (worker->source.channel[0].data && same_shape(&worker->source, &worker->shape))
        return true;
    worker_free_images(worker);
    worker->source = worker->shape;
    return fit_steps(worker);
}

/* A still whose frames have several sizes is decoded only once. */
static bool may_be_draft(const worker *worker)
{
    const command *command = worker->command;
    return command->draft && !worker->resized.width &&
           pxw_input_format(worker->io) == PXW_FORMAT_JPEG &&
           command->steps->info == pxw_step_info_named("resize") &&
           !(command->frames && step_first_moving(command, command->steps));
}

/* The steps have been fitted to the whole picture. */
static bool make_draft(worker *worker)
{
    pxw_plan_params resize = chain_plan_params(worker->chain, worker->command);
    resize.step_count = 1;
    pxw_image made;
    if (!succeeded(worker, &worker->own,
                   pxw_result_shape(worker->own.context, &worker->shape, &resize, &made)) ||
        !worker_opened(worker,
                       pxw_draft_input(worker->io, made.width, made.height, &worker->shape)))
        return false;
    worker->resized = (pxw_size){made.width, made.height};
    worker->fitted = false;
    return fit_shape(worker) && fit_steps(worker);
}

bool worker_fit(worker *worker)
{
    worker->origin = worker->io;
    return fit_shape(worker) &&
           (!may_be_draft(worker) || (fit_steps(worker) && make_draft(worker)));
}

bool worker_narrow(worker *worker)
{
    if (!fit_steps(worker))
        return false;
    /* The search for values that clip looks at every pixel. */
    if (worker->chain->may_clip)
        return true;
    pxw_plan_params params = chain_plan_params(worker->chain, worker->command);
    pxw_box needed;
    return succeeded(worker, &worker->own,
                     pxw_source_boxes(worker->own.context, &worker->shape, &params, &needed)) &&
           (pxw_narrow_input(worker->io, &needed) == PXW_OK ||
            report_error(worker->name, "%s", pxw_io_error(worker->io)));
}

void worker_show_progress(worker *worker)
{
    worker->shows_progress =
        !worker->command->quiet && worker->shape.width * worker->shape.height >= WATCHED_PIXELS;
    if (worker->shows_progress)
        progress_begin(0, NULL);
}

/* Values that move may give each frame's result another size. */
static bool allocate_results(worker *worker)
{
    const pxw_chain *chain = worker->chain;
    const pxw_image *held = worker->retyped.channel[0].data ? &worker->retyped : &worker->source;
    if (!same_shape(&chain->result, held)) {
        pxw_image_free(worker->own.context, &worker->retyped);
        pxw_image_free(worker->own.context, &worker->distinct);
        if (!allocate_retyped(worker))
            return false;
    }
    return !chain->unique || worker->distinct.channel[0].data || allocate_distinct(worker);
}

static bool allocate_images(worker *worker)
{
    pxw_plan_params params = chain_plan_params(worker->chain, worker->command);
    pxw_image *source = &worker->source;
    pxw_layout layout;
    if (source->channel[0].data)
        return true;
    return succeeded(worker, &worker->own,
                     pxw_preferred_layout(worker->own.context, source, &params, &layout)) &&
           allocate_results(worker) && allocate(worker, source, layout);
}

/* Before any time or memory is spent on the picture. How much `unique` leaves is not known yet. */
static bool result_will_fit(const worker *worker)
{
    output output;
    return worker->later || worker->command->describes || worker->chain->unique ||
           !output_for(worker->command, worker->input, &output) ||
           output_holds(&output, pxw_input_format(worker->io), &worker->chain->result);
}

bool worker_make_room(worker *worker)
{
    pxw_io_set_progress(worker->io, worker_progress(worker), "reading");
    worker->still = &worker->source;
    return result_will_fit(worker) && allocate_images(worker);
}

bool worker_decode(worker *worker)
{
    return worker_make_room(worker) &&
           report_io(worker->name, worker->io, pxw_read_pixels(worker->io, &worker->source),
                     worker->warn);
}

shared_still worker_give_up_source(worker *worker)
{
    shared_still still = {worker->source, worker->resized, worker->io};
    worker->source = (pxw_image){0};
    return still;
}

bool worker_share_still(worker *worker, const shared_still *still)
{
    const pxw_image *image = &still->image;
    worker->shape = (pxw_image){.width = image->width,
                                .height = image->height,
                                .channels = image->channels,
                                .type = image->type,
                                .alpha = image->alpha};
    worker->resized = still->resized;
    worker->still = image;
    worker->origin = still->origin;
    return fit_shape(worker) && allocate_images(worker);
}

static bool keep_distinct(worker *worker, executor *executor)
{
    int32_t kept, dropped;
    if (!succeeded(worker, executor,
                   pxw_unique(executor->context, &worker->result, &worker->distinct,
                              worker->chain->unique, &kept, &dropped)))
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
    if (!fit_steps(worker) || !allocate_results(worker))
        return false;
    executor *executor = lock_executor(worker);
    listener listener = {worker->name, worker->warn};
    pxw_front_end front_end = front_end_for(&listener);
    pxw_warn_of_clipping(executor_context(executor), &front_end, worker->chain, worker->still);
    pxw_plan_params params = chain_plan_params(worker->chain, worker->command);
    /* One small picture never repays the start of CUDA, so the worker's own stays on the CPU. */
    params.expected_runs = executor == worker->shared ? worker->expected_runs : 1;
    worker->result = worker->retyped.channel[0].data ? worker->retyped : worker->source;
    pxw_set_progress(executor->context, worker_progress(worker), "working");
    pxw_status status = executor_run(executor, worker->still, &worker->result, &params,
                                     worker->command->varies || worker->command->draft,
                                     worker->command->explain ? worker->name : NULL);
    bool done = succeeded(worker, executor, status) &&
                (!worker->chain->unique || keep_distinct(worker, executor));
    /* Whoever comes next has another stream, and the same scratch. */
    if (worker->result.memory == PXW_CUDA)
        done = succeeded(worker, executor, pxw_synchronize(executor->context)) && done;
    pthread_mutex_unlock(&executor->lock);
    return done;
}

bool worker_stretch_result(worker *worker, int32_t width, int32_t height)
{
    pxw_context *context = worker->own.context;
    const pxw_image made = worker->result;
    pxw_image_free(context, &worker->stretched);
    worker->stretched = (pxw_image){.width = width,
                                    .height = height,
                                    .channels = made.channels,
                                    .type = made.type,
                                    .alpha = made.alpha};
    if (!allocate(worker, &worker->stretched, PXW_INTERLEAVED))
        return false;
    worker->result = worker->stretched;
    return succeeded(worker, &worker->own, pxw_resize(context, &made, &worker->result, NULL)) &&
           (made.memory != PXW_CUDA || succeeded(worker, &worker->own, pxw_synchronize(context)));
}
