/* Blends two images. */
#include "cuda/jobs.cuh"
#include "cuda/sort/chunk_words.cuh"
#include "cuda/sort/radix.cuh"

namespace
{

constexpr int MIX_BATCH = 4;

struct mix_work {
    word_view first, second, destination;
    mix_weights weights;
    uint32_t count, wrap; /* The latter is the width, unless the rows of all three run on. */
};

template <int Count, class Format>
DEVICE_FUNCTION pixel_batch<Count> blend(const pixel_batch<Count> &first,
                                         const pixel_batch<Count> &second, Format format,
                                         mix_weights weights)
{
    pixel_batch<Count> mixed;
#pragma unroll
    for (int c = 0; c < Format::MOST_CHANNELS; c++)
#pragma unroll
        for (int i = 0; i < Count; i++)
            if (c < format.channels)
                mixed.put_sample(i, format, c,
                                 mixed_sample(first.sample(i, format, c),
                                              second.sample(i, format, c), weights, format.type));
    return mixed;
}

template <class Format>
__global__ void __launch_bounds__(ITEM_THREADS) mix_batches(const __grid_constant__ mix_work job)
{
    coordinate at[MIX_BATCH];
#pragma unroll
    for (int i = 0; i < MIX_BATCH; i++) {
        size_t index = first_item(MIX_BATCH) + i * WARP;
        at[i] = coordinate_of(job.wrap, uint32_t(index), index < job.count);
    }
    auto where = [&](int i) { return at[i]; };
    Format format(job.destination.format);
    pixel_batch<MIX_BATCH> first, second;
    first.load(job.first, format, where);
    second.load(job.second, format, where);
    blend(first, second, format, job.weights).store(job.destination, format, where);
}

/* For RGB u8 that lies in chunks. */
__global__ void __launch_bounds__(ITEM_THREADS) mix_chunks(const __grid_constant__ mix_work job)
{
    size_t index = first_item() * CHUNK;
    if (index >= job.count)
        return;
    coordinate at = {int32_t(index), 0, true};
    pixel_batch<CHUNK> first, second;
    load_chunks(job.first, at, first.word[0]);
    load_chunks(job.second, at, second.word[0]);
    store_chunks(job.destination, at, blend(first, second, rgb8(), job.weights).word[0]);
}

} // namespace

pxw_status mix_pixels(const cuda_device &gpu, const mix_job &job)
{
    return in_parts(job.destination, MOST_IMAGES_A_LAUNCH, [&](int32_t first, int32_t count) {
        auto part = [&](const pxw_image &all) { return words_of(view_images(&all, first, count)); };
        mix_work work = {part(job.first), part(job.second), part(job.destination), job.weights,
                         uint32_t(view_pixels(&job.destination))};
        work.wrap = work.first.width | work.second.width | work.destination.width;
        if (pixel_size(work.destination.format) == 3 && work.wrap == 0 && work.count % CHUNK == 0 &&
            lies_in_chunks(work.first) && lies_in_chunks(work.second) &&
            lies_in_chunks(work.destination))
            return launch(gpu, mix_chunks, shape_for_items(work.count, CHUNK, count), work);
        auto kernel = kernel_for(work.destination.format,
                                 [](auto format) { return mix_batches<decltype(format)>; });
        return launch(gpu, kernel, shape_for_items(work.count, MIX_BATCH, count), work);
    });
}
