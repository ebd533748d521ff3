/* Resamples every type but bytes. A lane takes a few rows of one column. It resizes each row of the
 * source that they need along x once, and adds that to those of them that have it as a tap. */
#include "cuda/resample/pixels.cuh"

namespace
{

constexpr int WIDE_WARPS = 4, LANE_ROWS = 8;

DEVICE_FUNCTION wide_taps taps_of(const axis_work &axis, int32_t result)
{
    return result < axis.map.after.length ? reinterpret_cast<const wide_taps *>(axis.heads)[result]
                                          : wide_taps{};
}

DEVICE_FUNCTION float weight_of(const axis_work &axis, int32_t result, int32_t tap)
{
    return __ldg(reinterpret_cast<const float *>(axis.weights) +
                 size_t(tap) * axis.map.after.length + result);
}

template <pxw_type Type>
DEVICE_FUNCTION void weigh(const resample_work &job, float (&value)[4], bool divides)
{
    int alpha_slot = job.slot_of[job.source.channels - 1];
    float alpha = chosen(value, alpha_slot);
    FOR_EACH_CHANNEL(s)
    if (s != alpha_slot) value[s] =
        weigh_by_alpha(value[s], alpha, float(type_full_scale(Type)), divides);
}

template <pxw_type Type>
DEVICE_FUNCTION void filter_across(const resample_work &job, const image_work &image, int32_t x,
                                   wide_taps taps, int32_t row, float (&sum)[4])
{
    int32_t y = placed_from(&image.y.map.before, row);
#pragma unroll 2
    for (int32_t tap = 0; tap < taps.count; tap++) {
        samples pixel =
            read_pixel<Type>(job, image, placed_from(&image.x.map.before, taps.first + tap), y);
        float weight = weight_of(image.x, x, tap), value[4];
        FOR_EACH_CHANNEL(s) value[s] = sample_widen(pixel.of[s], Type);
        if (image.weighs_by_alpha)
            weigh<Type>(job, value, false);
        FOR_EACH_CHANNEL(s) sum[s] = add_tap(sum[s], weight, value[s]);
    }
}

template <pxw_type Type>
DEVICE_FUNCTION void filter_column(const resample_work &job, const image_work &image, int32_t x,
                                   int32_t top, samples (&made)[LANE_ROWS])
{
    wide_taps across = taps_of(image.x, x), down[LANE_ROWS];
    int32_t first = INT32_MAX, end = 0;
#pragma unroll
    for (int r = 0; r < LANE_ROWS; r++) {
        down[r] = taps_of(image.y, top + r);
        first = down[r].count ? min(first, down[r].first) : first;
        end = max(end, down[r].first + down[r].count);
    }
    float sum[LANE_ROWS][4] = {};
#pragma unroll 1
    for (int32_t row = first; row < end; row++) {
        bool taken = false;
#pragma unroll
        for (int r = 0; r < LANE_ROWS; r++)
            taken |= uint32_t(row - down[r].first) < down[r].count;
        if (!taken)
            continue;
        float resized[4] = {};
        filter_across<Type>(job, image, x, across, row, resized);
#pragma unroll
        for (int r = 0; r < LANE_ROWS; r++) {
            if (uint32_t tap = row - down[r].first; tap < down[r].count) {
                float weight = weight_of(image.y, top + r, tap);
                FOR_EACH_CHANNEL(s) sum[r][s] = add_tap(sum[r][s], weight, resized[s]);
            }
        }
    }
#pragma unroll
    for (int r = 0; r < LANE_ROWS; r++) {
        if (image.weighs_by_alpha)
            weigh<Type>(job, sum[r], true);
        FOR_EACH_CHANNEL(s) made[r].of[s] = sample_narrow(sum[r][s], Type);
    }
}

template <pxw_type Type>
__global__ void __launch_bounds__(WIDE_WARPS *WARP)
    resample_columns(const __grid_constant__ resample_work job)
{
    const image_work &image = job.own_image();
    int32_t width = image.x.map.after.length, height = image.y.map.after.length;
    uint32_t across = divide_up<uint32_t>(width, WARP),
             count = across * divide_up<uint32_t>(height, LANE_ROWS);
    bool filters = image.resizes && job.filter != PXW_FILTER_NEAREST;
#pragma unroll 1
    for (uint32_t number = blockIdx.x * WIDE_WARPS + warp_index(); number < count;
         number += gridDim.x * WIDE_WARPS) {
        uint32_t top = number / across * LANE_ROWS, x = number % across * WARP + lane_index();
        if (x >= width)
            continue;
        samples made[LANE_ROWS];
        if (filters) {
            filter_column<Type>(job, image, x, top, made);
        } else {
            int32_t column = placed_from(&image.x.map.before, taps_of(image.x, x).first);
#pragma unroll
            for (int r = 0; r < LANE_ROWS; r++)
                made[r] = read_pixel<Type>(
                    job, image, column,
                    placed_from(&image.y.map.before, taps_of(image.y, top + r).first));
        }
#pragma unroll 1
        for (int r = 0; r < LANE_ROWS && top + r < height; r++)
            write_pixel(job, image, x, top + r, chosen(made, r));
    }
}

} // namespace

pxw_status resample_wide_samples(const cuda_device &gpu, resample_work &job, pxw_size size,
                                 int32_t count)
{
    uint32_t tiles =
        divide_up<uint32_t>(size.width, WARP) * divide_up<uint32_t>(size.height, LANE_ROWS);
    pxw_type type = job.from_type;
    auto kernel = type == PXW_U16   ? resample_columns<PXW_U16>
                  : type == PXW_F16 ? resample_columns<PXW_F16>
                  : type == PXW_F32 ? resample_columns<PXW_F32>
                                    : resample_columns<PXW_BF16>;
    return launch(gpu, kernel,
                  {dim3(divide_up<uint32_t>(tiles, WIDE_WARPS), 1, count), WIDE_WARPS * WARP, 0,
                   gpu.starts_early},
                  job);
}
