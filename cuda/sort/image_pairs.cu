/* Sorts a whole image by any key, in radix passes over global memory. A pixel of one word travels
 * with its key. A wider one stays behind, and is fetched at the end by its index. */
#include "cuda/sort/pairs.cuh"
#include "cuda/sort/pixel_facts.cuh"

namespace
{

struct pixel_keys {
    static constexpr int BATCH = 4;
    sort_views views;
    per_image<uint32_t> keys;

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
        coordinate at[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            at[i] = {int32_t(is_present(i) ? first + i * WARP : first), 0, true};
        wrap_coordinates(views.wrap, at);
        with_format_to_read(views, views.keyed, [&](auto format) {
            pixel_facts<BATCH> facts(views, views.keyed, format, [&](int i) { return at[i]; });
            memcpy(key, facts.key, sizeof key);
        });
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (is_present(i))
                keys.own()[first + i * WARP] = key[i];
    }
};

/* A view of pixels that have a word each. Gray has padding of no kind that a view can declare, and
 * so is written a sample at a time. */
pxw_image one_word_each(const pxw_image &like, per_image<uint32_t> words,
                        const job_scratch &scratch)
{
    pxw_image view = scratch.view(like, PXW_PADDED, words.first);
    for (int c = 0; c < view.channels; c++) {
        view.channel[c].pixel_stride = WORD;
        view.channel[c].row_stride = ptrdiff_t(WORD) * view.width;
    }
    return view;
}

struct gather_job {
    static constexpr int BATCH = 4;
    word_view source, destination;
    per_image<uint32_t> order;
    uint32_t count;
};

template <class Format>
__global__ void __launch_bounds__(ITEM_THREADS)
    gather_pixels(const __grid_constant__ gather_job job)
{
    constexpr int BATCH = gather_job::BATCH;
    uint32_t first = first_item(BATCH);
    [[maybe_unused]] uint32_t origin[BATCH]; /* CUDA 12.2 overlooks the use of these two. */
    [[maybe_unused]] pixel_batch<BATCH> batch;
    auto is_present = [&](int i) { return first + i * WARP < job.count; };
#pragma unroll
    for (int i = 0; i < BATCH; i++)
        origin[i] = is_present(i) ? job.order.own()[first + i * WARP] : 0;
    coordinate from[BATCH], to[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        from[i] = {int32_t(origin[i]), 0, is_present(i)};
        to[i] = {int32_t(first + i * WARP), 0, is_present(i)};
    }
    wrap_coordinates(job.source.width, from);
    wrap_coordinates(job.destination.width, to);
    Format format(job.source.format);
    batch.load(job.source, format, [&](int i) { return from[i]; });
    batch.store(job.destination, format, [&](int i) { return to[i]; });
}

} // namespace

pxw_status sort_image_pairs(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    uint32_t count = uint32_t(view_pixels(&job.source));
    keyed_words sorter(count, padded_size(job.source), scratch);
    if (scratch.is_measuring())
        return PXW_OK;

    sort_views views = views_of(job);
    bool carries_pixels = pixel_words(view_format(&job.source)) == 1;
    if (carries_pixels)
        TRY(copy_pixels(gpu, job.source,
                        one_word_each(job.source, sorter.words_to_fill(), scratch)));
    TRY(sorter.sort(gpu, pixel_keys{views, sorter.keys()}, bits_for(job.key.largest),
                    views.idle_bits));
    if (carries_pixels)
        return copy_pixels(gpu, one_word_each(job.source, sorter.words(), scratch),
                           job.destination);

    /* A gather pays a whole sector for each piece of a pixel, so planes are packed first. */
    gather_job gather = {views.source(), views.destination, sorter.words(), count};
    if (!views.apart || access_for_reading(&job.source).path != ACCESS_PACKED) {
        pxw_image packed = scratch.view(job.source, PXW_PADDED, sorter.spare().first);
        TRY(copy_pixels(gpu, job.source, packed));
        gather.source = words_of(packed);
    }
    auto kernel = pixel_words(gather.source.format) == 2 ? gather_pixels<bounded_format<2>>
                                                         : gather_pixels<bounded_format<4>>;
    return launch(gpu, kernel, shape_for_items(count, gather.BATCH, scratch.images), gather);
}
