/* Jobs on the places of pixels: numbering them, and moving them through the table of a curve.
 *
 * To straighten, a warp takes a patch of the image. Whichever way the lines cross it, each has
 * several pixels there, whose stores share a sector. Loads get that from the cache, so to put back
 * it takes a piece of a row. */
#include "cuda/jobs.cuh"
#include "cuda/sort/radix.cuh"
#include "cuda/sort/words.cuh"

namespace
{

struct numbering_job {
    static constexpr int BATCH = 8;
    uint32_t *indices;
    size_t all;
    uint32_t pixels; /* In an image. */
};

__global__ void __launch_bounds__(ITEM_THREADS)
    number_all(const __grid_constant__ numbering_job job)
{
    size_t at = first_item(numbering_job::BATCH);
    uint32_t first = uint32_t(at % job.pixels);
#pragma unroll
    for (int i = 0; i < numbering_job::BATCH; i++)
        if (at + i * WARP < job.all)
            job.indices[at + i * WARP] = (first + i * WARP) % job.pixels;
}

struct moving_job {
    word_view image, row;
    const uint32_t *places;
    uint32_t *gaps;
    int32_t width, height;
    uint32_t tiles_across;
};

constexpr int MOVE_BATCH = 8, MOVE_WARPS = 4;

template <bool Back>
constexpr int PATCH_WIDTH = Back ? WARP : 8;
template <bool Back>
constexpr int PATCH_HEIGHT = WARP / PATCH_WIDTH<Back>;

/* A block's warps are side by side, and each has a batch of patches one below the other. */
template <class Format, bool Back>
__global__ void __launch_bounds__(MOVE_WARPS *WARP)
    move_patches(const __grid_constant__ moving_job job)
{
    int32_t x = (blockIdx.x % job.tiles_across * MOVE_WARPS + warp_index()) * PATCH_WIDTH<Back> +
                lane_index() % PATCH_WIDTH<Back>;
    int32_t y = blockIdx.x / job.tiles_across * MOVE_BATCH * PATCH_HEIGHT<Back> +
                lane_index() / PATCH_WIDTH<Back>;
    auto in_image = [&](int i) {
        return coordinate{x, y + i * PATCH_HEIGHT<Back>,
                          x < job.width && y + i * PATCH_HEIGHT<Back> < job.height};
    };
    uint32_t place[MOVE_BATCH];
#pragma unroll
    for (int i = 0; i < MOVE_BATCH; i++)
        place[i] = in_image(i).present ? __ldcs(job.places + (in_image(i).y * job.width + x)) : 0;
    auto in_row = [&](int i) {
        return coordinate{int32_t(place[i] & ~AFTER_GAP), 0, in_image(i).present};
    };
    Format format(job.image.format);
    [[maybe_unused]] pixel_batch<MOVE_BATCH> pixels; /* CUDA 12.2 overlooks its use. */
    if constexpr (Back) {
        pixels.load(job.row, format, in_row);
        pixels.store(job.image, format, in_image);
    } else {
        pixels.load(job.image, format, in_image);
        pixels.store(job.row, format, in_row);
#pragma unroll
        for (int i = 0; i < MOVE_BATCH; i++)
            if (place[i] & AFTER_GAP && job.gaps && blockIdx.z == 0)
                atomicOr(job.gaps + in_row(i).x / WARP, 1U << place[i] % WARP);
    }
}

template <bool Back>
pxw_status move_part(const cuda_device &gpu, const places_job &job)
{
    const pxw_image &image = job.image;
    moving_job work = {words_of(image),
                       words_of(job.row),
                       job.places,
                       job.gaps,
                       image.width,
                       image.height,
                       divide_up<uint32_t>(image.width, MOVE_WARPS * PATCH_WIDTH<Back>)};
    dim3 blocks(work.tiles_across * divide_up(image.height, MOVE_BATCH * PATCH_HEIGHT<Back>), 1,
                view_count(&image));
    auto kernel = kernel_for(work.image.format,
                             [](auto format) { return move_patches<decltype(format), Back>; });
    return launch(gpu, kernel, {blocks, MOVE_WARPS * WARP}, work);
}

} // namespace

pxw_status number_pixels(const cuda_device &gpu, const pxw_image &indices)
{
    size_t pixels = view_pixels(&indices);
    numbering_job numbering = {static_cast<uint32_t *>(indices.channel[0].data),
                               pixels * view_count(&indices), uint32_t(pixels)};
    return launch(gpu, number_all, shape_for_items(numbering.all, numbering.BATCH), numbering);
}

pxw_status move_through_table(const cuda_device &gpu, const places_job &job)
{
    if (job.gaps)
        TRY(job_scratch{}.clear(gpu, {job.gaps}, gaps_size(view_pixels(&job.image)) / WORD));
    return in_parts(job.image, MOST_IMAGES_A_LAUNCH, [&](int32_t first, int32_t count) {
        places_job part = {view_images(&job.image, first, count),
                           view_images(&job.row, first, count), job.places, job.gaps};
        return job.back ? move_part<true>(gpu, part) : move_part<false>(gpu, part);
    });
}
