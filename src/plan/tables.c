#include "plan/tables.h"

#include "base/sizes.h"
#include "cpu/cpu.h"
#include "plan/staging.h"

static const backend_job *job_at(const plan *plan, int index)
{
    static const backend_job none;
    return plan && index < plan->schedule.count ? &plan->schedule.pass[index].step.job : &none;
}

static size_t lay_out(backend_job *job, void *memory)
{
    arena arena = {.memory = memory};
    job->table.places = arena_take(&arena, view_pixels(&job->source) * sizeof(uint32_t));
    job->table.starts = arena_take(&arena, ((size_t)job->curve.line_count + 1) * sizeof(uint32_t));
    return arena.used;
}

static pxw_status fill_on_gpu(const plan *plan, backend_job *job, const job_method *method,
                              char *scratch)
{
    pxw_image bend = job->source;
    gpu_device *device = plan->choice.device;
    arena mirrors = {.memory = scratch};
    arena_take(&mirrors, method->scratch);
    job->source = staging_mirror(&bend, device, &mirrors);
    if (bend.channels == 0 || bend.memory == PXW_CUDA)
        return plan->backend->run(plan->backend, job, method, scratch);
    staging staging;
    TRY(staging_reserve(device));
    TRY(staging_begin(&staging, plan->devices->cpu, device,
                      staging_band_size(staging_size(&bend))));
    pxw_status status = staging_upload(&staging, &bend, &job->source);
    return staging_end(&staging,
                       status ? status : plan->backend->run(plan->backend, job, method, scratch));
}

static pxw_status fill(const plan *plan, step *step)
{
    backend *backend = plan->backend;
    backend_job job = {JOB_CURVE, step->bend, .curve = step->job.curve, .table = step->job.table,
                       .longest = &step->job.table.longest};
    job_method method = {0};
    TRY(backend->prepare(backend, &job, &method));
    arena room = {0};
    arena_take(&room, method.scratch);
    if (plan->choice.device)
        staging_mirror(&job.source, plan->choice.device, &room);
    void *scratch;
    TRY(devices_take(plan->devices, plan->device, FOR_A_CALL, room.used, &scratch));
    cpu_watch(plan->devices->cpu, plan->choice.device ? NULL : &plan->devices->meter);
    pxw_status status = plan->choice.device ? fill_on_gpu(plan, &job, &method, scratch)
                                            : backend->run(backend, &job, &method, scratch);
    cpu_watch(plan->devices->cpu, NULL);
    devices_give(plan->devices, plan->device, FOR_A_CALL, scratch);
    return status;
}

static pxw_status build(plan *plan, step *step)
{
    void *memory;
    TRY(plan_take_memory(plan, lay_out(&step->job, NULL), &memory));
    lay_out(&step->job, memory);
    return fill(plan, step);
}

pxw_status tables_build(plan *plan, const struct plan *earlier)
{
    meter *meter = &plan->devices->meter;
    int curves = 0, built = 0;
    for (int i = 0; i < plan->schedule.count; i++)
        curves += job_at(plan, i)->curve.kind != CURVE_NONE;
    if (curves == 0)
        return PXW_OK;
    /* A single call goes on to run the plan. */
    if (plan->options.scratch == SCRATCH_BORROWED)
        plan->options.part = 1, plan->options.parts = 2;
    plan->schedule.prepared_for = NULL;
    meter_start_at(meter, 0);
    for (int i = 0; i < plan->schedule.count; i++) {
        step *step = &plan->schedule.pass[i].step;
        if (step->job.curve.kind == CURVE_NONE)
            continue;
        meter->goal = (double)++built / curves / (double)larger(plan->options.parts, 1);
        if (!step->new_bend &&
            memcmp(&job_at(earlier, i)->curve, &step->job.curve, sizeof(curve_rule)) == 0)
            step->job.table = job_at(earlier, i)->table;
        else
            TRY(build(plan, step));
    }
    return PXW_OK;
}

void tables_release(plan *plan, const struct plan *other)
{
    for (int i = 0; i < plan->schedule.count; i++) {
        curve_table *table = &plan->schedule.pass[i].step.job.table;
        if (table->places && table->places != job_at(other, i)->table.places)
            plan_give_memory(plan, table->places);
        table->places = NULL;
    }
}
