/* Resamples every type but bytes, in floats. */
#include "cuda/resample/pixels.cuh"

namespace
{

constexpr int WIDE_WARPS = 8, LANE_RESULTS = WARP / WIDE_WARPS;

/* Shared memory has WARP rows of this many pixels, with an odd pitch for the sake of its banks. */
constexpr int STAGED_COLUMNS = 64, PITCH = STAGED_COLUMNS + 1, PLANE = WARP * PITCH;

DEVICE_FUNCTION wide_taps taps_of(const axis_work &axis, uint32_t result)
{
    return result < axis.map.after.length ? reinterpret_cast<const wide_taps *>(axis.heads)[result]
                                          : wide_taps{};
}

DEVICE_FUNCTION const float *weights_of(const axis_work &axis, uint32_t result)
{
    return reinterpret_cast<const float *>(axis.weights) + size_t(result) * axis.depth;
}

template <pxw_type Type>
DEVICE_FUNCTION void weigh(const resample_work &job, const image_work &image, float (&value)[4],
                           bool divides)
{
    if (!image.weighs_by_alpha)
        return;
    int alpha_slot = job.slot_of[job.source.channels - 1];
    float alpha = chosen(value, alpha_slot);
    FOR_EACH_CHANNEL (s)
        if (s != alpha_slot)
            value[s] = weigh_by_alpha(value[s], alpha, float(type_full_scale(Type)), divides);
}

/* Rows and columns are those of what is resized. */
template <pxw_type Type, int Count>
DEVICE_FUNCTION void read_rows(const resample_work &job, const image_work &image, int32_t column,
                               const int32_t (&row)[Count], samples (&pixel)[Count])
{
    int32_t y[Count];
#pragma unroll
    for (int i = 0; i < Count; i++)
        y[i] = placed_from(&image.y.map.before, row[i]);
    read_column<Type>(job, image, placed_from(&image.x.map.before, column), y, pixel);
}

template <pxw_type Type>
DEVICE_FUNCTION void stage(const resample_work &job, const image_work &image, int32_t left,
                           int32_t columns, int32_t top, int32_t rows)
{
    constexpr int EACH = STAGED_COLUMNS / WIDE_WARPS;
    int column = threadIdx.x % STAGED_COLUMNS, first = threadIdx.x / STAGED_COLUMNS * EACH;
    if (column >= columns || first >= rows)
        return;
    int32_t row[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++)
        row[i] = top + min(first + i, rows - 1);
    samples pixel[EACH];
    read_rows<Type>(job, image, left + column, row, pixel);
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        float value[4];
        FOR_EACH_CHANNEL (s)
            value[s] = sample_widen(pixel[i].of[s], Type);
        weigh<Type>(job, image, value, false);
        FOR_EACH_CHANNEL (s)
            if (s < job.source.channels)
                dynamic_shared<float>()[s * PLANE + (first + i) * PITCH + column] = value[s];
    }
}

/* Adds those taps of a warp's results that are among the `count` staged ones from `first` on. Each
 * lane has a line of its own, whose samples are `Stride` apart. */
template <int Stride>
DEVICE_FUNCTION void add_taps(float (&sums)[LANE_RESULTS][4], const axis_work &axis,
                              uint32_t corner, int32_t first, int32_t count, const float *line,
                              int channels)
{
#pragma unroll
    for (int r = 0; r < LANE_RESULTS; r++) {
        uint32_t result = corner + r * WIDE_WARPS + warp_index();
        wide_taps taps = taps_of(axis, result);
        int32_t tap = max(first - taps.first, 0), end = min(taps.count, first - taps.first + count);
        const float *weights = weights_of(axis, result),
                    *own = line + (taps.first - first) * Stride;
#pragma unroll 2
        for (; tap < end; tap++) {
            float weight = __ldg(weights + tap);
            FOR_EACH_CHANNEL (s)
                if (s < channels)
                    sums[r][s] = add_tap(sums[r][s], weight, own[s * PLANE + tap * Stride]);
        }
    }
}

/* Along x each lane has a row of the source, and along y a column of the result. So a weight is the
 * same for a whole warp. */
template <pxw_type Type>
DEVICE_FUNCTION void filter_tile(const resample_work &job, const image_work &image, uint32_t left,
                                 uint32_t top, samples (&made)[LANE_RESULTS])
{
    wide_taps across = taps_of(image.x, left + lane_index()),
              down = taps_of(image.y, top + lane_index());
    group_window columns = span_of_warp(across.first, across.count),
                 rows = span_of_warp(down.first, down.count);
    float *staged = dynamic_shared<float>(), sums[LANE_RESULTS][4] = {};
    int channels = job.source.channels;
#pragma unroll 1
    for (uint32_t y = 0; y < rows.length; y += WARP) {
        float resized[LANE_RESULTS][4] = {};
#pragma unroll 1
        for (uint32_t x = 0; x < columns.length; x += STAGED_COLUMNS) {
            __syncthreads();
            stage<Type>(job, image, columns.first + x, columns.length - x, rows.first + y,
                        rows.length - y);
            __syncthreads();
            add_taps<1>(resized, image.x, left, columns.first + x, STAGED_COLUMNS,
                        staged + lane_index() * PITCH, channels);
        }
        __syncthreads();
#pragma unroll
        for (int r = 0; r < LANE_RESULTS; r++)
            FOR_EACH_CHANNEL (s)
                if (s < channels)
                    staged[s * PLANE + lane_index() * PITCH + r * WIDE_WARPS + warp_index()] =
                        resized[r][s];
        __syncthreads();
        add_taps<PITCH>(sums, image.y, top, rows.first + y, WARP, staged + lane_index(), channels);
    }
#pragma unroll
    for (int r = 0; r < LANE_RESULTS; r++) {
        weigh<Type>(job, image, sums[r], true);
        FOR_EACH_CHANNEL (s)
            made[r].of[s] = sample_narrow(sums[r][s], Type);
    }
}

/* With one tap or two each way, most of the source may never be read. */
template <pxw_type Type>
DEVICE_FUNCTION void sample_tile(const resample_work &job, const image_work &image, uint32_t left,
                                 uint32_t top, samples (&made)[LANE_RESULTS])
{
    uint32_t x = left + lane_index(), y = top + warp_index();
    wide_taps across = taps_of(image.x, x), down[LANE_RESULTS];
    int32_t rows[LANE_RESULTS];
#pragma unroll
    for (int r = 0; r < LANE_RESULTS; r++)
        rows[r] = (down[r] = taps_of(image.y, y + r * WIDE_WARPS)).first;
    if (!image.resizes || job.filter != PXW_FILTER_OPENCV)
        return read_rows<Type>(job, image, across.first, rows, made);
    float sums[LANE_RESULTS][4] = {};
#pragma unroll 1
    for (int lower = 0; lower < 2; lower++) {
        float resized[LANE_RESULTS][4] = {};
#pragma unroll 1
        for (int tap = 0; tap < across.count; tap++) {
            read_rows<Type>(job, image, across.first + tap, rows, made);
            float weight = weights_of(image.x, x)[tap];
#pragma unroll
            for (int r = 0; r < LANE_RESULTS; r++)
                FOR_EACH_CHANNEL (s)
                    resized[r][s] =
                        add_tap(resized[r][s], weight, sample_widen(made[r].of[s], Type));
        }
#pragma unroll
        for (int r = 0; r < LANE_RESULTS; r++) {
            float weight =
                lower < down[r].count ? weights_of(image.y, y + r * WIDE_WARPS)[lower] : 0;
            FOR_EACH_CHANNEL (s)
                sums[r][s] = add_tap(sums[r][s], weight, resized[r][s]);
            rows[r] += down[r].count > 1;
        }
    }
#pragma unroll
    for (int r = 0; r < LANE_RESULTS; r++)
        FOR_EACH_CHANNEL (s)
            made[r].of[s] = sample_narrow(sums[r][s], Type);
}

/* A block makes squares of WARP pixels a side. Each lane ends with a few rows of one column. */
template <pxw_type Type, bool Filters>
__global__ void __launch_bounds__(WIDE_WARPS *WARP, 3)
    resample_tiles(const __grid_constant__ resample_work job)
{
    const image_work &image = job.own_image();
    uint32_t width = image.x.map.after.length, height = image.y.map.after.length;
    uint32_t across = divide_up<uint32_t>(width, WARP),
             count = across * divide_up<uint32_t>(height, WARP);
#pragma unroll 1
    for (uint32_t number = blockIdx.x; number < count; number += gridDim.x) {
        uint32_t top = number / across * WARP, left = number % across * WARP;
        samples made[LANE_RESULTS];
        if (Filters && image.resizes)
            filter_tile<Type>(job, image, left, top, made);
        else
            sample_tile<Type>(job, image, left, top, made);
#pragma unroll 1
        for (uint32_t r = 0, y = top + warp_index(); r < LANE_RESULTS && y < height;
             r++, y += WIDE_WARPS)
            if (left + lane_index() < width)
                write_pixel(job, image, left + lane_index(), y, chosen(made, r));
    }
}

template <bool Filters>
pxw_status launch_tiles(const cuda_device &gpu, resample_work &job, const launch_extent &extent)
{
    uint32_t tiles = divide_up<uint32_t>(extent.mean.width, WARP) *
                     divide_up<uint32_t>(extent.mean.height, WARP);
    pxw_type type = job.from_type;
    auto kernel = type == PXW_U16   ? resample_tiles<PXW_U16, Filters>
                  : type == PXW_F16 ? resample_tiles<PXW_F16, Filters>
                  : type == PXW_F32 ? resample_tiles<PXW_F32, Filters>
                                    : resample_tiles<PXW_BF16, Filters>;
    size_t shared = sizeof(float) * PLANE * (Filters ? job.source.channels : 0);
    launch_shape shape = {dim3(tiles, 1, extent.count), WIDE_WARPS * WARP, shared,
                          gpu.starts_early};
    return launch(gpu, kernel, shape, job);
}

} // namespace

pxw_status filter_wide(const cuda_device &gpu, resample_work &job, const launch_extent &extent)
{
    return launch_tiles<true>(gpu, job, extent);
}

pxw_status sample_wide(const cuda_device &gpu, resample_work &job, const launch_extent &extent)
{
    return launch_tiles<false>(gpu, job, extent);
}
