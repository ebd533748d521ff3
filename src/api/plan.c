/* Plans, and the single calls, which are plans of one step that run once. */
#include "plan/plan.h"

#include "api/check.h"
#include "api/steps.h"
#include "base/arena.h"
#include "base/params.h"
#include <stdlib.h>

struct pxw_plan {
    pxw_context *context;
    plan plan;
    char *explanation;
};

static pxw_status read_plan_params(pxw_context *context, const pxw_plan_params *given,
                                   pxw_plan_params *params)
{
    pxw_plan_params_init(params, sizeof *params);
    TRY(params_read(&context->devices.fault, "pxw_plan_params", params, given));
    if (params->expected_runs < 1)
        return REFUSE(&context->devices.fault, "expected_runs must be at least 1");
    return check_enum(context, "layout", params->layout, PXW_LAYOUT_AUTO, PXW_PLANAR);
}

static pxw_status check_guides(pxw_context *context, const schedule *schedule,
                               const pxw_image *destination)
{
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        if (pass->sort.key_image.channels)
            TRY(check_overlap(context, "key_image", &pass->sort.key_image, destination));
        if (pass->sort.mask.channels)
            TRY(check_overlap(context, "mask", &pass->sort.mask, destination));
    }
    return PXW_OK;
}

/* Whether it fails or not, unmake() cleans up after it. */
static pxw_status make(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                       const pxw_plan_params *params, bool one_run, plan *plan)
{
    int resident_gpu = -1;
    TRY(check_ends(context, source, destination, &resident_gpu));
    plan->devices = &context->devices;
    plan->source = *source;
    plan->destination = *destination;
    plan->options = (plan_options){params->layout, params->expected_runs, params->general_path,
                                   one_run                   ? SCRATCH_BORROWED
                                   : params->callers_scratch ? SCRATCH_CALLERS
                                                             : SCRATCH_OWN};
    TRY(steps_read(context, params, source, destination->type, &plan->schedule, &resident_gpu));
    TRY(check_guides(context, &plan->schedule, destination));
    TRY(check_device(context, resident_gpu));
    return plan_prepare(plan, resident_gpu);
}

static void unmake(plan *plan)
{
    plan_release(plan);
    free(plan->schedule.pass);
}

static pxw_status run_once(pxw_context *context, const pxw_image *source,
                           const pxw_image *destination, pxw_step step)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    pxw_plan_params params = {.steps = &step, .step_count = 1, .expected_runs = 1};
    plan plan = {0};
    pxw_status status = make(context, source, destination, &params, true, &plan);
    if (status == PXW_OK)
        status = plan_run(&plan, source, destination);
    unmake(&plan);
    return status;
}

pxw_status pxw_scale(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                     const pxw_scale_params *params)
{
    return run_once(context, source, destination, (pxw_step){PXW_STEP_SCALE, params});
}

pxw_status pxw_convert(pxw_context *context, const pxw_image *source, const pxw_image *destination)
{
    return pxw_scale(context, source, destination, NULL);
}

pxw_status pxw_sort(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                    const pxw_sort_params *params)
{
    return run_once(context, source, destination, (pxw_step){PXW_STEP_SORT, params});
}

pxw_status pxw_preferred_layout(pxw_context *context, const pxw_image *shape,
                                const pxw_plan_params *params, pxw_layout *layout)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!layout)
        return REFUSE(&context->devices.fault, "layout is NULL");
    pxw_plan_params ours;
    TRY(read_plan_params(context, params, &ours));
    TRY(check_shape(context, "shape", shape));
    schedule schedule;
    int resident_gpu = -1;
    pxw_status status = steps_read(context, &ours, shape, PXW_TYPE_AUTO, &schedule, &resident_gpu);
    if (status == PXW_OK) {
        passes_fuse(&schedule, shape->type);
        *layout = ours.layout ? ours.layout : cheapest_layout(&schedule, shape);
    }
    free(schedule.pass);
    return status;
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
        return REFUSE(&context->devices.fault, "plan is NULL");
    pxw_plan_params ours;
    TRY(read_plan_params(context, params, &ours));
    pxw_plan *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL(&context->devices.fault, PXW_ERROR_MEMORY, "out of memory for a plan");
    made->context = context;
    context->plan_count++;
    pxw_status status = make(context, source, destination, &ours, false, &made->plan);
    made->explanation = status == PXW_OK ? plan_explain(&made->plan) : NULL;
    if (status == PXW_OK && !made->explanation)
        status = FAIL(&context->devices.fault, PXW_ERROR_MEMORY, "out of memory for a plan");
    if (status == PXW_OK)
        *plan = made;
    else
        pxw_plan_destroy(made);
    return status;
}

void pxw_plan_destroy(pxw_plan *plan)
{
    if (!plan)
        return;
    plan->context->plan_count--;
    unmake(&plan->plan);
    free(plan->explanation);
    free(plan);
}

static pxw_status check_as_planned(pxw_context *context, const char *name, const pxw_image *view,
                                   const pxw_image *planned)
{
    const char *difference = view->width != planned->width             ? "width"
                             : view->height != planned->height         ? "height"
                             : view->channels != planned->channels     ? "number of channels"
                             : view->type != planned->type             ? "type"
                             : view_count(view) != view_count(planned) ? "count"
                             : view->memory != planned->memory         ? "memory"
                             : view->memory == PXW_CUDA && view->gpu != planned->gpu ? "gpu"
                                                                                     : NULL;
    if (difference)
        return REFUSE(&context->devices.fault, "%s: its %s is not the one that was planned for",
                      name, difference);
    return PXW_OK;
}

pxw_status pxw_plan_run(pxw_plan *plan, const pxw_image *source, const pxw_image *destination)
{
    if (!plan)
        return PXW_ERROR_ARGUMENT;
    pxw_context *context = plan->context;
    const schedule *schedule = &plan->plan.schedule;
    int resident_gpu = -1;
    TRY(check_ends(context, source, destination, &resident_gpu));
    TRY(check_as_planned(context, "source", source, &plan->plan.source));
    TRY(check_as_planned(context, "destination", destination, &plan->plan.destination));
    TRY(check_guides(context, schedule, destination));
    if (passes_write_early(schedule) && passes_guided_by(schedule, destination))
        return REFUSE(&context->devices.fault,
                      "destination overlaps a mask or key_image, which was not planned for");
    if (plan->plan.scratch_size > 0 && !plan->plan.scratch)
        return REFUSE(&context->devices.fault,
                      "the plan has no scratch yet: call pxw_plan_set_scratch()");
    return plan_run(&plan->plan, source, destination);
}

pxw_device pxw_plan_device(const pxw_plan *plan)
{
    return plan && plan->plan.choice.card ? PXW_DEVICE_CUDA : PXW_DEVICE_CPU;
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
    const card *card = plan->plan.choice.card;
    size_t needed = plan->plan.scratch_size;
    if (plan->plan.options.scratch != SCRATCH_CALLERS)
        return REFUSE(&context->devices.fault,
                      "the plan has its own scratch: make it with callers_scratch");
    if (size < needed)
        return REFUSE(&context->devices.fault,
                      "scratch has a size of %zu bytes, but %zu are needed", size, needed);
    if (needed == 0)
        return PXW_OK;
    if (!scratch || (uintptr_t)scratch % SCRATCH_ALIGNMENT != 0)
        return REFUSE(&context->devices.fault, "scratch is NULL or not aligned to %d bytes",
                      SCRATCH_ALIGNMENT);
    if (card)
        TRY(card->gpu->check_pointer(card->gpu, scratch, "scratch"));
    plan->plan.scratch = scratch;
    return PXW_OK;
}

const char *pxw_plan_explain(const pxw_plan *plan)
{
    return plan ? plan->explanation : "";
}
