#include "plan/cost.h"

#include "base/access.h"
#include "plan/staging.h"

#define GPU_CYCLES_PER_SORTED_PIXEL 2.0
#define COST_OF_TABLE 7.0
#define GPU_LAUNCH_SECONDS 5e-6
/* Choosing a layout needs only the proportion between streaming and sorting. */
static const cpu_rates proportions = {.bytes = 60, .pixels = 1, .threads = 1};

static double bytes_spanned(const pxw_image *view)
{
    if (view_is_yuv(view))
        return (double)view_dense_size(view, PXW_PLANAR);
    view_access access = access_for_reading(view);
    int samples = access.path == ACCESS_PACKED ? access.slots : view->channels;
    return (double)view_pixels(view) * view_count(view) * samples * type_size(view->type);
}

double pass_bytes(const pass *pass)
{
    const backend_job *job = &pass->step.job;
    int channels = job->source.channels;
    return (bytes_spanned(&job->source) + bytes_spanned(&job->destination)) *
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
    workload work = {.in_bands = passes_keep_to_rows(schedule)};
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        const backend_job *job = &pass->step.job;
        if (pass->absorbed)
            continue;
        double sorted = (double)view_pixels(&job->source) * view_count(&job->source) *
                        pass->method.cost *
                        (pass->step.type->layout_cost ? pass->step.type->layout_cost(job) : 1);
        work.sorted += sorted;
        work.serial += sorted / pass->method.threads;
        work.streamed += pass_bytes(pass);
        /* In bands, each image of a batch goes through by itself. */
        work.launches +=
            (double)pass->method.launches * (work.in_bands ? view_count(&job->source) : 1);
        for (int g = 0; g < MAX_GUIDES; g++)
            if (job->guide[g].channels > 0)
                add_transfer(&work.up, &job->guide[g]);
        if (job->by_product.channels > 0)
            add_transfer(&work.down, &job->by_product);
    }
    const pxw_image *source = &schedule->pass[0].step.job.source;
    work.launches += 2.0 * (view_count(source) - 1); /* The further images' transfers. */
    add_transfer(&work.up, source);
    add_transfer(&work.down, &schedule->pass[schedule->count - 1].step.job.destination);
    return work;
}

workload workload_of_run(const schedule *schedule, double runs)
{
    workload work = workload_of(schedule);
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        if (pass->step.job.curve.kind != CURVE_NONE)
            work.sorted += COST_OF_TABLE * (double)view_pixels(&pass->step.job.source) / runs;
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

pxw_layout cheapest_layout(schedule *schedule, const pxw_image *shape, backend *cpu)
{
    passes_fuse(schedule, shape);
    pxw_image result = schedule->pass[schedule->count - 1].step.job.destination;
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
