/* Runs a plan's passes, with the transfers around them. */
#include "base/overlap.h"
#include "base/sizes.h"
#include "cpu/cpu.h"
#include "plan/plan.h"
#include "plan/staging.h"

/* A kernel that reads and writes across PCIe keeps at most this much of the one-way rate. */
#define KERNEL_DUPLEX_SHARE 0.78

/* Roughly, in the units of a method's cost. Only progress depends on it. */
#define COST_OF_MOVING 0.1

typedef struct run {
    const plan *plan;
    char *spare[2];
    void *method_scratch;
    arena mirrors;
    staging staging;
} run;

/* The part of a spare that holds as many images and rows as the pass is given. */
static pxw_image spare_view(const run *run, const pass *pass, const pxw_image *input)
{
    pxw_image view = pass->step.job.destination;
    for (int c = 0; c < view.channels; c++)
        view.channel[c].data = run->spare[pass->to - AT_SPARE] + (uintptr_t)view.channel[c].data;
    view.height = pass->step.needs_image ? view.height : input->height;
    view.count = input->count;
    view.memory = input->memory;
    return view;
}

/* Between YUV views that are coded alike, the way through RGB would only lose. */
static bool copies_yuv(const backend_job *job)
{
    return job->kind == JOB_MAP && view_is_yuv(&job->source) && job->chain.stage_count <= 1 &&
           views_coded_alike(&job->source, &job->destination) && chain_copies_all(&job->chain);
}

static pxw_status relay_pass(run *run, const pass *pass, const backend_job *job)
{
    meter *meter = &run->plan->devices->meter;
    relay relay = {run->plan->backend,
                   {.memory = run->method_scratch},
                   .method = pass->methods,
                   .meter = meter};
    if (meter->callback && pass->method.cost > 0) {
        relay.share_of_cost = (meter->goal - meter->done) / pass->method.cost;
        meter->goal = meter->done;
    }
    return step_relay(&pass->step, &relay, job);
}

static pxw_status hand_over(run *run, const pass *pass, backend_job *job)
{
    backend *backend = run->plan->backend;
    if (!copies_yuv(job))
        return relay_pass(run, pass, job);
    pxw_image from[2], to[2];
    view_parts(&job->destination, to);
    for (int p = 0, parts = view_parts(&job->source, from); p < parts; p++) {
        backend_job copy = copy_job(&from[p], &to[p]);
        TRY(backend->run(backend, &copy, NULL, NULL));
    }
    return PXW_OK;
}

/* For lists, which a back end takes whole only in a map. */
static pxw_status hand_over_each(run *run, const pass *pass, const backend_job *job)
{
    meter *meter = &run->plan->devices->meter;
    double start = meter->done, length = meter->goal - start;
    for (int32_t index = 0; index < view_count(&job->source); index++) {
        meter->goal = start + length * (index + 1) / view_count(&job->source);
        backend_job one = *job;
        one.source = view_image(&job->source, index);
        one.destination = view_image(&job->destination, index);
        for (int g = 0; g < MAX_GUIDES; g++)
            one.guide[g] = view_image(&job->guide[g], index);
        one.by_product = view_image(&job->by_product, index);
        TRY(hand_over(run, pass, &one));
    }
    return PXW_OK;
}

static pxw_status run_job(run *run, const pass *pass, backend_job *job)
{
    backend *backend = run->plan->backend;
    for (int g = 0; g < MAX_GUIDES; g++) {
        if (job->guide[g].channels == 0)
            continue;
        pxw_image original = job->guide[g] =
            view_first_images(&job->guide[g], view_count(&job->source));
        if (run->plan->transfers) {
            job->guide[g] = staging_mirror(&original, run->plan->choice.device, &run->mirrors);
            TRY(staging_upload(&run->staging, &original, &job->guide[g]));
        }
    }
    /* Where channels change places, one would be overwritten before its turn. */
    if (pass->step.writes_early && !views_identical(&job->source, &job->destination) &&
        views_overlap(&job->source, &job->destination) != OVERLAP_NONE) {
        backend_job swap = copy_job(&job->source, &job->destination);
        TRY(backend->run(backend, &swap, NULL, NULL));
        job->source = job->destination;
    }
    job->general_path = run->plan->options.general_path;
    job->lines.height = job->source.height;
    if (job->kind == JOB_MAP)
        map_drop_untouched(job);
    if (job->source.channels == 0)
        return PXW_OK;
    bool listed = job->source.images || job->destination.images;
    return listed && (job->kind != JOB_MAP || copies_yuv(job)) ? hand_over_each(run, pass, job)
                                                               : hand_over(run, pass, job);
}

static pxw_status run_and_fetch_by_product(run *run, const pass *pass, backend_job *job)
{
    job->by_product.count = job->source.count;
    if (!run->plan->transfers)
        return run_job(run, pass, job);
    pxw_image callers = job->by_product;
    job->by_product = staging_mirror(&callers, run->plan->choice.device, &run->mirrors);
    TRY(run_job(run, pass, job));
    return staging_download(&run->staging, &job->by_product, &callers);
}

static double cost_of_passes(const schedule *schedule, int count)
{
    double cost = 0;
    for (const pass *pass = schedule->pass; pass < schedule->pass + count; pass++)
        cost += pass->absorbed ? 0 : COST_OF_MOVING + pass->method.cost;
    return cost;
}

static double share_of_call(const plan *plan, double share_of_run)
{
    return ((double)plan->options.part + share_of_run) / (double)larger(plan->options.parts, 1);
}

static pxw_status run_passes(run *run, const pxw_image *source, const pxw_image *destination)
{
    const schedule *schedule = &run->plan->schedule;
    meter *meter = &run->plan->devices->meter;
    pxw_image input = *source;
    for (int i = 0; i < schedule->count; i++) {
        const pass *pass = &schedule->pass[i];
        if (pass->absorbed)
            continue;
        if (meter->callback)
            meter->goal = share_of_call(run->plan, cost_of_passes(schedule, i + 1) /
                                                       cost_of_passes(schedule, schedule->count));
        backend_job job = pass_job(schedule, i);
        job.source = input;
        job.destination = input =
            pass->to == AT_DESTINATION ? *destination : spare_view(run, pass, &input);
        TRY(run_and_fetch_by_product(run, pass, &job));
    }
    return PXW_OK;
}

/* The caller's two views and their mirrors. */
enum {
    SOURCE,
    SOURCE_MIRROR,
    DESTINATION_MIRROR,
    DESTINATION,
    ENDS
};

static pxw_status go_there_and_back(run *run, const pxw_image end[ENDS])
{
    TRY(staging_upload(&run->staging, &end[SOURCE], &end[SOURCE_MIRROR]));
    TRY(run_passes(run, &end[SOURCE_MIRROR], &end[DESTINATION_MIRROR]));
    const schedule *schedule = &run->plan->schedule;
    const int32_t *width = schedule->pass[schedule->count - 1].step.written_width;
    pxw_image from = end[DESTINATION_MIRROR], to = end[DESTINATION];
    from.width = to.width = width ? *width : to.width;
    return staging_download(&run->staging, &from, &to);
}

static size_t longer_row(const pxw_image end[ENDS])
{
    return larger(staging_row_size(&end[SOURCE_MIRROR]),
                  staging_row_size(&end[DESTINATION_MIRROR]));
}

static pxw_status go_in_bands(run *run, const pxw_image end[ENDS])
{
    int64_t height = end[SOURCE].height;
    int64_t most = staging_band_rows(&run->staging, longer_row(end));
    /* A band must not part the rows of a chroma sample. */
    most += most % 2 && (end[SOURCE].yuv.half_height || end[DESTINATION].yuv.half_height);
    for (int32_t index = 0; index < view_count(&end[SOURCE]); index++) {
        for (int64_t row = 0; row < height; row += most) {
            pxw_image band[ENDS];
            for (int e = 0; e < ENDS; e++) {
                pxw_image image = view_image(&end[e], index);
                int64_t rows = height - row < most ? height - row : most;
                band[e] = view_rows(&image, (int32_t)row, (int32_t)rows);
            }
            TRY(go_there_and_back(run, band));
        }
    }
    return PXW_OK;
}

/* Mirrors keep their planned layout, which is what scratch has room for. */
static pxw_image mirror_of(run *run, const pxw_image *view, const pxw_image *planned)
{
    if (view->memory == PXW_CUDA)
        return *view;
    pxw_image mirror = staging_mirror(planned, run->plan->choice.device, &run->mirrors);
    return view_first_images(&mirror, view_count(view));
}

bool plan_works_over_link(const plan *plan, const pxw_image *source, const pxw_image *destination)
{
    const gpu_device *device = plan->choice.device;
    if (staging_can_stream(source, destination) &&
        device->duplex_rate > KERNEL_DUPLEX_SHARE * device->link_rate)
        return false;
    return plan->schedule.count == 1 && plan->schedule.pass[0].step.job.kind == JOB_MAP &&
           !plan->options.general_path && staging_is_needless(source, device) &&
           staging_is_needless(destination, device);
}

pxw_status plan_run(const plan *plan, const pxw_image *source, const pxw_image *destination)
{
    run run = {.plan = plan, .mirrors = {.memory = plan->scratch}};
    run.spare[0] = arena_take(&run.mirrors, plan->spare_size[0]);
    run.spare[1] = arena_take(&run.mirrors, plan->spare_size[1]);
    run.method_scratch = arena_take(&run.mirrors, plan->method_scratch_size);
    if (!plan->transfers) {
        meter_start_at(&plan->devices->meter, share_of_call(plan, 0));
        cpu_watch(plan->devices->cpu, &plan->devices->meter);
        pxw_status status = run_passes(&run, source, destination);
        cpu_watch(plan->devices->cpu, NULL);
        return status;
    }

    pxw_image end[ENDS] = {[SOURCE] = *source, [DESTINATION] = *destination};
    end[SOURCE_MIRROR] = mirror_of(&run, source, &plan->source);
    end[DESTINATION_MIRROR] = mirror_of(&run, destination, &plan->destination);
    size_t bytes =
        larger(staging_size(&end[SOURCE_MIRROR]), staging_size(&end[DESTINATION_MIRROR]));
    size_t band_size =
        staging_can_stream(source, destination) ? DIRECT_BAND : staging_band_size(bytes);
    TRY(staging_begin(&run.staging, plan->devices->cpu, plan->choice.device, band_size));
    if (plan_works_over_link(plan, source, destination))
        return staging_end(&run.staging, run_passes(&run, source, destination));
    return staging_end(&run.staging, passes_keep_to_rows(&plan->schedule)
                                         ? go_in_bands(&run, end)
                                         : go_there_and_back(&run, end));
}
