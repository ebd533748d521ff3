/* Percentiles, by the passes of pixel/quantile.h. Levels are set from them on the card, so that the
 * map which follows need not wait for the host. */
#include "cuda/jobs.cuh"
#include "cuda/sort/chunk_words.cuh"

namespace
{

constexpr int COUNT_THREADS = 768, COUNT_BLOCKS_EACH = 2, IMAGES_AT_ONCE = 1024;
constexpr int PASS_BINS = 4 * QUANTILES_AT_ONCE * QUANTILE_BINS;
constexpr size_t MOST_SHARED = 96 << 10;

struct quantile_job {
    word_view image;
    uint32_t count, in_chunks; /* The latter are its first pixels, which load_chunks() can take. */
    int channels;              /* That are looked at. */
    int pass, histograms_each; /* The first pass has one for all of a channel's searches. */
    int copies;                /* Of each bin in shared memory, so that lanes seldom meet. */
    per_image<uint32_t> bins;
    per_image<quantile_search> searches;
    double percent[QUANTILES_AT_ONCE];
    scale_stage stage;
    per_image<scale_stage> measured;
    float (*results)[QUANTILES_AT_ONCE];
};

template <pxw_type Type, class Format, int Batch>
DEVICE_FUNCTION void count_batch(const quantile_job &job, const pixel_batch<Batch> &pixels,
                                 int present)
{
    /* Bytes take one pass, in which each is its own bin. */
    int pass = Type == PXW_U8 ? 0 : job.pass;
    uint32_t *own = dynamic_shared<uint32_t>() + (lane_index() & (job.copies - 1));
#pragma unroll
    for (int c = 0; c < Format::MOST_CHANNELS; c++) {
        if (c >= job.channels || c * type_size(Type) >= WORD * Format::MOST_WORDS)
            break;
#pragma unroll 1
        for (int q = 0; q < (pass > 0 ? QUANTILES_AT_ONCE : 1); q++) {
            uint32_t found = pass > 0 ? job.searches.own()[c * QUANTILES_AT_ONCE + q].found : 0;
            uint32_t *bins = own + (c * job.histograms_each + q) * QUANTILE_BINS * job.copies;
#pragma unroll
            for (int i = 0; i < Batch; i++) {
                uint32_t bin = search_bin(found, pass, pixels.sample(i, {Type, 4}, c), Type);
                if (i < present && bin < QUANTILE_BINS)
                    atomicAdd(bins + bin * job.copies, 1);
            }
        }
    }
}

/* Turing has room for only one such block. */
#if __CUDA_ARCH__ >= 800
#define COUNT_KERNEL __global__ __launch_bounds__(COUNT_THREADS, COUNT_BLOCKS_EACH)
#else
#define COUNT_KERNEL __global__ __launch_bounds__(COUNT_THREADS)
#endif

template <class Format>
COUNT_KERNEL void count_bins(const __grid_constant__ quantile_job job)
{
    constexpr int BATCH = 8 / Format::MOST_WORDS;
    Format format(job.image.format);
    uint32_t *shared = dynamic_shared<uint32_t>();
    int bins = job.channels * job.histograms_each * QUANTILE_BINS;
    for (int i = threadIdx.x; i < bins * job.copies; i += COUNT_THREADS)
        shared[i] = 0;
    __syncthreads();
    if constexpr (std::is_same_v<Format, rgb8>) {
        /* Backwards, so that a map finds the beginning in the cache. */
#pragma unroll 1
        for (int64_t x =
                 job.in_chunks - int64_t(blockIdx.x * COUNT_THREADS + threadIdx.x + 1) * CHUNK;
             x >= 0; x -= gridDim.x * COUNT_THREADS * CHUNK) {
            pixel_batch<CHUNK> pixels;
            load_chunks(job.image, {int32_t(x), 0, true}, pixels.word[0]);
            count_batch<PXW_U8, rgb8>(job, pixels, CHUNK);
        }
    }
    uint32_t first =
        job.in_chunks + (blockIdx.x * COUNT_THREADS + warp_index() * WARP) * BATCH + lane_index();
#pragma unroll 1
    for (; first < job.count; first += gridDim.x * COUNT_THREADS * BATCH) {
        int present = divide_up<uint32_t>(job.count - first, WARP);
        pixel_batch<BATCH> pixels;
        with_coordinates(job.image, [&](auto locate) {
            pixels.load(job.image, format,
                        [&](int i) { return locate(first + i * WARP, i < present); });
        });
        with_type(format.type,
                  [&](auto type) { count_batch<type.value, Format>(job, pixels, present); });
    }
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
    int c = blockIdx.x;
    pxw_type type = job.image.format.type;
    quantile_search *searches = job.searches.own() + c * QUANTILES_AT_ONCE;
    const uint32_t *bins = job.bins.own() + job.pass * PASS_BINS + threadIdx.x;
    for (int q = 0; q < QUANTILES_AT_ONCE && c < job.channels; q++) {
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
        found[q] = c < job.channels ? search_result(&searches[q], type) : NAN;
    if (job.results) {
        memcpy(job.results[c], found, sizeof found);
        return;
    }
    scale_stage stage = job.stage;
    stage_stretch(&stage, c, type, found[0], found[1]);
    job.measured.own()->factor[c] = stage.factor[c];
    job.measured.own()->addend[c] = stage.addend[c];
}

pxw_status count_pass(const cuda_device &gpu, quantile_job &work, unsigned images)
{
    uint32_t blocks =
        std::min(divide_up<uint32_t>(work.count, 16 * COUNT_THREADS),
                 divide_up<uint32_t>(COUNT_BLOCKS_EACH * gpu.multiprocessors, images));
    work.histograms_each = work.pass > 0 ? QUANTILES_AT_ONCE : 1;
    size_t size = sizeof(uint32_t) * work.channels * work.histograms_each * QUANTILE_BINS;
    /* Copies have to be cleared and added up, which only enough pixels pay for. */
    for (work.copies = WARP; work.copies > 1; work.copies /= 2)
        if (size * work.copies <= std::min(MOST_SHARED, gpu.shared_limit) &&
            work.count / blocks >= 4U * work.copies * QUANTILE_BINS)
            break;
    auto kernel =
        kernel_for(work.image.format, [](auto format) { return count_bins<decltype(format)>; });
    return launch(gpu, kernel, {dim3(blocks, 1, images), COUNT_THREADS, size * work.copies}, work);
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

    work.image = words_of(job.source);
    work.count = uint32_t(view_pixels(&job.source));
    if (pixel_size(format) == 3 && work.image.width == 0 && lies_in_chunks(work.image))
        work.in_chunks = work.count / CHUNK * CHUNK;
    work.channels = levels ? format_colours(format) : format.channels;
    std::copy_n(job.percent, QUANTILES_AT_ONCE, work.percent);
    work.stage = job.chain.stage[0];
    work.results = levels ? nullptr : static_cast<float(*)[QUANTILES_AT_ONCE]>(gpu.results);
    TRY(scratch.clear(gpu, work.bins, passes * PASS_BINS));
    for (; work.pass < passes; work.pass++) {
        TRY(count_pass(gpu, work, scratch.images));
        TRY(launch(gpu, advance, {dim3(format.channels, 1, scratch.images), QUANTILE_BINS}, work));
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
