#include "plan/cost.h"

#include "base/access.h"
#include "cpu/cpu.h"
#include "pixel/code.h"
#include "plan/staging.h"

/* Ratios that belong to the algorithms rather than to a machine. */
#define WEIGHT_UNCODED 2.0 /* Keys and pixels travel apart. */
#define WEIGHT_UNCODED_IN_CACHE 1.3
#define WEIGHT_FLOAT_KEY 1.5   /* 32 bits to sort, not 21. */
#define WEIGHT_WHOLE_IMAGE 1.5 /* No line stays in the cache. */
#define WEIGHT_ACROSS_ROWS 1.4
#define WEIGHT_SCATTERED 1.15 /* A pixel comes from several planes, or a plane from pixels. */
#define WEIGHT_BYTEWISE 1.1   /* A GPU reaches RGB u8 with no padding in three accesses. */
#define GPU_CYCLES_PER_SORTED_PIXEL 2.0
#define GPU_LAUNCH_SECONDS 5e-6
#define GPU_ROUND_TRIP_SECONDS 40e-6
/* Choosing a layout needs only the proportion between streaming and sorting. */
static const cpu_rates proportions = {.bytes = 60, .pixels = 1, .threads = 1};

static double bytes_spanned(const pxw_image *view)
{
    view_access access = access_for_reading(view);
    int samples = access.path == ACCESS_PACKED ? access.slots : view->channels;
    return (double)view_pixels(view) * view_count(view) * samples * type_size(view->type);
}

double pass_bytes(const pass *pass)
{
    int channels = pass->input.channels;
    int untouched = pass->kind == PASS_MAP ? pass_untouched_channels(pass) : 0;
    return (bytes_spanned(&pass->input) + bytes_spanned(&pass->output)) * (channels - untouched) /
           channels;
}

static double sort_weight(const pass *pass)
{
    const sort_job *sort = &pass->sort;
    bool planar = access_layout(&pass->input) == PXW_PLANAR, wide = pass->type != PXW_U8;
    double weight = sort->lines.whole              ? WEIGHT_WHOLE_IMAGE
                    : lines_are_rows(&sort->lines) ? 1
                                                   : WEIGHT_ACROSS_ROWS;
    if (!key_has_code(&sort->key) || sort->key_image.channels)
        weight *= sort->lines.whole ? WEIGHT_UNCODED : WEIGHT_UNCODED_IN_CACHE;
    if (sort->key.largest == UINT32_MAX)
        weight *= WEIGHT_FLOAT_KEY;
    if (pass->kind == PASS_SORT_CHANNELS ? !planar : planar && wide)
        weight *= WEIGHT_SCATTERED;
    if (pass->kind == PASS_SORT && pass->input.memory == PXW_CUDA && !wide &&
        pass->input.channels == 3 && access_layout(&pass->input) != PXW_PADDED)
        weight *= WEIGHT_BYTEWISE;
    return weight;
}

workload workload_of(const schedule *schedule)
{
    workload work = {.in_bands = passes_keep_to_rows(schedule)};
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        int images = view_count(&pass->input);
        int sorts = pass->kind == PASS_SORT_CHANNELS && pass->input.channels >= 3 ? 3 : 1;
        work.streamed += pass_bytes(pass);
        if (pass->kind != PASS_MAP) {
            sort_job job = pass_sort_job(pass, &pass->input, &pass->output, 0);
            double sorted = (double)view_pixels(&pass->input) * images * sorts * sort_weight(pass);
            work.sorted += sorted;
            work.serial += sorted / cpu_most_sorters(&job);
        }
        work.launches += pass->kind == PASS_MAP ? 1 : sorts * (pass->sort.lines.whole ? 8 : 2);
    }
    const pxw_image *source = &schedule->pass[0].input;
    const pxw_image *destination = &schedule->pass[schedule->count - 1].output;
    work.up.bytes = bytes_spanned(source);
    work.up.pageable_bytes = source->memory == PXW_HOST ? work.up.bytes : 0;
    work.down.bytes = bytes_spanned(destination);
    work.down.pageable_bytes = destination->memory == PXW_HOST ? work.down.bytes : 0;
    return work;
}

double cpu_seconds(const workload *work, cpu_rates cpu)
{
    return work->streamed / cpu.bytes + fmax(work->sorted, work->serial * cpu.threads) / cpu.pixels;
}

double gpu_seconds(const workload *work, cpu_rates cpu, gpu_rates gpu)
{
    double up = work->up.bytes / gpu.link, down = work->down.bytes / gpu.link;
    double staging_up = 2 * work->up.pageable_bytes / cpu.bytes;
    double staging_down = 2 * work->down.pageable_bytes / cpu.bytes;
    double kernels = work->streamed / gpu.memory +
                     work->sorted * GPU_CYCLES_PER_SORTED_PIXEL / gpu.cycles +
                     work->launches * GPU_LAUNCH_SECONDS;
    double staging = staging_up + staging_down, in_turn = up + down + staging + kernels;
    double overlapped = work->in_bands ? fmax(fmax(up, down), fmax(staging, kernels))
                                       : fmax(up, staging_up) + kernels + fmax(down, staging_down);
    /* One band's worth of the work has nothing to overlap with. */
    double bytes = fmax(work->up.bytes, work->down.bytes);
    double bands = ceil(bytes / (double)staging_band_size((size_t)bytes));
    return GPU_ROUND_TRIP_SECONDS + overlapped + (in_turn - overlapped) / bands;
}

pxw_layout cheapest_layout(schedule *schedule, const pxw_image *shape)
{
    pxw_image result = *shape;
    result.type = schedule->pass[schedule->count - 1].type;
    pxw_layout best = PXW_INTERLEAVED;
    double least = INFINITY;
    for (pxw_layout layout = PXW_INTERLEAVED; layout <= PXW_PLANAR; layout++) {
        /* In place, where the types allow it, as one would run an image loaded for the purpose. */
        pxw_image source = view_dense(shape, layout, NULL);
        pxw_image destination = view_dense(&result, layout, NULL);
        passes_place(schedule, &source, &destination, layout);
        workload work = workload_of(schedule);
        double seconds = cpu_seconds(&work, proportions);
        if (seconds < least) {
            least = seconds;
            best = layout;
        }
    }
    return best;
}
