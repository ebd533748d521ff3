#include "plan/plan.h"

#include "base/sizes.h"
#include "plan/probe.h"
#include "plan/staging.h"
#include "plan/tables.h"

static void make_room_for_passes(plan *plan, arena *arena)
{
    plan->spare_size[0] = plan->spare_size[1] = plan->method_scratch_size = 0;
    for (int i = 0; i < plan->schedule.count; i++) {
        const pass *pass = &plan->schedule.pass[i];
        const pxw_image *result = &pass->step.job.destination;
        if (pass->to >= AT_SPARE && !pass->absorbed) {
            size_t *size = &plan->spare_size[pass->to - AT_SPARE];
            *size = larger(*size, (size_t)result->image_stride * (size_t)result->count);
        }
        plan->method_scratch_size = larger(plan->method_scratch_size, pass->method.scratch);
    }
    arena_take(arena, plan->spare_size[0]);
    arena_take(arena, plan->spare_size[1]);
    arena_take(arena, plan->method_scratch_size);
}

static pxw_status make_room_for_transfers(plan *plan, gpu_device *device, arena *arena)
{
    size_t before = arena->used;
    staging_mirror(&plan->source, device, arena);
    staging_mirror(&plan->destination, device, arena);
    for (int i = 0; i < plan->schedule.count; i++) {
        for (int g = 0; g < MAX_GUIDES; g++)
            staging_mirror(&plan->schedule.pass[i].step.job.guide[g], device, arena);
        staging_mirror(&plan->schedule.pass[i].step.job.by_product, device, arena);
    }
    plan->transfers = arena->used > before;
    if (staging_can_stream(&plan->source, &plan->destination))
        TRY(probe_link(device));
    return plan->transfers ? staging_reserve(device) : PXW_OK;
}

static pxw_status bind_to_choice(plan *plan, const struct plan *earlier)
{
    plan->device = plan->choice.device;
    backend *backend = plan->backend = devices_backend(plan->devices, plan->device);
    arena arena = {0};
    plan->transfers = false;
    TRY(tables_build(plan, earlier));
    TRY(passes_prepare(&plan->schedule, backend));
    make_room_for_passes(plan, &arena);
    if (plan->choice.device)
        TRY(make_room_for_transfers(plan, plan->choice.device, &arena));
    plan->scratch_size = arena.used;
    if (earlier && earlier->scratch_room >= arena.used) {
        plan->scratch = earlier->scratch;
        plan->scratch_room = earlier->scratch_room;
    } else if (arena.used > 0 && plan->options.scratch != SCRATCH_CALLERS) {
        TRY(plan_take_memory(plan, arena.used, (void **)&plan->scratch));
        plan->scratch_room = arena.used;
    }
    return PXW_OK;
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
    passes_fuse(&plan->schedule, &plan->source);
    passes_locate(&plan->schedule, &plan->source, &plan->destination, plan->options.layout);
}

/* Those may be gone by the time that a run has to fall back. */
static void stay_with_bend_maps(plan *plan)
{
    for (int i = 0; i < plan->schedule.count; i++)
        plan->choice.may_fall_back &= plan->schedule.pass[i].step.bend.channels == 0;
}

pxw_status plan_prepare(plan *plan)
{
    const plan_options *options = &plan->options;
    lay_passes(plan);
    TRY(choose_device(plan->devices, options->stays ? PXW_DEVICE_CPU : plan->devices->wanted,
                      &plan->schedule, options->expected_runs, options->resident_gpu,
                      &plan->choice));
    TRY(plan_fall_back(plan, bind_to_choice(plan, NULL)));
    stay_with_bend_maps(plan);
    return PXW_OK;
}

pxw_status plan_prepare_like(plan *plan, const struct plan *earlier)
{
    plan->scratch = NULL;
    plan->scratch_room = 0;
    plan->choice.may_fall_back &= plan->options.resident_gpu < 0;
    lay_passes(plan);
    stay_with_bend_maps(plan);
    return bind_to_choice(plan, earlier);
}

void plan_release(plan *plan, const struct plan *other)
{
    tables_release(plan, other);
    if (plan->scratch && plan->options.scratch != SCRATCH_CALLERS &&
        (!other || other->scratch != plan->scratch))
        plan_give_memory(plan, plan->scratch);
    plan->scratch = NULL;
    plan->scratch_room = 0;
}
