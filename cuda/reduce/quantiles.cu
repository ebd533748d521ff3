/* Percentiles, by the passes of pixel/quantile.h. Levels are set from them on the card, so that the
 * map which follows need not wait for the host. */
#include "base/float_mode.h"
#include "cuda/jobs.cuh"
#include "cuda/reduce/samples.cuh"

namespace
{

constexpr int COUNT_THREADS = 1024, IMAGES_AT_ONCE = 1024;
constexpr int PASS_BINS = 4 * QUANTILES_AT_ONCE * QUANTILE_BINS;
constexpr size_t MOST_SHARED = 96 << 10;

struct search_work {
    sample_runs image;
    int pass, histograms_each; /* The first pass has one for all of a channel's searches. */
    int copies;                /* Of each bin in shared memory, so that lanes seldom meet. */
    per_image<uint32_t> bins;
    per_image<quantile_search> searches;
    double percent[QUANTILES_AT_ONCE];
    bool linked; /* Each channel's search takes the counts of all. */
    scale_stage stage;
    per_image<scale_stage> measured;
    float (*results)[4][QUANTILES_AT_ONCE]; /* By image and channel. Null for levels. */
};

/* A block for each pass. Unlike a memset, it lets the count start beside it. */
__global__ void __launch_bounds__(PASS_BINS / 4) clear_bins(const __grid_constant__ search_work job)
{
    let_next_kernel_start();
    reinterpret_cast<uint4 *>(job.bins.own() + blockIdx.x * PASS_BINS)[threadIdx.x] = {};
}

template <pxw_type Type, int Count>
DEVICE_FUNCTION void count_samples(const search_work &job, int c, const uint32_t (&bits)[Count])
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

template <class Work>
__global__ void __launch_bounds__(COUNT_THREADS) count_bins(const __grid_constant__ Work job)
{
    let_next_kernel_start();
    uint32_t *shared = dynamic_shared<uint32_t>();
    int bins = job.image.channels * job.histograms_each * QUANTILE_BINS;
    for (int i = threadIdx.x; i < bins * job.copies / 4; i += COUNT_THREADS)
        dynamic_shared<uint4>()[i] = {};
    const sample_runs &image = own_runs(job);
    /* The first pass needs only cleared bins, and those only at its end. */
    if (job.pass > 0)
        await_last_kernel();
    __syncthreads();
    with_type(job.image.type, [&](auto type) INLINED {
        each_sample<type.value>(image, [&](int c, const auto &bits, auto) INLINED {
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
__global__ void __launch_bounds__(QUANTILE_BINS) advance(const __grid_constant__ search_work job)
{
    let_next_kernel_start();
    await_last_kernel();
    int c = blockIdx.x;
    pxw_type type = job.image.type;
    quantile_search *searches = job.searches.own() + c * QUANTILES_AT_ONCE;
    const uint32_t *bins = job.bins.own() + job.pass * PASS_BINS + threadIdx.x;
    for (int q = 0; q < QUANTILES_AT_ONCE && c < job.image.channels; q++) {
        quantile_search search = job.pass > 0 ? searches[q] : quantile_search{};
        uint32_t count = 0;
        for (int from = job.linked ? 0 : c; from < (job.linked ? job.image.channels : c + 1);
             from++)
            count += bins[(from * job.histograms_each + q % job.histograms_each) * QUANTILE_BINS];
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
        memcpy(job.results[blockIdx.z][c], found, sizeof found);
        return;
    }
    scale_stage stage = {{job.stage.factor[c]}, {job.stage.addend[c]}, job.stage.type};
    stage_stretch(&stage, 0, type, found[0], found[1]);
    job.measured.own()->factor[c] = stage.factor[0];
    job.measured.own()->addend[c] = stage.addend[0];
}

template <class Work>
pxw_status count_pass(const cuda_device &gpu, Work &work, size_t pixels, unsigned images)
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
    return launch(gpu, count_bins<Work>,
                  {dim3(blocks, 1, images), COUNT_THREADS, size * work.copies, gpu.starts_early},
                  work);
}

void lay_out(search_work &work, pxw_type type, job_scratch &scratch)
{
    work.bins = scratch.take<uint32_t>(type_size(type) * PASS_BINS);
    work.searches = scratch.take<quantile_search>(4 * QUANTILES_AT_ONCE);
    work.measured = scratch.take<scale_stage>(1);
}

size_t scratch_an_image(pxw_type type)
{
    search_work work;
    job_scratch measured = {};
    lay_out(work, type, measured);
    return measured.parts.used;
}

search_work search_for(const double *percent, pxw_type type, void *scratch)
{
    search_work work = {};
    job_scratch parts = {{static_cast<char *>(scratch), 0}, scratch_an_image(type)};
    lay_out(work, type, parts);
    std::copy_n(percent, QUANTILES_AT_ONCE, work.percent);
    return work;
}

pxw_status search(const cuda_device &gpu, const search_work &common, const pxw_image &part,
                  int channels)
{
    return with_runs(common, part, channels, [&](auto &work) {
        const search_work &plain = work;
        unsigned images = view_count(&part);
        int passes = type_size(part.type);
        TRY(launch(gpu, clear_bins, {dim3(passes, 1, images), PASS_BINS / 4}, plain));
        for (; work.pass < passes; work.pass++) {
            TRY(count_pass(gpu, work, view_all_pixels(&part) / images, images));
            TRY(launch(gpu, advance,
                       {dim3(part.channels, 1, images), QUANTILE_BINS, 0, gpu.starts_early},
                       plain));
        }
        return PXW_OK;
    });
}

} // namespace

void prepare_search(const pxw_image &source, job_method &method)
{
    method.takes_lists = true;
    method.at_once = std::min(view_count(&source), IMAGES_AT_ONCE);
    method.scratch = scratch_an_image(source.type) * method.at_once;
    method.cost = 0.2 * type_size(source.type);
    method.launches = 2 + 2 * type_size(source.type);
}

pxw_status find_quantiles(const cuda_device &gpu, const quantiles_job &job,
                          const job_method &method, void *scratch)
{
    search_work work = search_for(job.percent, job.source.type, scratch);
    work.results = static_cast<decltype(work.results)>(gpu.results);
    static_assert(IMAGES_AT_ONCE * sizeof *work.results <= RESULTS_SIZE);
    int most = most_in_runs(job.source, method.at_once);
    return in_parts(job.source, most, [&](int32_t first, int32_t count) {
        TRY(search(gpu, work, view_images(&job.source, first, count), job.source.channels));
        TRY(gpu.check(cudaStreamSynchronize(gpu.work()), "finding percentiles"));
        IN_DEFAULT_FLOAT_MODE(for (int32_t i = 0; i < count; i++)
                                  quantiles_report(&job, first + i, work.results[i]));
        return PXW_OK;
    });
}

pxw_status stretch_levels(const cuda_device &gpu, const levels_job &job, const job_method &method,
                          void *scratch)
{
    const map_job &map = job.map;
    search_work work = search_for(job.percent, map.source.type, scratch);
    work.stage = map.list->operation->scale;
    work.linked = job.linked;
    int most = most_in_runs(map.source, method.at_once);
    return in_parts(map.source, most, [&](int32_t first, int32_t count) {
        map_job part = {view_images(&map.source, first, count),
                        view_images(&map.destination, first, count), map.list};
        TRY(search(gpu, work, part.source, job.channels));
        return map_pixels(gpu, part, work.measured);
    });
}
