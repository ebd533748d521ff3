#include "plan/tables.h"

#include "base/sizes.h"
#include "plan/staging.h"

static const step *step_at(const plan *plan, int index)
{
    static const step none;
    return plan && index < plan->schedule.count ? &plan->schedule.pass[index].step : &none;
}

static pxw_status fill_on_gpu(const plan *plan, step *step, relay *relay)
{
    const pxw_image *input = &step->table.input;
    if (input->channels == 0 || input->memory == PXW_CUDA)
        return step->type->fill_table(step, relay, input);
    pxw_image mirror = staging_mirror(input, plan->device, &relay->scratch, NULL);
    staging staging;
    TRY(staging_reserve(plan->device));
    TRY(staging_begin(&staging, plan->devices->cpu, plan->device,
                      staging_band_size(staging_size(input))));
    pxw_status status = staging_upload(&staging, input, &mirror);
    return staging_end(&staging, status ? status : step->type->fill_table(step, relay, &mirror));
}

static pxw_status build(const plan *plan, step *step)
{
    devices *devices = plan->devices;
    TRY(plan_take_memory(plan, step->table.size, &step->table.memory));
    step_methods methods;
    relay measuring = relay_to_prepare(plan->backend, &methods, 1);
    if (plan->device)
        staging_mirror(&step->table.input, plan->device, &measuring.scratch, NULL);
    TRY(step->type->fill_table(step, &measuring, &step->table.input));

    relay relay = {plan->backend, .methods = &methods, .meter = &devices->meter};
    TRY(devices_take(devices, plan->device, FOR_A_CALL, methods.sum.scratch,
                     (void **)&relay.scratch.memory));
    cpu_watch(devices->cpu, plan->device ? NULL : &devices->meter);
    pxw_status status = plan->device ? fill_on_gpu(plan, step, &relay)
                                     : step->type->fill_table(step, &relay, &step->table.input);
    cpu_watch(devices->cpu, NULL);
    devices_give(devices, plan->device, FOR_A_CALL, relay.scratch.memory);
    return status;
}

pxw_status tables_build(plan *plan, const struct plan *earlier)
{
    meter *meter = &plan->devices->meter;
    int tables = 0, built = 0;
    for (int i = 0; i < plan->schedule.count; i++)
        tables += step_at(plan, i)->table.size > 0;
    if (tables == 0)
        return PXW_OK;
    /* A single call goes on to run the plan. */
    if (plan->options.scratch == SCRATCH_BORROWED)
        plan->options.part = 1, plan->options.parts = 2;
    plan->schedule.prepared_for = NULL;
    meter_start_at(meter, 0);
    for (int i = 0; i < plan->schedule.count; i++) {
        step *step = &plan->schedule.pass[i].step;
        const struct step *before = step_at(earlier, i);
        if (step->table.size == 0)
            continue;
        meter->goal = (double)++built / tables / (double)larger(plan->options.parts, 1);
        if (before->table.memory && before->type == step->type &&
            step->type->inherits_table(step, before))
            step->table.memory = before->table.memory;
        else
            TRY(build(plan, step));
    }
    return PXW_OK;
}

void tables_release(plan *plan, const struct plan *other)
{
    for (int i = 0; i < plan->schedule.count; i++) {
        step_table *table = &plan->schedule.pass[i].step.table;
        if (table->memory && table->memory != step_at(other, i)->table.memory)
            plan_give_memory(plan, table->memory);
        table->memory = NULL;
    }
}
