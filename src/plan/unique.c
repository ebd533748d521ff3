/* Chooses a device for `unique`, which no plan holds since the size of its result varies. */
#include "plan/plan.h"
#include "plan/staging.h"

/* The job as the chosen device sees it, and its scratch. */
static unique_job lay_out(const unique_job *job, const backend *backend, const card *card,
                          arena *arena, void **scratch)
{
    unique_job there = *job;
    *scratch = arena_take(arena, backend->unique_scratch(backend, job));
    if (card) {
        there.source = staging_mirror(&job->source, card, arena);
        there.destination = staging_mirror(&job->destination, card, arena);
    }
    return there;
}

/* In pieces, since the one row may be much longer than a staging slot. */
static pxw_status download_row(staging *staging, const unique_job *there, const unique_job *job,
                               int32_t width)
{
    enum {
        PIECE = LARGEST_BAND / sizeof(float[4])
    };
    for (int64_t x = 0; x < width; x += PIECE) {
        int32_t count = (int32_t)(width - x < PIECE ? width - x : PIECE);
        pxw_image from = view_columns(&there->destination, (int32_t)x, count);
        pxw_image to = view_columns(&job->destination, (int32_t)x, count);
        TRY(staging_download(staging, &from, &to));
    }
    return PXW_OK;
}

static pxw_status go_there_and_back(staging *staging, const unique_job *job,
                                    const unique_job *there, void *scratch, unique_counts *counts)
{
    backend *gpu = &staging->card->gpu->base;
    TRY(staging_upload(staging, &job->source, &there->source));
    TRY(gpu->unique(gpu, there, scratch, counts));
    return download_row(staging, there, job, counts->kept);
}

static pxw_status run_on(devices *devices, card *card, const unique_job *job, unique_counts *counts)
{
    backend *backend = card ? &card->gpu->base : devices->cpu;
    if (card && (job->source.memory != PXW_CUDA || job->destination.memory != PXW_CUDA))
        TRY(staging_reserve(card, staging_row_size(&job->source)));
    arena measured = {0}, arena = {0};
    void *scratch;
    lay_out(job, backend, card, &measured, &scratch);
    TRY(devices_borrow(devices, backend, measured.used, (void **)&arena.memory));
    unique_job there = lay_out(job, backend, card, &arena, &scratch);

    staging staging;
    pxw_status status = card ? staging_begin(&staging, devices->cpu, card, LARGEST_BAND)
                             : backend->unique(backend, job, scratch, counts);
    if (card && status == PXW_OK)
        status = staging_end(&staging, go_there_and_back(&staging, job, &there, scratch, counts));
    devices_give_back(devices, backend, arena.memory);
    return status;
}

pxw_status plan_unique(devices *devices, const unique_job *job, int resident_gpu,
                       unique_counts *counts)
{
    /* It costs about as much as sorting the whole image twice: by samples, then by key. */
    pass sort = {.kind = PASS_SORT,
                 .type = job->source.type,
                 .sort = {.key = job->key, .lines = {.width = job->source.width, .whole = true}},
                 .input = job->source,
                 .output = job->destination};
    workload work = workload_of(&(schedule){&sort, 1});
    work.sorted *= 2;
    work.serial *= 2;
    choice choice;
    TRY(choose_device(devices, &work, 1, resident_gpu, &choice));
    pxw_status status = run_on(devices, choice.card, job, counts);
    return choice_fall_back(devices, &choice, status) ? run_on(devices, NULL, job, counts) : status;
}
