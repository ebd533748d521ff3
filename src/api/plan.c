/* Plans that callers keep. */
#include "api/chain.h"
#include "base/arena.h"
#include "base/check.h"
#include "base/params.h"
#include "base/sizes.h"
#include <stdlib.h>

#define MAX_STEPS 4096

struct pxw_plan {
    pxw_context *context;
    pxw_image source, destination; /* As it was made for. */
    pxw_image *lists;              /* Their copies, if they are ragged. */
    plan plan;
    char *explanation;
};

void pxw_plan_params_init(pxw_plan_params *params, size_t size)
{
    static const pxw_plan_params defaults = {.size = sizeof defaults, .expected_runs = 1};
    params_init(params, size, &defaults);
}

pxw_status read_plan_params(fault *fault, const pxw_plan_params *given, pxw_plan_params *params,
                            schedule *schedule)
{
    pxw_plan_params_init(params, sizeof *params);
    TRY(params_read(fault, "pxw_plan_params", params, given));
    if (params->expected_runs < 1)
        return REFUSE(fault, "expected_runs must be at least 1");
    TRY(check_enum(fault, "layout", params->layout, PXW_LAYOUT_AUTO, PXW_PLANAR));
    if (params->step_count > MAX_STEPS)
        return REFUSE(fault, "step_count is %zu, but must be at most %d", params->step_count,
                      MAX_STEPS);
    if (params->step_count > 0 && !params->steps)
        return REFUSE(fault, "steps is NULL");
    *schedule = (struct schedule){.pass = malloc((params->step_count + 1) * sizeof(pass))};
    return schedule->pass ? PXW_OK : OUT_OF_MEMORY(fault);
}

static pxw_image kept_shape(const pxw_image *view, pxw_image *room)
{
    pxw_image kept = view_shape(view);
    kept.yuv = view->yuv;
    if (kept.images && room)
        kept.images = memcpy(room, view->images, (size_t)view->count * sizeof *room);
    return kept;
}

/* A plan outlives the arrays of the lists that it is made for. */
static pxw_status keep_shapes(pxw_plan *made, const pxw_image *source, const pxw_image *destination)
{
    size_t count = (size_t)view_count(destination);
    if ((view_is_ragged(source) || view_is_ragged(destination)) &&
        !(made->lists = malloc(2 * count * sizeof *made->lists)))
        return OUT_OF_MEMORY(fault_of(made->context));
    made->source = made->plan.source = kept_shape(source, made->lists);
    made->destination = made->plan.destination =
        kept_shape(destination, made->lists ? made->lists + count : NULL);
    return PXW_OK;
}

static pxw_status make_room_for_lists(pxw_plan *made)
{
    plan *plan = &made->plan;
    plan->list_room = view_count(&made->destination);
    if (plan->schedule.any_sizes &&
        !(plan->lists = malloc(PLAN_LISTS * (size_t)plan->list_room * sizeof *plan->lists)))
        return OUT_OF_MEMORY(fault_of(made->context));
    return PXW_OK;
}

static pxw_status make(pxw_plan *made, const pxw_image *source, const pxw_image *destination,
                       const pxw_plan_params *given)
{
    pxw_context *context = made->context;
    plan *plan = &made->plan;
    pxw_plan_params params;
    int gpu = -1;
    TRY(read_plan_params(fault_of(context), given, &params, &plan->schedule));
    TRY(check_source(context, "source", source, &gpu));
    TRY(check_destination(context, destination, &gpu));
    TRY(read_chain(context, &params, source, destination, &plan->schedule, &gpu));
    TRY(check_overlaps(context, &plan->schedule, source, destination));
    TRY(keep_shapes(made, source, destination));
    TRY(make_room_for_lists(made));
    plan->devices = &context->devices;
    plan->options =
        (plan_options){.layout = params.layout,
                       .expected_runs = params.expected_runs,
                       .resident_gpu = gpu,
                       .general_path = params.general_path,
                       .scratch = params.callers_scratch ? SCRATCH_CALLERS : SCRATCH_OWN};
    TRY(plan_prepare(plan));
    made->explanation = plan_explain(plan);
    return made->explanation ? PXW_OK : OUT_OF_MEMORY(fault_of(context));
}

pxw_status pxw_plan_create(pxw_context *context, const pxw_image *source,
                           const pxw_image *destination, const pxw_plan_params *params,
                           pxw_plan **plan)
{
    if (plan)
        *plan = NULL;
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!plan)
        return REFUSE(fault_of(context), "plan is NULL");
    pxw_plan *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(fault_of(context));
    made->context = context;
    context->plan_count++;
    pxw_status status = make(made, source, destination, params);
    if (status == PXW_OK)
        *plan = made;
    else
        pxw_plan_destroy(made);
    return status;
}

static void empty(pxw_plan *plan, const struct plan *other)
{
    plan_release(&plan->plan, other);
    schedule_release(&plan->plan.schedule);
    free(plan->plan.schedule.pass);
    free(plan->plan.lists);
    free(plan->explanation);
}

static pxw_status remake(pxw_plan *fresh, const plan *earlier, const pxw_plan_params *given)
{
    pxw_context *context = fresh->context;
    plan *plan = &fresh->plan;
    pxw_plan_params params;
    const gpu_device *device = earlier->choice.device;
    int *gpu = &plan->options.resident_gpu;
    TRY(read_plan_params(fault_of(context), given, &params, &plan->schedule));
    TRY(read_chain(context, &params, &plan->source, &plan->destination, &plan->schedule, gpu));
    if (*gpu >= 0 && (!device || device->gpu->index != *gpu))
        return REFUSE(fault_of(context), "an image is on gpu %d, but the plan does not run there",
                      *gpu);
    TRY(make_room_for_lists(fresh));
    TRY(plan_prepare_like(plan, earlier));
    fresh->explanation = plan_explain(plan);
    return fresh->explanation ? PXW_OK : OUT_OF_MEMORY(fault_of(context));
}

pxw_status pxw_plan_update(pxw_plan *plan, const pxw_step *steps, size_t step_count)
{
    if (!plan)
        return PXW_ERROR_ARGUMENT;
    pxw_plan fresh = *plan;
    fresh.explanation = NULL;
    fresh.plan.lists = NULL;
    fresh.plan.source = plan->source;
    fresh.plan.destination = plan->destination;
    fresh.plan.schedule = (schedule){0};
    pxw_plan_params params = {sizeof params, steps, step_count, .expected_runs = 1};
    pxw_status status = remake(&fresh, &plan->plan, &params);
    empty(status == PXW_OK ? plan : &fresh, status == PXW_OK ? &fresh.plan : &plan->plan);
    if (status == PXW_OK)
        *plan = fresh;
    return status;
}

void pxw_plan_destroy(pxw_plan *plan)
{
    if (!plan)
        return;
    plan->context->plan_count--;
    empty(plan, NULL);
    free(plan->lists);
    free(plan);
}

static pxw_status check_as_planned(pxw_context *context, const char *name, const pxw_image *view,
                                   const pxw_image *planned, bool any_size)
{
    const char *difference =
        !any_size && view->width != planned->width     ? "width"
        : !any_size && view->height != planned->height ? "height"
        : !any_size && view_is_ragged(view)            ? "size in some images"
        : view_alpha(view) != view_alpha(planned) && view->channels == planned->channels ? "alpha"
        : view->channels != planned->channels                   ? "number of channels"
        : view->type != planned->type                           ? "type"
        : !views_coded_alike(view, planned)                     ? "kind of YUV"
        : view->memory != planned->memory                       ? "memory"
        : view->memory == PXW_CUDA && view->gpu != planned->gpu ? "gpu"
                                                                : NULL;
    if (difference)
        return REFUSE(fault_of(context), "%s: its %s is not the one that was planned for", name,
                      difference);
    if (view_count(view) > view_count(planned))
        return REFUSE(fault_of(context),
                      "%s: its count of %d is more than the %d that were planned for", name,
                      view_count(view), view_count(planned));
    return PXW_OK;
}

pxw_status pxw_plan_run(pxw_plan *plan, const pxw_image *source, const pxw_image *destination)
{
    if (!plan)
        return PXW_ERROR_ARGUMENT;
    pxw_context *context = plan->context;
    const schedule *schedule = &plan->plan.schedule;
    int resident_gpu = -1;
    TRY(check_source(context, "source", source, &resident_gpu));
    TRY(check_destination(context, destination, &resident_gpu));
    TRY(check_as_planned(context, "source", source, &plan->source, schedule->any_sizes));
    TRY(check_as_planned(context, "destination", destination, &plan->destination,
                         schedule->any_sizes));
    /* Only a single image can give several results. */
    int32_t results = view_count(view_count(&plan->source) == 1 ? &plan->destination : source);
    if (view_count(destination) != results)
        return REFUSE(fault_of(context), "destination has a count of %d, but the result has %d",
                      view_count(destination), results);
    TRY(check_overlaps(context, schedule, source, destination));
    if (passes_write_early(schedule) && passes_guided_by(schedule, destination))
        return REFUSE(fault_of(context),
                      "destination overlaps a mask or key_image, which was not planned for");
    if (!schedule->any_sizes && passes_clash(schedule, source, destination))
        return REFUSE(fault_of(context),
                      "source and destination overlap, which was not planned for");
    if (!schedule->any_sizes && plan->plan.scratch_size > 0 && !plan->plan.scratch)
        return REFUSE(fault_of(context),
                      "the plan has no scratch yet: call pxw_plan_set_scratch()");
    pxw_status status =
        schedule->any_sizes ? plan_take_sizes(&plan->plan, source, destination) : PXW_OK;
    if (status == PXW_OK)
        status = plan_run(&plan->plan, source, destination);
    if (status != PXW_ERROR_NO_GPU || plan->plan.options.scratch == SCRATCH_CALLERS)
        return status;
    /* This is a forked child, and nothing has been written yet. */
    TRY(plan_fall_back(&plan->plan, status));
    return plan_run(&plan->plan, source, destination);
}

pxw_device pxw_plan_device(const pxw_plan *plan)
{
    return plan && plan->plan.choice.device ? PXW_DEVICE_CUDA : PXW_DEVICE_CPU;
}

size_t pxw_plan_scratch_size(const pxw_plan *plan)
{
    return plan ? plan->plan.scratch_size : 0;
}

pxw_status pxw_plan_set_scratch(pxw_plan *plan, void *scratch, size_t size)
{
    if (!plan)
        return PXW_ERROR_ARGUMENT;
    pxw_context *context = plan->context;
    const gpu_device *device = plan->plan.choice.device;
    size_t needed = plan->plan.scratch_size;
    if (plan->plan.options.scratch != SCRATCH_CALLERS)
        return REFUSE(fault_of(context),
                      "the plan has its own scratch: make it with callers_scratch");
    if (size < needed)
        return REFUSE(fault_of(context), "scratch has a size of %zu bytes, but %zu are needed",
                      size, needed);
    if (needed == 0)
        return PXW_OK;
    if (!scratch || (uintptr_t)scratch % SCRATCH_ALIGNMENT != 0)
        return REFUSE(fault_of(context), "scratch is NULL or not aligned to %d bytes",
                      SCRATCH_ALIGNMENT);
    if (device)
        TRY(device->gpu->check_pointer(device->gpu, scratch, "scratch"));
    plan->plan.scratch = scratch;
    plan->plan.scratch_room = size;
    return PXW_OK;
}

const char *pxw_plan_explain(const pxw_plan *plan)
{
    return plan ? plan->explanation : "";
}
