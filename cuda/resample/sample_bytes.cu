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

/* These two give each pixel's slots as the bytes of a word. */
__device__ __noinline__ uint2 sample_anyhow(const resample_work &job, const image_work &image,
                                            sampled_taps x, sampled_taps upper, sampled_taps lower)
{
    uint2 words = {};
    if (job.filter != PXW_FILTER_OPENCV) {
        samples read[2];
        read_column<PXW_U8>(job, image, x.sample[0], {upper.sample[0], lower.sample[0]}, read);
        FOR_EACH_CHANNEL (s)
            words = {words.x + (read[0].of[s] << 8 * s), words.y + (read[1].of[s] << 8 * s)};
        return words;
    }
    samples left[4], right[4];
    const int32_t rows[] = {upper.sample[0], upper.sample[1], lower.sample[0], lower.sample[1]};
    read_column<PXW_U8>(job, image, x.sample[0], rows, left);
    read_column<PXW_U8>(job, image, x.sample[1], rows, right);
    FOR_EACH_CHANNEL (s) {
        words.x += mix({{left[0].of[s], right[0].of[s]}, {left[1].of[s], right[1].of[s]}}, x, upper)
                   << 8 * s;
        words.y += mix({{left[2].of[s], right[2].of[s]}, {left[3].of[s], right[3].of[s]}}, x, lower)
                   << 8 * s;
    }
    return words;
}

template <int Channels, bool Mixes>
DEVICE_FUNCTION uint32_t sample_packed(const uint8_t *const (&column)[2], ptrdiff_t row_stride,
                                       const sampled_taps &x, const sampled_taps &y)
{
    ptrdiff_t upper = uint32_t(y.sample[0]) * row_stride,
              lower = uint32_t(y.sample[1]) * row_stride;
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
        for (int i = 0; i < QUAD_ROWS; i += 2) {
            uint2 two = sample_anyhow(job, image, x, y[i], y[i + 1]);
            word[i] = two.x, word[i + 1] = two.y;
        }
        return;
    }
    auto column_at = [&](int side) {
        return reinterpret_cast<const uint8_t *>(
            sample_address(image.source[0], x.sample[side], 0));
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
    uint32_t *exchange = dynamic_shared<uint32_t>() + warp_index() * 2 * QUAD_ROWS * WARP;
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
        for (uint32_t end = min(top + QUAD_ROWS * TURNS, height); top < end; top += 2 * QUAD_ROWS) {
            __syncwarp();
#pragma unroll 1
            for (int row = 0; row < 2 * QUAD_ROWS; row += QUAD_ROWS) {
                uint32_t word[QUAD_ROWS];
                sample_rows(job, image, x, top + row, word);
#pragma unroll
                for (int i = 0; i < QUAD_ROWS; i++)
                    exchange[(row + i) * WARP + lane_index()] = word[i];
            }
            __syncwarp();
            uint32_t words[2][4];
#pragma unroll
            for (int r = 0; r < 2; r++) {
                packet<4> four = reinterpret_cast<packet<4> *>(exchange)[r * WARP + lane_index()];
                FOR_EACH_CHANNEL (s)
                    words[r][s] = pick_bytes(four, [=](int i) { return 4 * i + s; });
            }
            finish_quads(job, image, left + lane_index() % 8 * 4, top + lane_index() / 8, QUAD_ROWS,
                         words);
        }
    }
}

} // namespace

pxw_status sample_bytes(const cuda_device &gpu, resample_work &job, const launch_extent &extent)
{
    pxw_size size = extent.mean;
    uint32_t tiles =
        divide_up<uint32_t>(size.width, WARP) * divide_up<uint32_t>(size.height, QUAD_ROWS * TURNS);
    return launch(gpu, sample_tiles,
                  {dim3(divide_up<uint32_t>(tiles, SAMPLE_WARPS), 1, extent.count),
                   SAMPLE_WARPS * WARP, sizeof(uint32_t[SAMPLE_WARPS][2 * QUAD_ROWS][WARP]),
                   gpu.starts_early},
                  job);
}
