/* Runs a plan's passes, with the transfers around them. */
#include "base/overlap.h"
#include "base/sizes.h"
#include "plan/plan.h"
#include "plan/staging.h"

/* A kernel that reads and writes across PCIe keeps at most this much of the one-way rate. */
#define KERNEL_DUPLEX_SHARE 0.78

typedef struct run {
    const plan *plan;
    char *spare[2];
    void *sort_scratch;
    arena mirrors;
    staging staging;
} run;

static pxw_status copy(backend *backend, const pxw_image *from, const pxw_image *to)
{
    map_job job = copy_job(from, to);
    return views_identical(from, to) ? PXW_OK : backend->map(backend, &job);
}

static pxw_status sort_channels(const run *run, const pass *pass, pxw_image input,
                                const pxw_image *output)
{
    backend *backend = run->plan->backend;
    /* Where channels change places, one would be overwritten before its turn. */
    if (views_overlap(&input, output) != OVERLAP_NONE) {
        TRY(copy(backend, &input, output));
        input = *output;
    }
    int colours = input.channels - format_has_alpha(view_format(&input));
    for (int c = 0; c < colours; c++) {
        sort_job job = pass_sort_job(pass, &input, output, c);
        TRY(backend->sort(backend, &job, run->sort_scratch));
    }
    if (colours == input.channels)
        return PXW_OK;
    pxw_image alpha = view_channel(&input, colours), its_place = view_channel(output, colours);
    return copy(backend, &alpha, &its_place);
}

static pxw_status bring_guide(run *run, pxw_image *guide)
{
    if (!run->plan->transfers)
        return PXW_OK;
    pxw_image original = *guide;
    *guide = staging_mirror(&original, run->plan->choice.card, &run->mirrors);
    return staging_upload(&run->staging, &original, guide);
}

static pxw_status run_sort(run *run, const pass *planned, const pxw_image *input,
                           const pxw_image *output)
{
    backend *backend = run->plan->backend;
    pxw_image key_images = planned->sort.key_image, masks = planned->sort.mask;
    TRY(bring_guide(run, &key_images));
    TRY(bring_guide(run, &masks));
    pass pass = *planned;
    for (int32_t index = 0; index < view_count(input); index++) {
        pxw_image from = view_image(input, index), to = view_image(output, index);
        pass.sort.key_image = view_image(&key_images, index);
        pass.sort.mask = view_image(&masks, index);
        sort_job job = pass_sort_job(&pass, &from, &to, 0);
        TRY(pass.kind == PASS_SORT ? backend->sort(backend, &job, run->sort_scratch)
                                   : sort_channels(run, &pass, from, &to));
    }
    return PXW_OK;
}

/* The part of a spare that holds as many images and rows as `like`. */
static pxw_image spare_view(const run *run, const pass *pass, const pxw_image *like)
{
    pxw_image view = pass->output;
    for (int c = 0; c < view.channels; c++)
        view.channel[c].data = run->spare[pass->to - AT_SPARE] + (uintptr_t)view.channel[c].data;
    view.height = like->height;
    view.count = like->count;
    view.memory = like->memory;
    return view;
}

static pxw_status run_passes(run *run, const pxw_image *source, const pxw_image *destination)
{
    const plan *plan = run->plan;
    pxw_image input = *source;
    for (int i = 0; i < plan->schedule.count; i++) {
        const pass *pass = &plan->schedule.pass[i];
        pxw_image output =
            pass->to == AT_DESTINATION ? *destination : spare_view(run, pass, destination);
        if (pass->kind == PASS_MAP) {
            map_job job = pass_map_job(pass, &input, &output);
            job.general_path = plan->options.general_path;
            if (job.source.channels > 0)
                TRY(plan->backend->map(plan->backend, &job));
        } else {
            TRY(run_sort(run, pass, &input, &output));
        }
        input = output;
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
    return staging_download(&run->staging, &end[DESTINATION_MIRROR], &end[DESTINATION]);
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
    return view->memory == PXW_CUDA
               ? *view
               : staging_mirror(planned, run->plan->choice.card, &run->mirrors);
}

bool plan_works_over_link(const plan *plan, const pxw_image *source, const pxw_image *destination)
{
    const card *card = plan->choice.card;
    if (staging_can_stream(source, destination) &&
        card->duplex_rate > KERNEL_DUPLEX_SHARE * card->link_rate)
        return false;
    return plan->schedule.count == 1 && plan->schedule.pass[0].kind == PASS_MAP &&
           !plan->options.general_path && staging_is_needless(source, card) &&
           staging_is_needless(destination, card);
}

pxw_status plan_run(const plan *plan, const pxw_image *source, const pxw_image *destination)
{
    run run = {.plan = plan, .mirrors = {.memory = plan->scratch}};
    run.spare[0] = arena_take(&run.mirrors, plan->spare_size[0]);
    run.spare[1] = arena_take(&run.mirrors, plan->spare_size[1]);
    run.sort_scratch = arena_take(&run.mirrors, plan->sort_scratch_size);
    if (!plan->transfers)
        return run_passes(&run, source, destination);

    pxw_image end[ENDS] = {[SOURCE] = *source, [DESTINATION] = *destination};
    end[SOURCE_MIRROR] = mirror_of(&run, source, &plan->source);
    end[DESTINATION_MIRROR] = mirror_of(&run, destination, &plan->destination);
    size_t bytes = longer_row(end) * (size_t)source->height * (size_t)view_count(source);
    size_t band_size =
        staging_can_stream(source, destination) ? DIRECT_BAND : staging_band_size(bytes);
    TRY(staging_begin(&run.staging, plan->devices->cpu, plan->choice.card, band_size));
    if (plan_works_over_link(plan, source, destination))
        return staging_end(&run.staging, run_passes(&run, source, destination));
    return staging_end(&run.staging, passes_keep_to_rows(&plan->schedule)
                                         ? go_in_bands(&run, end)
                                         : go_there_and_back(&run, end));
}
