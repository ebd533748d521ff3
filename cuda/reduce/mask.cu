/* Draws a selection, after the passes that find its percentiles. Every block works out for itself
 * where the passes before it have led, which costs less than a launch in between. */
#include "cuda/sort/pixel_facts.cuh"

namespace
{

constexpr int MASK_THREADS = BAND_BINS / 4, MASK_BLOCKS_EACH = 2, BATCH = 8, IMAGES_AT_ONCE = 1024;
constexpr int PASS_BINS = QUANTILES_AT_ONCE * BAND_BINS;

struct mask_job {
    word_view source, mask, destination;
    selection_rule rule;
    uint32_t count;
    int passes_done, passes;
    double percent[QUANTILES_AT_ONCE];
    per_image<uint32_t> bins;
};

DEVICE_FUNCTION void advance(quantile_search &search, const uint32_t *bins, int pass,
                             double percent)
{
    __shared__ quantile_search advanced;
    uint4 four = reinterpret_cast<const uint4 *>(bins)[threadIdx.x];
    uint32_t sum = four.x + four.y + four.z + four.w;
    scanned counts = block_scan(sum, add());
    if (pass == 0)
        search_begin(&search, percent, counts.total);
    if (search.empty ? threadIdx.x == 0 : search.rank - counts.before < sum) {
        uint32_t bin = 4 * threadIdx.x;
        for (uint32_t count : {four.x, four.y, four.z})
            if (search.rank - counts.before < count)
                break;
            else
                counts.before += count, bin++;
        search_enter_digit(&search, BAND_DIGIT_BITS, bin, counts.before);
        advanced = search;
    }
    __syncthreads();
    search = advanced;
}

DEVICE_FUNCTION void catch_up(const mask_job &job, quantile_search (&search)[QUANTILES_AT_ONCE])
{
#pragma unroll 1
    for (int pass = 0; pass < job.passes_done; pass++)
#pragma unroll
        for (int q = QUANTILES_AT_ONCE - 1; q >= 0; q--)
            advance(search[q],
                    job.bins.own() + pass * PASS_BINS + search_histogram(search, q) * BAND_BINS,
                    pass, job.percent[q]);
}

/* Calls `work(where)` for each of a thread's batches. */
template <class Work>
DEVICE_FUNCTION void each_batch(const mask_job &job, Work work)
{
    uint32_t first = (blockIdx.x * MASK_THREADS + warp_index() * WARP) * BATCH + lane_index();
#pragma unroll 1
    for (; first < job.count; first += gridDim.x * MASK_THREADS * BATCH) {
        coordinate at[BATCH];
        with_coordinates(job.source, [&](auto locate) {
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                at[i] = locate(first + i * WARP, first + i * WARP < job.count);
        });
        work([&](int i) { return at[i]; });
    }
}

/* Of a mask, its verdicts. */
template <class Where>
DEVICE_FUNCTION void read_keys(const word_view &view, const key_rule &rule, bool is_mask,
                               Where where, uint32_t (&key)[BATCH])
{
    with_format_to_read(view, is_mask, !is_mask, rule, [&](auto format) INLINED {
        pixel_facts<BATCH> facts(view, is_mask, rule, format, where);
        memcpy(key, facts.key, sizeof key);
    });
}

#define MASK_KERNEL __global__ __launch_bounds__(MASK_THREADS, MASK_BLOCKS_EACH)

MASK_KERNEL void count_keys(const __grid_constant__ mask_job job)
{
    __shared__ uint32_t bins[PASS_BINS];
    for (int i = threadIdx.x; i < PASS_BINS; i += MASK_THREADS)
        bins[i] = 0;
    quantile_search search[QUANTILES_AT_ONCE] = {};
    catch_up(job, search);
    __syncthreads();
    each_batch(job, [&](auto where) INLINED {
        uint32_t key[BATCH];
        read_keys(job.source, job.rule.band[0].key, false, where, key);
#pragma unroll
        for (int q = 0; q < QUANTILES_AT_ONCE; q++)
#pragma unroll
            for (int i = 0; i < BATCH && search_histogram(search, q) == q; i++) {
                uint32_t bin = band_bin(search[q].found, job.passes - 1 - job.passes_done, key[i]);
                if (where(i).present && bin < BAND_BINS)
                    atomicAdd(bins + q * BAND_BINS + bin, 1);
            }
    });
    __syncthreads();
    for (int i = threadIdx.x; i < PASS_BINS; i += MASK_THREADS)
        if (bins[i] > 0)
            atomicAdd(job.bins.own() + job.passes_done * PASS_BINS + i, bins[i]);
}

MASK_KERNEL void draw(const __grid_constant__ mask_job job)
{
    quantile_search search[QUANTILES_AT_ONCE] = {};
    catch_up(job, search);
    each_batch(job, [&](auto where) INLINED {
        uint32_t selected = UINT32_MAX, key[BATCH]; /* A bit for each. */
#pragma unroll 1
        for (int band = job.mask.format.channels > 0 ? -1 : 0; band < job.rule.bands; band++) {
            const key_band &own = job.rule.band[max(band, 0)];
            key_bounds bounds = band < 0                       ? key_bounds{1, 1}
                                : band == 0 && job.passes_done ? bounds_found(search)
                                                               : own.bounds;
            read_keys(band < 0 ? job.mask : job.source, own.key, band < 0, where, key);
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                selected &= key_is_within(key[i], bounds) ? UINT32_MAX : ~(1U << i);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            key[i] = (selected >> i & 1) != job.rule.invert ? UINT8_MAX : 0;
        store_words(job.destination, gray8(), 0, where, key);
    });
}

pxw_status draw_part(const cuda_device &gpu, const backend_job &job, job_scratch &scratch)
{
    int passes = job.selection.by_percentiles ? band_passes(&job.selection.band[0].key) : 0;
    per_image<uint32_t> bins = scratch.take<uint32_t>(passes * PASS_BINS);
    if (scratch.is_measuring())
        return PXW_OK;

    mask_job work = {words_of(job.source),
                     words_of(job.mask),
                     words_of(job.destination),
                     job.selection,
                     uint32_t(view_pixels(&job.source)),
                     0,
                     passes,
                     {job.percent[0], job.percent[1]},
                     bins};
    /* Its coordinates serve all three. */
    work.source.width |= work.mask.width | work.destination.width;
    launch_shape shape = {
        dim3(std::min(divide_up<uint32_t>(work.count, MASK_THREADS * BATCH),
                      divide_up<uint32_t>(MASK_BLOCKS_EACH * gpu.multiprocessors, scratch.images)),
             1, scratch.images),
        MASK_THREADS};
    if (passes > 0)
        TRY(scratch.clear(gpu, bins, passes * PASS_BINS));
    for (; work.passes_done < passes; work.passes_done++)
        TRY(launch(gpu, count_keys, shape, work));
    return launch(gpu, draw, shape, work);
}

} // namespace

void prepare_mask(const cuda_device &gpu, const backend_job &job, job_method &method)
{
    method.at_once = std::min(view_count(&job.source), IMAGES_AT_ONCE);
    method.scratch = measure_scratch(draw_part, gpu, job) * method.at_once;
    method.launches =
        job.selection.by_percentiles ? 2 + band_passes(&job.selection.band[0].key) : 1;
    method.cost = 0.15 * (method.launches + job.selection.bands);
}

pxw_status draw_mask(const cuda_device &gpu, const backend_job &job, const job_method &method,
                     void *scratch)
{
    return in_parts(job, method.at_once, [&](const backend_job &part) {
        job_scratch parts = {{static_cast<char *>(scratch), 0},
                             measure_scratch(draw_part, gpu, job),
                             unsigned(part.source.count)};
        return draw_part(gpu, part, parts);
    });
}
