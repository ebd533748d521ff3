/* Runs a plan's passes, with the transfers around them. */
#include "base/overlap.h"
#include "base/sizes.h"
#include "plan/plan.h"
#include "plan/staging.h"

/* A kernel that reads and writes across PCIe keeps at most this much of the one-way rate. */
#define KERNEL_DUPLEX_SHARE 0.78

/* Roughly, in the units of a method's cost. Only progress depends on it. */
#define COST_OF_MOVING 0.1

typedef struct execution {
    const plan *plan;
    char *spare[2];
    void *method_scratch;
    arena mirrors;
    staging staging;
} execution;

/* Some rows of the last pass's result, in one image of a batch. */
typedef struct band {
    int32_t image;
    row_range rows;
} band;

static pxw_image *room_for_list(const execution *work, int number)
{
    return work->plan->lists ? work->plan->lists + (ptrdiff_t)number * work->plan->list_room : NULL;
}

/* The part of a spare that holds a pass's result for a band, or with none for all images. */
static pxw_image spare_view(const execution *work, const pass *pass, const band *band,
                            const pxw_image *input)
{
    const pxw_image *planned = &pass->step.images.result;
    /* A run may have fewer images than were planned for. */
    int32_t count = pass->step.fans_out ? pass->step.fans_out : view_count(input);
    pxw_image shape = band ? view_image(planned, band->image) : view_images(planned, 0, count);
    shape.height = band ? band->rows.count : shape.height;
    shape.memory = input->memory;
    int number = (int)(pass->to - AT_SPARE);
    return view_dense_batch(&shape, pass->spare_layout, work->spare[number],
                            room_for_list(work, number));
}

static pxw_status bring_guides(execution *work, step_images *images)
{
    for (pxw_image *guide = images->guide; guide < images->guide + MAX_GUIDES; guide++) {
        if (guide->channels == 0)
            continue;
        pxw_image callers = *guide = view_images(guide, 0, view_count(&images->source));
        if (work->plan->transfers) {
            *guide = staging_mirror(&callers, work->plan->device, &work->mirrors, NULL);
            TRY(staging_upload(&work->staging, &callers, guide));
        }
    }
    return PXW_OK;
}

static pxw_status run_pass(execution *work, const pass *pass, step_images *images,
                           int32_t first_row)
{
    const plan *plan = work->plan;
    TRY(bring_guides(work, images));
    /* Where channels change places, one would be overwritten before its turn. */
    if (pass->step.writes_early && !views_identical(&images->source, &images->result) &&
        views_overlap(&images->source, &images->result) != OVERLAP_NONE) {
        map_job swap = copy_job(&images->source, &images->result);
        TRY(backend_map(plan->backend, &swap));
        images->source = images->result;
    }
    bool absorbs = pass > plan->schedule.pass && pass[-1].absorbed;
    relay relay = {plan->backend,
                   {.memory = work->method_scratch},
                   &pass->methods,
                   .meter = &plan->devices->meter,
                   .first_row = first_row,
                   .scale = absorbs ? step_as_scale(&pass[-1].step) : NULL,
                   .general_path = plan->options.general_path};
    images->by_product.count = view_count(&images->source);
    if (!plan->transfers)
        return step_run(&pass->step, &relay, images);
    pxw_image callers = images->by_product;
    images->by_product = staging_mirror(&callers, plan->device, &work->mirrors, NULL);
    TRY(step_run(&pass->step, &relay, images));
    return staging_download(&work->staging, &images->by_product, &callers);
}

static double cost_of_passes(const schedule *schedule, int count)
{
    double cost = 0;
    for (const pass *pass = schedule->pass; pass < schedule->pass + count; pass++)
        cost += pass->absorbed ? 0 : COST_OF_MOVING + pass->methods.sum.cost;
    return cost;
}

static double share_of_call(const plan *plan, double share_of_run)
{
    return ((double)plan->options.part + share_of_run) / (double)larger(plan->options.parts, 1);
}

/* With a band, the two views are its rows. */
static pxw_status run_passes(execution *work, const pxw_image *source, const pxw_image *destination,
                             const band *last)
{
    const schedule *schedule = &work->plan->schedule;
    meter *meter = &work->plan->devices->meter;
    pxw_image input = *source;
    for (int i = 0; i < schedule->count; i++) {
        const pass *pass = &schedule->pass[i];
        if (pass->absorbed)
            continue;
        if (meter->callback)
            meter->goal = share_of_call(work->plan, cost_of_passes(schedule, i + 1) /
                                                        cost_of_passes(schedule, schedule->count));
        band own = {0};
        if (last)
            own = (band){last->image, passes_source_rows(schedule, i + 1, last->rows)};
        step_images images = pass->step.images;
        images.source = input;
        images.result = input = pass->to == AT_DESTINATION
                                    ? *destination
                                    : spare_view(work, pass, last ? &own : NULL, &images.source);
        TRY(run_pass(work, pass, &images, own.rows.first));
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

static pxw_status go_there_and_back(execution *work, const pxw_image end[ENDS], const band *band)
{
    TRY(staging_upload(&work->staging, &end[SOURCE], &end[SOURCE_MIRROR]));
    TRY(run_passes(work, &end[SOURCE_MIRROR], &end[DESTINATION_MIRROR], band));
    const schedule *schedule = &work->plan->schedule;
    const int32_t *width = schedule->pass[schedule->count - 1].step.written_width;
    pxw_image from = end[DESTINATION_MIRROR], to = end[DESTINATION];
    from.width = to.width = width ? *width : to.width;
    return staging_download(&work->staging, &from, &to);
}

static pxw_status send_image_in_bands(execution *work, const pxw_image end[ENDS], int32_t index)
{
    int64_t height = end[DESTINATION].height;
    size_t bytes =
        larger(staging_size(&end[SOURCE_MIRROR]), staging_size(&end[DESTINATION_MIRROR]));
    int64_t most = staging_band_rows(&work->staging, bytes / (size_t)height);
    /* A band must not part the rows of a chroma sample. */
    most += most % 2 && (end[SOURCE].yuv.half_height || end[DESTINATION].yuv.half_height);
    for (int64_t row = 0; row < height; row += most) {
        band band = {index, {(int32_t)row, (int32_t)(height - row < most ? height - row : most)}};
        row_range taken = passes_source_rows(&work->plan->schedule, 0, band.rows);
        pxw_image rows[ENDS];
        for (int e = 0; e < ENDS; e++) {
            row_range own = e <= SOURCE_MIRROR ? taken : band.rows;
            rows[e] = view_rows(&end[e], own.first, own.count);
        }
        TRY(go_there_and_back(work, rows, &band));
    }
    return PXW_OK;
}

static pxw_status go_in_bands(execution *work, const pxw_image end[ENDS])
{
    for (int32_t index = 0; index < view_count(&end[SOURCE]); index++) {
        pxw_image image[ENDS];
        for (int e = 0; e < ENDS; e++)
            image[e] = view_image(&end[e], index);
        TRY(send_image_in_bands(work, image, index));
    }
    return PXW_OK;
}

/* Mirrors keep their planned layout, which is what scratch has room for. */
static pxw_image mirror_of(execution *work, const pxw_image *view, const pxw_image *planned,
                           int list_number)
{
    if (view->memory == PXW_CUDA)
        return *view;
    pxw_image mirror = staging_mirror(planned, work->plan->device, &work->mirrors,
                                      room_for_list(work, list_number));
    return view_images(&mirror, 0, view_count(view));
}

bool plan_works_over_link(const plan *plan, const pxw_image *source, const pxw_image *destination)
{
    const gpu_device *device = plan->choice.device;
    if (staging_can_stream(source, destination) &&
        device->duplex_rate > KERNEL_DUPLEX_SHARE * device->link_rate)
        return false;
    return plan->schedule.count == 1 && step_is_map(&plan->schedule.pass[0].step) &&
           passes_go_in_bands(&plan->schedule) && !plan->options.general_path &&
           staging_is_needless(source, device) && staging_is_needless(destination, device);
}

pxw_status plan_run(const plan *plan, const pxw_image *source, const pxw_image *destination)
{
    execution work = {plan, .mirrors = {.memory = plan->scratch}};
    work.spare[0] = arena_take(&work.mirrors, plan->spare_size[0]);
    work.spare[1] = arena_take(&work.mirrors, plan->spare_size[1]);
    work.method_scratch = arena_take(&work.mirrors, plan->method_scratch_size);
    if (!plan->transfers) {
        meter_start_at(&plan->devices->meter, share_of_call(plan, 0));
        cpu_watch(plan->devices->cpu, &plan->devices->meter);
        pxw_status status = run_passes(&work, source, destination, NULL);
        cpu_watch(plan->devices->cpu, NULL);
        return status;
    }

    pxw_image end[ENDS] = {[SOURCE] = *source, [DESTINATION] = *destination};
    end[SOURCE_MIRROR] = mirror_of(&work, source, &plan->source, 2);
    end[DESTINATION_MIRROR] = mirror_of(&work, destination, &plan->destination, 3);
    size_t bytes =
        larger(staging_size(&end[SOURCE_MIRROR]), staging_size(&end[DESTINATION_MIRROR]));
    size_t band_size =
        staging_can_stream(source, destination) ? DIRECT_BAND : staging_band_size(bytes);
    TRY(staging_begin(&work.staging, plan->devices->cpu, plan->choice.device, band_size));
    if (plan_works_over_link(plan, source, destination))
        return staging_end(&work.staging, run_passes(&work, source, destination, NULL));
    return staging_end(&work.staging, passes_go_in_bands(&plan->schedule)
                                          ? go_in_bands(&work, end)
                                          : go_there_and_back(&work, end, NULL));
}
