/* `unique`: sorts indices by each channel from the last and then by key, and keeps the first of
 * each run of equal pixels. */
#include "cuda/pairs.cuh"
#include "cuda/tally.cuh"
#include "cuda/words.cuh"

namespace
{

constexpr int BY_KEY = -1;

struct ranked_pixels {
    word_view source;
    key_rule rule;
    const uint32_t *order; /* Null before the first round. */

    DEVICE_FUNCTION place place_of(uint32_t rank) const
    {
        return place_in_order(source, order ? order[rank] : rank, true);
    }

    /* In the order of the samples' values, with -0 as +0 and NaN last. */
    DEVICE_FUNCTION uint32_t sample_key(pixel p, int channel) const
    {
        bool alpha = format_has_alpha(source.format) && channel == source.format.channels - 1;
        uint32_t bits = alpha ? p.alpha : channel == 0 ? p.red : channel == 1 ? p.green : p.blue;
        pxw_type type = source.format.type;
        return type_is_float(type) ? float_key(sample_widen(bits, type), {}) : bits;
    }

    DEVICE_FUNCTION bool is_dropped(pixel p) const
    {
        bool dropped = key_is_nan(pixel_key(p, &rule), &rule);
        for (int c = 0; c < source.format.channels; c++)
            dropped |= sample_key(p, c) == UINT32_MAX;
        return dropped;
    }

    DEVICE_FUNCTION bool differ(pixel a, pixel b) const
    {
        bool different = false;
        for (int c = 0; c < source.format.channels; c++)
            different |= sample_key(a, c) != sample_key(b, c);
        return different;
    }
};

struct round_keys {
    static constexpr int BATCH = 1;
    ranked_pixels pixels;
    int channel;
    uint32_t *keys;

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t rank, Present, uint32_t (&key)[BATCH]) const
    {
        pixel p = pixel_at(pixels.source, pixels.place_of(rank));
        keys[rank] = key[0] =
            channel == BY_KEY ? pixel_key(p, &pixels.rule) : pixels.sample_key(p, channel);
    }
};

struct keep_job {
    ranked_pixels pixels;
    word_view destination;
    uint32_t count;
    uint32_t *kept_bits;
    tally *kept;
    uint32_t *dropped;
};

__global__ void __launch_bounds__(ITEM_THREADS) mark_kept(const __grid_constant__ keep_job job)
{
    const ranked_pixels &pixels = job.pixels;
    uint32_t rank = first_item();
    bool dropped = false, kept = false;
    if (rank < job.count) {
        pixel here = pixel_at(pixels.source, pixels.place_of(rank));
        dropped = pixels.is_dropped(here);
        kept =
            !dropped &&
            (rank == 0 || pixels.differ(here, pixel_at(pixels.source, pixels.place_of(rank - 1))));
    }
    uint32_t kept_bits = __ballot_sync(ALL_LANES, kept);
    uint32_t dropped_bits = __ballot_sync(ALL_LANES, dropped);
    if (lane_index() > 0 || rank >= job.count)
        return;
    job.kept_bits[rank / WARP] = kept_bits;
    job.kept[rank / WARP] = {uint32_t(__popc(kept_bits)), 0};
    if (dropped_bits)
        atomicAdd(job.dropped, __popc(dropped_bits));
}

__global__ void __launch_bounds__(ITEM_THREADS) write_kept(const __grid_constant__ keep_job job)
{
    uint32_t rank = first_item();
    if (rank >= job.count || !(job.kept_bits[rank / WARP] >> lane_index() & 1))
        return;
    uint32_t x =
        job.kept[rank / WARP].count + __popc(bits_through(job.kept_bits[rank / WARP], rank)) - 1;
    pixel_format format = job.pixels.source.format;
    pixel_batch<1> one;
    one.load(job.pixels.source, format, [&](int) { return job.pixels.place_of(rank); });
    one.store(job.destination, format, [&](int) { return place{int32_t(x), 0, true}; });
}

pxw_status sort_indices(const card &gpu, const unique_job &job, keyed_words &sorter)
{
    int sample_bits = type_is_float(job.source.type) ? 32 : 8 * type_size(job.source.type);
    for (int channel = job.source.channels - 1; channel >= BY_KEY; channel--) {
        ranked_pixels pixels = {words_of(job.source), job.key, sorter.words()};
        TRY(sorter.sort(gpu, round_keys{pixels, channel, sorter.keys()},
                        channel == BY_KEY ? bits_for(job.key.largest) : sample_bits));
    }
    return PXW_OK;
}

pxw_status fetch(const card &gpu, int32_t *number, const uint32_t *word)
{
    return gpu.check(cudaMemcpyAsync(number, word, WORD, cudaMemcpyDeviceToHost, gpu.work()),
                     "counting unique pixels");
}

/* Stops once the scratch is laid out, if that has no memory behind it. */
pxw_status unique_in(const card &gpu, const unique_job &job, arena *scratch, unique_counts *counts)
{
    uint32_t count = uint32_t(view_pixels(&job.source));
    keyed_words sorter(count, 0, scratch);
    tallies kept(count, scratch);
    uint32_t *kept_bits = take<uint32_t>(scratch, kept.words),
             *dropped = take<uint32_t>(scratch, 1);
    if (!scratch->memory)
        return PXW_OK;

    TRY(sort_indices(gpu, job, sorter));
    keep_job keep = {{words_of(job.source), job.key, sorter.words()},
                     words_of(job.destination),
                     count,
                     kept_bits,
                     kept.word,
                     dropped};
    TRY(gpu.check(cudaMemsetAsync(dropped, 0, WORD, gpu.work()), "clearing"));
    TRY(launch(gpu, mark_kept, shape_for_items(count), keep));
    TRY(kept.scan(gpu));
    TRY(launch(gpu, write_kept, shape_for_items(count), keep));
    TRY(fetch(gpu, &counts->kept, &kept.word[kept.words].count));
    TRY(fetch(gpu, &counts->dropped, dropped));
    return gpu.check(cudaStreamSynchronize(gpu.work()), "finding unique pixels");
}

} // namespace

size_t unique_scratch_on(const card &gpu, const unique_job *job)
{
    arena measured = {};
    (void)unique_in(gpu, *job, &measured, nullptr);
    return measured.used;
}

pxw_status unique_on(const card &gpu, const unique_job *job, void *scratch, unique_counts *counts)
{
    arena parts = {static_cast<char *>(scratch), 0};
    return unique_in(gpu, *job, &parts, counts);
}
