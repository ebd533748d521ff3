/* Sorts a whole image by any key, in radix passes over global memory. A pixel of one word travels
 * with its key. A wider one stays behind, and is fetched at the end by its index. */
#include "cuda/sort/pairs.cuh"
#include "cuda/sort/piece_move.cuh"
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
    static constexpr uint32_t EACH = 4 * MOVE_THREADS; /* The pixels of a block. */
    piece_move move;
    per_image<uint32_t> order;
    uint32_t count;
};

template <class Unit>
__global__ void __launch_bounds__(MOVE_THREADS)
    gather_pixels(const __grid_constant__ gather_job job)
{
    await_last_kernel();
    uint32_t first = blockIdx.x * job.EACH;
    gather_pieces<Unit>(job.move, first, min(job.EACH, job.count - first),
                        [&](uint32_t pixel) { return __ldcs(job.order.own() + pixel); });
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
    pxw_image packed = job.source;
    if (!views.apart || access_for_reading(&job.source).path != ACCESS_PACKED) {
        packed = scratch.view(job.source, PXW_PADDED, sorter.spare().first);
        TRY(copy_pixels(gpu, job.source, packed));
    }
    gather_job gather = {pieces_between(packed, job.destination), sorter.words(), count};
    auto kernel =
        kernel_for_unit(gather.move.unit, [](auto unit) { return gather_pixels<decltype(unit)>; });
    return launch(
        gpu, kernel,
        {dim3(divide_up(count, gather.EACH), 1, scratch.images), MOVE_THREADS, 0, gpu.starts_early},
        gather);
}
