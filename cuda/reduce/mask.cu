/* Draws a selection, after the passes that find its percentiles. Every block works out for itself
 * where the passes before it have led, which costs less than a launch in between. */
#include "cuda/sort/chunk_words.cuh"
#include "cuda/sort/pixel_facts.cuh"

namespace
{

constexpr int MASK_THREADS = KEY_BINS / 4, MASK_BLOCKS_EACH = 2, IMAGES_AT_ONCE = 1024;
constexpr int PASS_BINS = QUANTILES_AT_ONCE * KEY_BINS;

struct mask_work {
    word_view source, mask, destination;
    selection_rule rule;
    uint32_t count, in_chunks; /* The latter are its first pixels, which load_chunks() can take. */
    int passes_done, passes;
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
        search_enter_digit(&search, KEY_DIGIT_BITS, bin, counts.before);
        advanced = search;
    }
    __syncthreads();
    search = advanced;
}

DEVICE_FUNCTION void catch_up(const mask_work &job, quantile_search (&search)[QUANTILES_AT_ONCE])
{
#pragma unroll 1
    for (int pass = 0; pass < job.passes_done; pass++)
#pragma unroll
        for (int q = QUANTILES_AT_ONCE - 1; q >= 0; q--)
            advance(search[q],
                    job.bins.own() + pass * PASS_BINS + search_histogram(search, q) * KEY_BINS,
                    pass, job.rule.percent[q]);
}

/* A thread's pixels, a warp apart. */
template <int Count>
struct share {
    static constexpr int COUNT = Count;
    const mask_work &job;
    uint32_t first;

    DEVICE_FUNCTION bool has(int i) const
    {
        return first + i * WARP < job.count;
    }

    /* Calls `work(where)`. */
    template <class Work>
    DEVICE_FUNCTION void locate(Work work) const
    {
        with_coordinates(job.source, [&](auto at) {
            work([&](int i) { return at(int32_t(first) + i * WARP, has(i)); });
        });
    }

    template <class Format>
    DEVICE_FUNCTION pixel_batch<Count> load(const word_view &view, Format format) const
    {
        pixel_batch<Count> pixels;
        locate([&](auto where) { pixels.load(view, format, where); });
        return pixels;
    }

    /* These two have a bit for each. */
    DEVICE_FUNCTION uint32_t admitted() const
    {
        pixel_format format = job.mask.format;
        if (format.channels == 0)
            return UINT32_MAX;
        pixel_facts<Count> facts(load(job.mask, format), format, true, {});
        uint32_t bits = 0;
#pragma unroll
        for (int i = 0; i < Count; i++)
            bits |= facts.key[i] << i;
        return bits;
    }

    DEVICE_FUNCTION void store(uint32_t selected) const
    {
        uint32_t byte[Count];
#pragma unroll
        for (int i = 0; i < Count; i++)
            byte[i] = -(selected >> i & 1);
        locate([&](auto where) { store_words(job.destination, gray8(), 0, where, byte); });
    }
};

/* The same for neighbours in RGB u8, which take a third of the instructions. */
struct chunk_share {
    static constexpr int COUNT = CHUNK;
    const mask_work &job;
    int32_t first;

    DEVICE_FUNCTION bool has(int) const
    {
        return true;
    }

    DEVICE_FUNCTION pixel_batch<CHUNK> load(const word_view &view, rgb8) const
    {
        pixel_batch<CHUNK> pixels;
        load_chunks(view, {first, 0, true}, pixels.word[0]);
        return pixels;
    }

    DEVICE_FUNCTION uint32_t admitted() const
    {
        return UINT32_MAX;
    }

    DEVICE_FUNCTION void store(uint32_t selected) const
    {
        auto bytes = [&](int bit) {
            return ((selected >> bit & 15) * 0x204081 & 0x01010101) * 255;
        };
        *pieces<uint4, 1>::at(job.destination, gray8(), 0,
                              {first, 0, true}) = {bytes(0), bytes(4), bytes(8), bytes(12)};
    }
};

template <class Format, int Count, class Work>
DEVICE_FUNCTION void each_share(const mask_work &job, Work work)
{
    uint32_t thread = blockIdx.x * MASK_THREADS + threadIdx.x, threads = gridDim.x * MASK_THREADS;
    /* Each pass begins where the one before has left the cache, and so does a sort that follows. */
    [[maybe_unused]] bool backward = (job.passes - job.passes_done) % 2 == 0;
    if constexpr (std::is_same_v<Format, rgb8>)
#pragma unroll 1
        for (uint32_t first = thread * CHUNK; first < job.in_chunks; first += threads * CHUNK)
            work(chunk_share{job, int32_t(backward ? job.in_chunks - CHUNK - first : first)});
#pragma unroll 1
    for (uint32_t first = job.in_chunks + (thread - lane_index()) * Count + lane_index();
         first < job.count; first += threads * Count)
        work(share<Count>{job, first});
}

#define MASK_KERNEL __global__ __launch_bounds__(MASK_THREADS, MASK_BLOCKS_EACH)

template <class Format>
MASK_KERNEL void count_keys(const __grid_constant__ mask_work job)
{
    __shared__ uint32_t bins[PASS_BINS];
    for (int i = threadIdx.x; i < PASS_BINS; i += MASK_THREADS)
        bins[i] = 0;
    quantile_search search[QUANTILES_AT_ONCE] = {};
    catch_up(job, search);
    __syncthreads();
    Format format(job.source.format);
    constexpr int COUNT = Format::MOST_WORDS < 4 ? 8 : 4;
    each_share<Format, COUNT>(job, [&](auto own) INLINED {
        pixel_facts<own.COUNT> facts(own.load(job.source, format), format, false,
                                     key_rule_make(PXW_KEY_LUMINANCE, format, {}));
#pragma unroll
        for (int i = 0; i < own.COUNT; i++) {
            int after = job.passes - 1 - job.passes_done;
            /* Until the searches part, only the first histogram is used. */
            uint32_t first = key_search_bin(search[0].found, after, facts.key[i]);
            uint32_t second = key_search_bin(search[1].found, after, facts.key[i]);
            if (own.has(i) && min(first, second) < KEY_BINS)
                atomicAdd(bins + (first < KEY_BINS ? first : KEY_BINS + second), 1);
        }
    });
    __syncthreads();
    for (int i = threadIdx.x; i < PASS_BINS; i += MASK_THREADS)
        if (bins[i] > 0)
            atomicAdd(job.bins.own() + job.passes_done * PASS_BINS + i, bins[i]);
}

/* A bit for each. */
template <class Format, int Count>
DEVICE_FUNCTION uint32_t passing_test(const pixel_batch<Count> &pixels, Format format,
                                      const key_rule &key, key_bounds bounds)
{
    uint32_t within = 0;
    each_key(pixels, format, key,
             [&](int i, uint32_t made) { within |= key_is_within(made, bounds) ? 1 << i : 0; });
    return within;
}

template <class Format>
MASK_KERNEL void draw(const __grid_constant__ mask_work job)
{
    quantile_search search[QUANTILES_AT_ONCE] = {};
    catch_up(job, search);
    key_bounds found = bounds_found(search);
    Format format(job.source.format);
    each_share<Format, 4>(job, [&](auto own) INLINED {
        uint32_t selected = own.admitted();
        pixel_batch<own.COUNT> pixels = own.load(job.source, format);
        if (job.passes > 0)
            selected &=
                passing_test(pixels, format, key_rule_make(PXW_KEY_LUMINANCE, format, {}), found);
#pragma unroll 1
        for (int test = job.passes > 0; test < job.rule.tests; test++)
            selected &=
                passing_test(pixels, format, job.rule.test[test].key, job.rule.test[test].bounds);
        own.store(selected ^ -uint32_t(job.rule.invert));
    });
}

pxw_status draw_part(const cuda_device &gpu, const mask_job &job, job_scratch &scratch)
{
    int passes = job.selection.by_percentiles ? key_search_passes(&job.selection.test[0].key) : 0;
    per_image<uint32_t> bins = scratch.take<uint32_t>(passes * PASS_BINS);
    if (scratch.is_measuring())
        return PXW_OK;

    mask_work work = {words_of(job.source),
                      words_of(job.mask),
                      words_of(job.destination),
                      job.selection,
                      uint32_t(view_pixels(&job.source)),
                      0,
                      0,
                      passes,
                      bins};
    /* Its coordinates serve all three. */
    work.source.width |= work.mask.width | work.destination.width;
    if (pixel_size(work.source.format) == 3 && work.source.width == 0 &&
        lies_in_chunks(work.source) && work.destination.step == 1 &&
        work.mask.format.channels == 0 &&
        (uintptr_t(work.destination.channel[0].data) | work.destination.image_stride) % CHUNK == 0)
        work.in_chunks = work.count / CHUNK * CHUNK;
    launch_shape shape = {
        dim3(std::min(divide_up<uint32_t>(work.count, MASK_THREADS * CHUNK),
                      divide_up<uint32_t>(MASK_BLOCKS_EACH * gpu.multiprocessors, scratch.images)),
             1, scratch.images),
        MASK_THREADS};
    auto counting =
        kernel_for(work.source.format, [](auto format) { return count_keys<decltype(format)>; });
    auto drawing =
        kernel_for(work.source.format, [](auto format) { return draw<decltype(format)>; });
    if (passes > 0)
        TRY(scratch.clear(gpu, bins, passes * PASS_BINS));
    for (; work.passes_done < passes; work.passes_done++)
        TRY(launch(gpu, counting, shape, work));
    return launch(gpu, drawing, shape, work);
}

} // namespace

void prepare_mask(const cuda_device &gpu, const mask_job &job, job_method &method)
{
    method.at_once = std::min(view_count(&job.source), IMAGES_AT_ONCE);
    method.scratch = measure_scratch(draw_part, gpu, job) * method.at_once;
    method.launches =
        job.selection.by_percentiles ? 2 + key_search_passes(&job.selection.test[0].key) : 1;
    method.cost = 0.15 * (method.launches + job.selection.tests);
}

pxw_status draw_mask(const cuda_device &gpu, const mask_job &job, const job_method &method,
                     void *scratch)
{
    return in_parts(job.source, method.at_once, [&](int32_t first, int32_t count) {
        mask_job part = job;
        for (pxw_image *view : {&part.source, &part.destination, &part.mask})
            *view = view_images(view, first, count);
        job_scratch parts = {{static_cast<char *>(scratch), 0},
                             measure_scratch(draw_part, gpu, job),
                             unsigned(count)};
        return draw_part(gpu, part, parts);
    });
}
