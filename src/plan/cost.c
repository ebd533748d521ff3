#include "plan/cost.h"

#include "base/access.h"
#include "plan/staging.h"

#define GPU_CYCLES_PER_UNIT_OF_COST 2.0
#define GPU_LAUNCH_SECONDS 5e-6
/* Choosing a layout needs only the proportion between streaming and computing. */
static const cpu_rates proportions = {.bytes = 60, .pixels = 1, .threads = 1};

static double bytes_spanned(const pxw_image *view)
{
    if (view_is_yuv(view))
        return (double)view_dense_size(view, PXW_PLANAR);
    view_access access = access_for_reading(view);
    int samples = access.path == ACCESS_PACKED ? access.slots : view->channels;
    return (double)view_all_pixels(view) * samples * type_size(view->type);
}

double pass_bytes(const pass *pass)
{
    const step_images *images = &pass->step.images;
    int channels = images->source.channels;
    return (bytes_spanned(&images->source) + bytes_spanned(&images->result)) *
           (channels - pass_untouched_channels(pass)) / channels;
}

static void add_transfer(transfer_load *load, const pxw_image *view)
{
    double bytes = bytes_spanned(view);
    load->bytes += bytes;
    load->pageable_bytes += view->memory == PXW_HOST ? bytes : 0;
}

workload workload_of(const schedule *schedule)
{
    workload work = {.in_bands = passes_go_in_bands(schedule)};
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        const step_images *images = &pass->step.images;
        if (pass->absorbed)
            continue;
        double computed =
            (double)view_all_pixels(&images->source) * pass->methods.sum.cost *
            (pass->step.type->layout_cost ? pass->step.type->layout_cost(&pass->step) : 1);
        work.computed += computed;
        work.serial += computed / pass->methods.sum.threads;
        work.streamed += pass_bytes(pass);
        /* In bands, each image of a batch goes through by itself. */
        work.launches +=
            (double)pass->methods.sum.launches * (work.in_bands ? view_count(&images->source) : 1);
        for (int g = 0; g < MAX_GUIDES; g++)
            if (images->guide[g].channels > 0)
                add_transfer(&work.up, &images->guide[g]);
        if (images->by_product.channels > 0)
            add_transfer(&work.down, &images->by_product);
    }
    const pxw_image *source = &schedule->pass[0].step.images.source;
    work.launches += 2.0 * (view_count(source) - 1); /* The further images' transfers. */
    add_transfer(&work.up, source);
    add_transfer(&work.down, &schedule->pass[schedule->count - 1].step.images.result);
    return work;
}

workload workload_of_run(const schedule *schedule, double runs)
{
    workload work = workload_of(schedule);
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        work.computed +=
            pass->step.table.cost * (double)view_pixels(&pass->step.images.source) / runs;
    return work;
}

double cpu_seconds(const workload *work, cpu_rates cpu)
{
    return work->streamed / cpu.bytes +
           fmax(work->computed, work->serial * cpu.threads) / cpu.pixels;
}

double gpu_seconds(const workload *work, cpu_rates cpu, gpu_rates gpu)
{
    double up = work->up.bytes / gpu.link, down = work->down.bytes / gpu.link;
    double staging_up = 2 * work->up.pageable_bytes / cpu.bytes;
    double staging_down = 2 * work->down.pageable_bytes / cpu.bytes;
    double kernels = work->streamed / gpu.memory +
                     work->computed * GPU_CYCLES_PER_UNIT_OF_COST / gpu.cycles +
                     work->launches * GPU_LAUNCH_SECONDS;
    double staging = staging_up + staging_down, in_turn = up + down + staging + kernels;
    double overlapped = work->in_bands ? fmax(fmax(up, down), fmax(staging, kernels))
                                       : fmax(up, staging_up) + kernels + fmax(down, staging_down);
    /* One band's worth of the work has nothing to overlap with. */
    double bytes = fmax(work->up.bytes, work->down.bytes);
    double bands = ceil(bytes / (double)staging_band_size((size_t)bytes));
    return GPU_ROUND_TRIP_SECONDS + overlapped + (in_turn - overlapped) / bands;
}

pxw_layout cheapest_layout(schedule *schedule, const pxw_image *shape, backend *cpu)
{
    passes_fuse(schedule, shape, shape);
    pxw_image result = schedule->pass[schedule->count - 1].step.images.result;
    pxw_layout best = PXW_INTERLEAVED;
    double least = INFINITY;
    for (pxw_layout layout = PXW_INTERLEAVED; layout <= PXW_PLANAR; layout++) {
        /* In place, where the types allow it, as one would run an image loaded for the purpose. */
        pxw_image source = view_dense(shape, layout, NULL);
        pxw_image destination = view_dense(&result, layout, NULL);
        passes_locate(schedule, &source, &destination, layout);
        (void)passes_prepare(schedule, cpu); /* Which cannot fail there. */
        workload work = workload_of(schedule);
        double seconds = cpu_seconds(&work, proportions);
        if (seconds < least) {
            least = seconds;
            best = layout;
        }
    }
    return best;
}
