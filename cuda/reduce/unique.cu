/* `unique`: sorts the pixels by their samples, a word at a time from the last, keeps the first of
 * each run of equal ones, and sorts those few by key. A pixel of one word travels itself, and a
 * wider one as its index. Where there are few possible pixels, a bit for each takes the place of
 * that first sort. */
#include "cuda/jobs.cuh"
#include "cuda/sort/pairs.cuh"
#include "cuda/sort/words.cuh"

namespace
{

constexpr int BY_KEY = -1, SHARES_EACH = 64, BATCH = 4;
using some_pixels = pixel_batch<BATCH>;

struct listed_pixels {
    word_view source;
    key_rule rule;
    const uint32_t *items; /* Null before the first round. */

    DEVICE_FUNCTION bool items_are_pixels() const
    {
        return pixel_words(source.format) == 1;
    }

    /* A warp apart in the list. Any that would lie outside it are its nearest. */
    DEVICE_FUNCTION some_pixels from(int64_t first, uint32_t count) const
    {
        some_pixels some;
        uint32_t item[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            uint32_t index = min(uint32_t(max(first + i * WARP, int64_t(0))), count - 1);
            some.word[0][i] = item[i] = items ? items[index] : index;
        }
        if (!items || !items_are_pixels())
            with_coordinates(source, [&](auto locate) {
                with_format(source.format, [&](auto format) {
                    some.load(source, format, [&](int i) { return locate(item[i], true); });
                });
            });
        return some;
    }

    DEVICE_FUNCTION uint32_t rank_of(const some_pixels &some, int i, int word_index) const
    {
        return word_rank(some.word_at(i, word_index), source.format, word_index);
    }

    DEVICE_FUNCTION bool is_dropped(const some_pixels &some, int i) const
    {
        pixel_format format = source.format;
        if (!type_is_float(format.type))
            return false;
        bool dropped = key_is_nan(pixel_key(some.at(i, format), &rule), &rule);
#pragma unroll
        for (int c = 0; c < 4; c++)
            dropped |=
                c < format.channels && isnan(sample_widen(some.sample(i, format, c), format.type));
        return dropped;
    }
};

struct round_keys {
    static constexpr int BATCH = ::BATCH;
    listed_pixels pixels;
    int word_index;
    uint32_t *keys, *first_words; /* The latter is null unless pixels start to travel here. */

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
        uint32_t end = first + 1;
#pragma unroll
        for (int i = 1; i < BATCH; i++)
            end += is_present(i) * WARP;
        some_pixels some = pixels.from(first, end);
#pragma unroll
        for (int i = 0; i < BATCH && is_present(i); i++) {
            keys[first + i * WARP] = key[i] =
                word_index == BY_KEY ? pixel_key(some.at(i, pixels.source.format), &pixels.rule)
                                     : pixels.rank_of(some, i, word_index);
            if (first_words)
                first_words[first + i * WARP] = some.word[0][i];
        }
    }
};

/* For a pixel of integers in three bytes or fewer, word_rank() is its own reverse. */
DEVICE_FUNCTION uint32_t word_of_rank(uint32_t rank, pixel_format format)
{
    return word_rank(rank, format, 0);
}

/* Each warp has a share of the list. */
struct keep_job {
    listed_pixels pixels;
    uint32_t count, share;
    uint32_t *kept_bits, *kept_items, *kept_count;
    unique_counts *of_share, *results;
    word_view destination;
};

__global__ void __launch_bounds__(ITEM_THREADS) mark_kept(const __grid_constant__ keep_job job)
{
    const listed_pixels &pixels = job.pixels;
    uint32_t warp = first_item() / WARP, end = min((warp + 1) * job.share, job.count);
    unique_counts counts = {};
    for (uint32_t first = warp * job.share + lane_index(); first - lane_index() < end;
         first += BATCH * WARP) {
        some_pixels here = pixels.from(first, end), before = pixels.from(int64_t(first) - 1, end);
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            uint32_t index = first + i * WARP;
            bool dropped = index < end && pixels.is_dropped(here, i), differs = index == 0;
            here.each_word(pixels.source.format, [&](uint32_t word, int its, int word_index) {
                if (its == i && word != before.word[word_index][i])
                    differs |= pixels.rank_of(here, i, word_index) !=
                               pixels.rank_of(before, i, word_index);
            });
            uint32_t kept = __ballot_sync(ALL_LANES, index < end && differs && !dropped);
            counts.kept += __popc(kept);
            counts.dropped += __popc(__ballot_sync(ALL_LANES, dropped));
            if (lane_index() == 0 && index < end)
                job.kept_bits[index / WARP] = kept;
        }
    }
    if (lane_index() == 0)
        job.of_share[warp] = counts;
}

/* Most pixels find their bit set, which is cheaper to see than to do. */
__global__ void __launch_bounds__(ITEM_THREADS) mark_present(const __grid_constant__ keep_job job)
{
    some_pixels some = job.pixels.from(first_item(BATCH), job.count);
    uint32_t rank[BATCH], seen[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        rank[i] = job.pixels.rank_of(some, i, 0);
        seen[i] = job.kept_bits[rank[i] / WARP];
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        if (uint32_t bit = 1U << rank[i] % WARP; !(seen[i] & bit))
            atomicOr(job.kept_bits + rank[i] / WARP, bit);
}

__global__ void __launch_bounds__(ITEM_THREADS) count_present(const __grid_constant__ keep_job job)
{
    uint32_t warp = first_item() / WARP, end = min((warp + 1) * job.share, job.count), kept = 0;
    for (uint32_t word = warp * job.share / WARP + lane_index(); word < end / WARP; word += WARP)
        kept += __popc(job.kept_bits[word]);
    kept = warp_reduce(kept, add());
    if (lane_index() == 0)
        job.of_share[warp] = {int32_t(kept), 0};
}

__global__ void __launch_bounds__(ITEM_THREADS) list_kept(const __grid_constant__ keep_job job)
{
    uint32_t warp = first_item() / WARP, end = min((warp + 1) * job.share, job.count), kept = 0,
             dropped = 0;
    uint32_t block_warp = warp - warp_index();
    for (uint32_t earlier = threadIdx.x; earlier < block_warp; earlier += ITEM_THREADS) {
        kept += job.of_share[earlier].kept;
        dropped += job.of_share[earlier].dropped;
    }
    kept = block_scan(kept, add()).total;
    dropped = block_scan(dropped, add()).total;
    for (uint32_t earlier = block_warp; earlier < warp; earlier++) {
        kept += job.of_share[earlier].kept;
        dropped += job.of_share[earlier].dropped;
    }
#pragma unroll 4
    for (uint32_t index = warp * job.share + lane_index(); index - lane_index() < end;
         index += WARP) {
        uint32_t bits = job.kept_bits[index / WARP];
        if (bits >> lane_index() & 1)
            job.kept_items[kept + __popc(bits & ((1U << lane_index()) - 1))] =
                job.pixels.items ? job.pixels.items[index]
                                 : word_of_rank(index, job.pixels.source.format);
        kept += __popc(bits);
    }
    if (first_item() == gridDim.x * ITEM_THREADS - 1) {
        *job.kept_count = kept;
        *job.results = {int32_t(kept), int32_t(dropped) + job.of_share[warp].dropped};
    }
}

__global__ void __launch_bounds__(ITEM_THREADS) write_kept(const __grid_constant__ keep_job job)
{
    uint32_t count = *job.kept_count;
    for (uint32_t x = first_item(BATCH); x < count; x += gridDim.x * ITEM_THREADS * BATCH)
        job.pixels.from(x, count).store(job.destination, job.destination.format, [=](int i) {
            return coordinate{int32_t(x + i * WARP), 0, x + i * WARP < count};
        });
}

} // namespace

pxw_status find_unique(const cuda_device &gpu, const unique_job &job, job_scratch &scratch)
{
    pixel_format format = view_format(&job.source);
    uint32_t pixels = uint32_t(view_pixels(&job.source));
    uint32_t possible = pixel_size(format) < WORD ? 1U << 8 * pixel_size(format) : UINT32_MAX;
    bool by_bits =
        possible < UINT32_MAX && !type_is_float(format.type) && possible / WARP <= pixels;
    uint32_t count = by_bits ? possible : pixels;
    uint32_t share =
        round_up<uint32_t>(divide_up<uint32_t>(count, SHARES_EACH * gpu.multiprocessors), WARP);
    launch_shape shares = shape_for_items(size_t(divide_up(count, share)) * WARP);
    keyed_words sorter(pixels, 0, scratch);
    keep_job keep = {{},
                     count,
                     share,
                     scratch.take<uint32_t>(divide_up<uint32_t>(count, WARP)).first,
                     nullptr,
                     scratch.take<uint32_t>(1).first,
                     scratch.take<unique_counts>(shares.blocks.x * ITEM_THREADS / WARP).first,
                     static_cast<unique_counts *>(gpu.results)};
    if (scratch.is_measuring())
        return PXW_OK;

    auto listed = [&] {
        return listed_pixels{words_of(job.source), job.key, sorter.words().first};
    };
    for (int word_index = pixel_words(format) - 1; word_index >= 0 && !by_bits; word_index--) {
        round_keys maker = {listed(), word_index, sorter.keys().first};
        maker.first_words = pixel_words(format) == 1 ? sorter.words_to_fill().first : nullptr;
        TRY(sorter.sort(gpu, maker, 8 * std::min(WORD, pixel_size(format) - word_index * WORD)));
    }
    keep.pixels = listed();
    keep.kept_items = sorter.replace_words().first;
    if (by_bits) {
        keep_job marking = keep;
        marking.count = pixels;
        TRY(scratch.clear(gpu, {keep.kept_bits}, count / WARP));
        TRY(launch(gpu, mark_present, shape_for_items(pixels, BATCH), marking));
    }
    TRY(launch(gpu, by_bits ? count_present : mark_kept, shares, keep));
    TRY(launch(gpu, list_kept, shares, keep));
    sorter.count_on_gpu({keep.kept_count});
    TRY(sorter.sort(gpu, round_keys{listed(), BY_KEY, sorter.keys().first},
                    bits_for(job.key.largest)));
    keep.pixels = listed();
    keep.destination = words_of(job.destination);
    TRY(launch(gpu, write_kept, shares, keep));
    TRY(gpu.check(cudaStreamSynchronize(gpu.work()), "finding unique pixels"));
    *job.counts = *keep.results;
    return PXW_OK;
}
