#include "plan/plan.h"

#include "base/check.h"
#include "base/sizes.h"
#include "plan/probe.h"
#include "plan/staging.h"
#include "plan/tables.h"

static void make_room_for_passes(plan *plan, arena *arena)
{
    plan->spare_size[0] = plan->spare_size[1] = plan->method_scratch_size = 0;
    for (int i = 0; i < plan->schedule.count; i++) {
        const pass *pass = &plan->schedule.pass[i];
        const pxw_image *result = &pass->step.images.result;
        if (pass->to >= AT_SPARE && !pass->absorbed) {
            size_t *size = &plan->spare_size[pass->to - AT_SPARE];
            *size = larger(*size, view_dense_size(result, pass->spare_layout));
        }
        plan->method_scratch_size = larger(plan->method_scratch_size, pass->methods.sum.scratch);
    }
    arena_take(arena, plan->spare_size[0]);
    arena_take(arena, plan->spare_size[1]);
    arena_take(arena, plan->method_scratch_size);
}

static pxw_status make_room_for_transfers(plan *plan, gpu_device *device, arena *arena)
{
    size_t before = arena->used;
    staging_mirror(&plan->source, device, arena, NULL);
    staging_mirror(&plan->destination, device, arena, NULL);
    for (int i = 0; i < plan->schedule.count; i++) {
        for (int g = 0; g < MAX_GUIDES; g++)
            staging_mirror(&plan->schedule.pass[i].step.images.guide[g], device, arena, NULL);
        staging_mirror(&plan->schedule.pass[i].step.images.by_product, device, arena, NULL);
    }
    plan->transfers = arena->used > before;
    if (staging_can_stream(&plan->source, &plan->destination))
        TRY(probe_link(device));
    return plan->transfers ? staging_reserve(device) : PXW_OK;
}

static pxw_status measure_scratch(plan *plan, size_t *size)
{
    arena arena = {0};
    plan->transfers = false;
    TRY(passes_prepare(&plan->schedule, plan->backend));
    make_room_for_passes(plan, &arena);
    if (plan->device)
        TRY(make_room_for_transfers(plan, plan->device, &arena));
    *size = arena.used;
    return PXW_OK;
}

static pxw_status bind_to_choice(plan *plan, const struct plan *earlier)
{
    plan->device = plan->choice.device;
    plan->backend = devices_backend(plan->devices, plan->device);
    TRY(tables_build(plan, earlier));
    TRY(measure_scratch(plan, &plan->scratch_size));
    if (earlier && earlier->scratch_room >= plan->scratch_size) {
        plan->scratch = earlier->scratch;
        plan->scratch_room = earlier->scratch_room;
    } else if (plan->scratch_size > 0 && plan->options.scratch != SCRATCH_CALLERS) {
        TRY(plan_take_memory(plan, plan->scratch_size, (void **)&plan->scratch));
        plan->scratch_room = plan->scratch_size;
    }
    return PXW_OK;
}

static pxw_status grow_scratch(plan *plan, size_t needed)
{
    size_t earlier = plan->scratch_room;
    plan->scratch_size = needed;
    if (plan->options.scratch == SCRATCH_CALLERS)
        return REFUSE(&plan->devices->fault,
                      "these images need %zu bytes of scratch, but the plan was lent %zu", needed,
                      earlier);
    void *memory;
    TRY(plan_take_memory(plan, needed = larger(needed, 2 * earlier), &memory));
    if (plan->scratch)
        plan->outgrown[plan->outgrown_count++] = plan->scratch;
    plan->scratch = memory;
    plan->scratch_room = needed;
    return PXW_OK;
}

pxw_status plan_take_sizes(plan *plan, const pxw_image *source, const pxw_image *destination)
{
    fault *fault = &plan->devices->fault;
    const pxw_image *input = source;
    for (int i = 0; i < plan->schedule.count; i++) {
        TRY(step_take_sizes(fault, &plan->schedule.pass[i].step, input));
        input = &plan->schedule.pass[i].step.images.result;
    }
    TRY(check_sizes(fault, input, destination));
    plan->source = *source;
    plan->destination = *destination;
    passes_locate(&plan->schedule, source, destination, plan->options.layout);
    size_t needed;
    TRY(measure_scratch(plan, &needed));
    return needed > plan->scratch_room ? grow_scratch(plan, needed) : PXW_OK;
}

pxw_status plan_fall_back(plan *plan, pxw_status status)
{
    if (!choice_fall_back(plan->devices, &plan->choice, status))
        return status;
    plan_release(plan, NULL);
    return bind_to_choice(plan, NULL);
}

static void lay_passes(plan *plan)
{
    passes_fuse(&plan->schedule, &plan->source, &plan->destination);
    passes_locate(&plan->schedule, &plan->source, &plan->destination, plan->options.layout);
}

/* Those may be gone by the time that a run has to fall back. */
static void stay_with_table_inputs(plan *plan)
{
    for (int i = 0; i < plan->schedule.count; i++)
        plan->choice.may_fall_back &= plan->schedule.pass[i].step.table.input.channels == 0;
}

pxw_status plan_prepare(plan *plan)
{
    const plan_options *options = &plan->options;
    lay_passes(plan);
    TRY(choose_device(plan->devices, options->stays ? PXW_DEVICE_CPU : plan->devices->wanted,
                      &plan->schedule, options->expected_runs, options->resident_gpu,
                      &plan->choice));
    TRY(plan_fall_back(plan, bind_to_choice(plan, NULL)));
    stay_with_table_inputs(plan);
    return PXW_OK;
}

pxw_status plan_prepare_like(plan *plan, const struct plan *earlier)
{
    plan->scratch = NULL;
    plan->scratch_room = 0;
    plan->choice.may_fall_back &= plan->options.resident_gpu < 0;
    lay_passes(plan);
    stay_with_table_inputs(plan);
    return bind_to_choice(plan, earlier);
}

void plan_release(plan *plan, const struct plan *other)
{
    tables_release(plan, other);
    while (!other && plan->outgrown_count > 0)
        plan_give_memory(plan, plan->outgrown[--plan->outgrown_count]);
    if (plan->scratch && plan->options.scratch != SCRATCH_CALLERS &&
        (!other || other->scratch != plan->scratch))
        plan_give_memory(plan, plan->scratch);
    plan->scratch = NULL;
    plan->scratch_room = 0;
}
