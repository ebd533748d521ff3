/* Resamples bytes with one or two taps each way: crops, flips, the nearest pixel and OpenCV's
 * filter. A warp takes 32 columns, so that neighbouring lanes read neighbouring bytes, and then
 * exchanges each four rows of them into quads. */
#include "cuda/resample/finish.cuh"

namespace
{

constexpr int SAMPLE_WARPS = 4, QUAD_ROWS = 4, TURNS = 4;

DEVICE_FUNCTION uint32_t mix(const uint32_t (&corner)[2][2], const sampled_taps &x,
                             const sampled_taps &y)
{
    return two_taps_down(two_taps_across(corner[0][0], corner[0][1], x.weight[0], x.weight[1]),
                         two_taps_across(corner[1][0], corner[1][1], x.weight[0], x.weight[1]),
                         y.weight[0], y.weight[1]);
}

/* These two give a pixel's slots as the bytes of a word. */
__device__ __noinline__ uint32_t sample_anyhow(const resample_work &job, const image_work &image,
                                               sampled_taps x, sampled_taps y)
{
    bool mixes = job.filter == PXW_FILTER_OPENCV;
    samples read[2][2] = {};
#pragma unroll
    for (int corner = 0; corner < 4; corner++)
        if (corner == 0 || mixes)
            read[corner / 2][corner % 2] =
                read_pixel<PXW_U8>(job, image, x.sample[corner % 2], y.sample[corner / 2]);
    uint32_t word = 0;
#pragma unroll
    for (int s = 0; s < 4; s++)
        word +=
            (mixes
                 ? mix({{read[0][0].of[s], read[0][1].of[s]}, {read[1][0].of[s], read[1][1].of[s]}},
                       x, y)
                 : read[0][0].of[s])
            << 8 * s;
    return word;
}

template <int Channels, bool Mixes>
DEVICE_FUNCTION uint32_t sample_packed(const uint8_t *const (&column)[2], ptrdiff_t row_stride,
                                       const sampled_taps &x, const sampled_taps &y)
{
    ptrdiff_t upper = y.sample[0] * row_stride, lower = y.sample[1] * row_stride;
    uint32_t word = 0;
#pragma unroll
    for (int s = 0; s < Channels; s++) {
        auto at = [&](int side, ptrdiff_t row) { return uint32_t(__ldg(column[side] + row + s)); };
        word += (Mixes ? mix({{at(0, upper), at(1, upper)}, {at(0, lower), at(1, lower)}}, x, y)
                       : at(0, upper))
                << 8 * s;
    }
    return word;
}

DEVICE_FUNCTION void sample_rows(const resample_work &job, const image_work &image,
                                 const sampled_taps &x, int32_t top, uint32_t (&word)[QUAD_ROWS])
{
    sampled_taps y[QUAD_ROWS];
#pragma unroll
    for (int i = 0; i < QUAD_ROWS; i++)
        y[i] = reinterpret_cast<const sampled_taps *>(
            image.y.heads)[min(top + i, image.y.map.after.length - 1)];
    int channels = job.source.channels;
    bool side_by_side = job.source.path == ACCESS_PACKED || channels == 1;
    if (!side_by_side || job.decodes || channels == 2 || placement_fills(&image.x.map.before) ||
        placement_fills(&image.y.map.before)) {
#pragma unroll
        for (int i = 0; i < QUAD_ROWS; i++)
            word[i] = sample_anyhow(job, image, x, y[i]);
        return;
    }
    auto column_at = [&](int side) {
        return reinterpret_cast<const uint8_t *>(
            sample_address(image.source[0], job.source, x.sample[side], 0));
    };
    const uint8_t *const column[2] = {column_at(0), column_at(1)};
    auto sample_all = [&](auto count, auto mixes) INLINED {
#pragma unroll
        for (int i = 0; i < QUAD_ROWS; i++)
            word[i] = sample_packed<count.value, mixes.value>(column, image.source[0].row_stride, x,
                                                              y[i]);
    };
    auto with_count = [&](auto mixes) INLINED {
        channels == 3   ? sample_all(constant<3>(), mixes)
        : channels == 4 ? sample_all(constant<4>(), mixes)
                        : sample_all(constant<1>(), mixes);
    };
    job.filter == PXW_FILTER_OPENCV ? with_count(constant<true>()) : with_count(constant<false>());
}

__global__ void __launch_bounds__(SAMPLE_WARPS *WARP, 6)
    sample_tiles(const __grid_constant__ resample_work job)
{
    const image_work &image = job.own_image();
    uint32_t *exchange = dynamic_shared<uint32_t>() + warp_index() * QUAD_ROWS * WARP;
    int32_t width = image.x.map.after.length, height = image.y.map.after.length;
    uint32_t across = divide_up<uint32_t>(width, WARP),
             count = across * divide_up<uint32_t>(height, QUAD_ROWS * TURNS);
#pragma unroll 1
    for (uint32_t number = blockIdx.x * SAMPLE_WARPS + uniform(warp_index()); number < count;
         number += gridDim.x * SAMPLE_WARPS) {
        uint32_t top = number / across, left = (number - top * across) * WARP;
        sampled_taps x = reinterpret_cast<const sampled_taps *>(
            image.x.heads)[min(left + lane_index(), width - 1)];
        top *= QUAD_ROWS * TURNS;
#pragma unroll 1
        for (uint32_t end = min(top + QUAD_ROWS * TURNS, height); top < end; top += QUAD_ROWS) {
            uint32_t word[QUAD_ROWS];
            sample_rows(job, image, x, top, word);
            __syncwarp();
#pragma unroll
            for (int i = 0; i < QUAD_ROWS; i++)
                exchange[i * WARP + lane_index()] = word[i];
            __syncwarp();
            packet<4> four = reinterpret_cast<packet<4> *>(exchange)[lane_index()];
            quad own = quad_at(image, left + lane_index() % 8 * 4, top + lane_index() / 8);
#pragma unroll
            for (int s = 0; s < 4; s++)
                own.word[s] = pick_bytes(four, [=](int i) { return 4 * i + s; });
            finish_quad(job, image, own);
        }
    }
}

} // namespace

pxw_status sample_bytes(const cuda_device &gpu, resample_work &job, pxw_size size, int32_t count)
{
    uint32_t tiles =
        divide_up<uint32_t>(size.width, WARP) * divide_up<uint32_t>(size.height, QUAD_ROWS * TURNS);
    return launch(gpu, sample_tiles,
                  {dim3(divide_up<uint32_t>(tiles, SAMPLE_WARPS), 1, count), SAMPLE_WARPS * WARP,
                   sizeof(uint32_t[SAMPLE_WARPS][QUAD_ROWS][WARP]), gpu.starts_early},
                  job);
}
