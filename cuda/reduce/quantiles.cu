/* Percentiles, by the passes of pixel/quantile.h. Levels are set from them on the card, so that the
 * map which follows need not wait for the host. */
#include "cuda/jobs.cuh"
#include "cuda/reduce/samples.cuh"

namespace
{

constexpr int COUNT_THREADS = 1024, IMAGES_AT_ONCE = 1024;
constexpr int PASS_BINS = 4 * QUANTILES_AT_ONCE * QUANTILE_BINS;
constexpr size_t MOST_SHARED = 96 << 10;

struct quantile_job {
    sample_runs image;
    int pass, histograms_each; /* The first pass has one for all of a channel's searches. */
    int copies;                /* Of each bin in shared memory, so that lanes seldom meet. */
    per_image<uint32_t> bins;
    per_image<quantile_search> searches;
    double percent[QUANTILES_AT_ONCE];
    scale_stage stage;
    per_image<scale_stage> measured;
    float (*results)[QUANTILES_AT_ONCE];
};

/* A block for each pass. Unlike a memset, it lets the count start beside it. */
__global__ void __launch_bounds__(PASS_BINS / 4)
    clear_bins(const __grid_constant__ quantile_job job)
{
    let_next_kernel_start();
    reinterpret_cast<uint4 *>(job.bins.own() + blockIdx.x * PASS_BINS)[threadIdx.x] = {};
}

template <pxw_type Type, int Count>
DEVICE_FUNCTION void count_samples(const quantile_job &job, int c, const uint32_t (&bits)[Count])
{
    /* Bytes take one pass, in which each is its own bin. */
    int pass = Type == PXW_U8 ? 0 : job.pass, histograms = pass > 0 ? QUANTILES_AT_ONCE : 1;
    uint32_t own = shared_address(dynamic_shared<uint32_t>() + (lane_index() & (job.copies - 1)));
    uint32_t bin_size = job.copies * sizeof(uint32_t);
#pragma unroll 1
    for (int q = 0; q < histograms; q++) {
        uint32_t found = pass > 0 ? job.searches.own()[c * QUANTILES_AT_ONCE + q].found : 0;
        uint32_t bins = opaque(own + (c * histograms + q) * QUANTILE_BINS * bin_size);
#pragma unroll
        for (uint32_t sample : bits)
            if (uint32_t bin = search_bin(found, pass, sample, Type);
                Type == PXW_U8 || bin < QUANTILE_BINS)
                atomicAdd(reinterpret_cast<uint32_t *>(shared_at(bins + bin * bin_size)), 1);
    }
}

__global__ void __launch_bounds__(COUNT_THREADS)
    count_bins(const __grid_constant__ quantile_job job)
{
    let_next_kernel_start();
    uint32_t *shared = dynamic_shared<uint32_t>();
    int bins = job.image.channels * job.histograms_each * QUANTILE_BINS;
    for (int i = threadIdx.x; i < bins * job.copies / 4; i += COUNT_THREADS)
        dynamic_shared<uint4>()[i] = {};
    /* The first pass needs only cleared bins, and those only at its end. */
    if (job.pass > 0)
        await_last_kernel();
    __syncthreads();
    with_type(job.image.type, [&](auto type) INLINED {
        each_sample<type.value>(job.image, [&](int c, const auto &bits, auto) INLINED {
            count_samples<decltype(type)::value>(job, c, bits);
        });
    });
    await_last_kernel();
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += COUNT_THREADS) {
        uint32_t sum = 0;
        for (int copy = 0; copy < job.copies; copy++)
            sum += shared[bin * job.copies + ((bin + copy) & (job.copies - 1))];
        if (sum > 0)
            atomicAdd(job.bins.own() + job.pass * PASS_BINS + bin, sum);
    }
}

/* A block for each channel, with a thread for each bin. */
__global__ void __launch_bounds__(QUANTILE_BINS) advance(const __grid_constant__ quantile_job job)
{
    let_next_kernel_start();
    await_last_kernel();
    int c = blockIdx.x;
    pxw_type type = job.image.type;
    quantile_search *searches = job.searches.own() + c * QUANTILES_AT_ONCE;
    const uint32_t *bins = job.bins.own() + job.pass * PASS_BINS + threadIdx.x;
    for (int q = 0; q < QUANTILES_AT_ONCE && c < job.image.channels; q++) {
        quantile_search search = job.pass > 0 ? searches[q] : quantile_search{};
        uint32_t count = bins[(c * job.histograms_each + q % job.histograms_each) * QUANTILE_BINS];
        scanned counts = block_scan(count, add());
        if (job.pass == 0)
            search_begin(&search, job.percent[q], counts.total);
        if (search.empty ? threadIdx.x == 0 : search.rank - counts.before < count) {
            search_enter(&search, threadIdx.x, counts.before);
            searches[q] = search;
        }
    }
    __syncthreads();
    if (threadIdx.x > 0 || job.pass + 1 < type_size(type))
        return;
    float found[QUANTILES_AT_ONCE];
    for (int q = 0; q < QUANTILES_AT_ONCE; q++)
        found[q] = c < job.image.channels ? search_result(&searches[q], type) : NAN;
    if (job.results) {
        memcpy(job.results[c], found, sizeof found);
        return;
    }
    scale_stage stage = {{job.stage.factor[c]}, {job.stage.addend[c]}, job.stage.type};
    stage_stretch(&stage, 0, type, found[0], found[1]);
    job.measured.own()->factor[c] = stage.factor[0];
    job.measured.own()->addend[c] = stage.addend[0];
}

pxw_status count_pass(const cuda_device &gpu, quantile_job &work, size_t pixels, unsigned images)
{
    uint32_t blocks = std::min(divide_up<uint32_t>(work.image.pieces, COUNT_THREADS / WARP),
                               std::max(1U, gpu.multiprocessors / images));
    work.histograms_each = work.pass > 0 ? QUANTILES_AT_ONCE : 1;
    size_t size = sizeof(uint32_t) * work.image.channels * work.histograms_each * QUANTILE_BINS;
    /* Copies have to be cleared and added up, which only enough pixels pay for. */
    for (work.copies = WARP; work.copies > 1; work.copies /= 2)
        if (size * work.copies <= std::min(MOST_SHARED, gpu.shared_limit) &&
            pixels / blocks >= 4U * work.copies * QUANTILE_BINS)
            break;
    return launch(gpu, count_bins,
                  {dim3(blocks, 1, images), COUNT_THREADS, size * work.copies, gpu.starts_early},
                  work);
}

pxw_status find_quantiles(const cuda_device &gpu, const backend_job &job, job_scratch &scratch)
{
    pixel_format format = view_format(&job.source);
    bool levels = job.kind == JOB_LEVELS;
    int passes = type_size(format.type);
    quantile_job work = {};
    work.bins = scratch.take<uint32_t>(passes * PASS_BINS);
    work.searches = scratch.take<quantile_search>(4 * QUANTILES_AT_ONCE);
    work.measured = scratch.take<scale_stage>(1);
    if (scratch.is_measuring())
        return PXW_OK;

    work.image = sample_runs::of(job.source, levels ? format_colours(format) : format.channels);
    std::copy_n(job.percent, QUANTILES_AT_ONCE, work.percent);
    work.stage = job.chain.stage[0];
    work.results = levels ? nullptr : static_cast<float(*)[QUANTILES_AT_ONCE]>(gpu.results);
    TRY(launch(gpu, clear_bins, {dim3(passes, 1, scratch.images), PASS_BINS / 4}, work));
    for (; work.pass < passes; work.pass++) {
        TRY(count_pass(gpu, work, view_pixels(&job.source), scratch.images));
        TRY(launch(gpu, advance,
                   {dim3(format.channels, 1, scratch.images), QUANTILE_BINS, 0, gpu.starts_early},
                   work));
    }
    if (levels)
        return map_pixels(gpu, job, work.measured);
    TRY(gpu.check(cudaStreamSynchronize(gpu.work()), "finding percentiles"));
    memcpy(job.quantiles, work.results, format.channels * sizeof *work.results);
    return PXW_OK;
}

} // namespace

void prepare_quantiles(const cuda_device &gpu, const backend_job &job, job_method &method)
{
    method.at_once = std::min(view_count(&job.source), IMAGES_AT_ONCE);
    method.scratch = measure_scratch(find_quantiles, gpu, job) * method.at_once;
    method.cost = 0.2 * type_size(job.source.type);
    method.launches = 2 + 2 * type_size(job.source.type);
}

pxw_status run_quantiles(const cuda_device &gpu, const backend_job &job, const job_method &method,
                         void *scratch)
{
    for (int left = view_count(&job.source); left > 0; left -= method.at_once) {
        backend_job part = job;
        for (pxw_image *view : {&part.source, &part.destination}) {
            *view = view_image(view, view_count(&job.source) - left);
            view->count = std::min(left, method.at_once);
        }
        job_scratch parts = {{static_cast<char *>(scratch), 0},
                             measure_scratch(find_quantiles, gpu, job),
                             unsigned(part.source.count)};
        TRY(find_quantiles(gpu, part, parts));
    }
    return PXW_OK;
}
