#include "plan/plan.h"

#include "base/sizes.h"
#include "plan/probe.h"
#include "plan/staging.h"

static void measure_passes(plan *plan)
{
    plan->spare_size[0] = plan->spare_size[1] = plan->sort_scratch_size = 0;
    for (int i = 0; i < plan->schedule.count; i++) {
        const pass *pass = &plan->schedule.pass[i];
        if (pass->to >= AT_SPARE) {
            size_t *size = &plan->spare_size[pass->to - AT_SPARE];
            *size = larger(*size, (size_t)pass->output.image_stride * (size_t)pass->output.count);
        }
        if (pass->kind != PASS_MAP) {
            sort_job job = pass_sort_job(pass, &pass->input, &pass->output, 0);
            plan->sort_scratch_size =
                larger(plan->sort_scratch_size, plan->backend->sort_scratch(plan->backend, &job));
        }
    }
}

static pxw_status make_room_on_card(plan *plan, const pxw_image *view, arena *arena)
{
    if (view->channels == 0 || view->memory == PXW_CUDA)
        return PXW_OK;
    plan->transfers = true;
    staging_mirror(view, plan->choice.card, arena);
    return staging_reserve(plan->choice.card, staging_row_size(view));
}

static pxw_status make_room_for_mirrors(plan *plan, arena *arena)
{
    TRY(make_room_on_card(plan, &plan->source, arena));
    TRY(make_room_on_card(plan, &plan->destination, arena));
    for (int i = 0; i < plan->schedule.count; i++) {
        TRY(make_room_on_card(plan, &plan->schedule.pass[i].sort.key_image, arena));
        TRY(make_room_on_card(plan, &plan->schedule.pass[i].sort.mask, arena));
    }
    return PXW_OK;
}

static pxw_status bind_to_choice(plan *plan)
{
    card *card = plan->choice.card;
    plan->backend = card ? &card->gpu->base : plan->devices->cpu;
    plan->transfers = false;
    measure_passes(plan);
    arena arena = {0};
    arena_take(&arena, plan->spare_size[0]);
    arena_take(&arena, plan->spare_size[1]);
    arena_take(&arena, plan->sort_scratch_size);
    if (card)
        TRY(make_room_for_mirrors(plan, &arena));
    if (card && staging_can_stream(&plan->source, &plan->destination))
        TRY(probe_link(card));
    plan->scratch_size = arena.used;

    void **scratch = (void **)&plan->scratch;
    if (arena.used == 0 || plan->options.scratch == SCRATCH_CALLERS)
        return PXW_OK;
    if (plan->options.scratch == SCRATCH_BORROWED)
        return devices_borrow(plan->devices, plan->backend, arena.used, scratch);
    return plan->backend->allocate(plan->backend, arena.used, scratch);
}

pxw_status plan_prepare(plan *plan, int resident_gpu)
{
    passes_fuse(&plan->schedule, plan->source.type);
    passes_place(&plan->schedule, &plan->source, &plan->destination, plan->options.layout);
    workload work = workload_of(&plan->schedule);
    TRY(choose_device(plan->devices, &work, plan->options.expected_runs, resident_gpu,
                      &plan->choice));
    pxw_status status = bind_to_choice(plan);
    TRY(choice_fall_back(plan->devices, &plan->choice, status) ? bind_to_choice(plan) : status);
    passes_scale_in_sorts(&plan->schedule, plan->backend);
    return PXW_OK;
}

void plan_release(plan *plan)
{
    if (plan->scratch && plan->options.scratch == SCRATCH_BORROWED)
        devices_give_back(plan->devices, plan->backend, plan->scratch);
    else if (plan->scratch && plan->options.scratch == SCRATCH_OWN)
        plan->backend->release(plan->backend, plan->scratch);
    plan->scratch = NULL;
}
