/* The first launch of a resampling: each image's description, and the weights of its two axes. A
 * few neighbouring lanes share each result, and the grid's y is the axis. */
#include "cuda/resample/resample.cuh"

namespace
{

constexpr int FEWEST_THREADS = 128;

DEVICE_FUNCTION axis_work axis_work_of(const weights_work &job, const axis_map &map,
                                       const axis_filter &filter, char *&memory)
{
    const placement &before = map.before;
    axis_work work = {map, 0, memory};
    size_t weights_at;
    memory += lay_out_axis(job.way, filter, map.after.length, &weights_at, &work.depth);
    work.weights = work.heads + weights_at;
    work.inside_count = before.end - before.first;
    work.inside_first = placed_from(&before, before.direction > 0 ? before.first : before.end - 1);
    return work;
}

/* A result that is filled takes no taps. */
DEVICE_FUNCTION filter_taps taps_at(const axis_work &axis, const axis_filter &filter,
                                    int64_t result)
{
    bool placed = result < axis.map.after.length && is_placed(&axis.map.after, int32_t(result));
    return placed ? taps_of(&filter, placed_from(&axis.map.after, int32_t(result))) : filter_taps{};
}

/* It is long, and stands once. */
__device__ __noinline__ double strength_of(axis_filter filter, filter_taps taps, int32_t tap)
{
    return tap_strength(&filter, &taps, tap);
}

/* Calls `write(tap, weight)` for this lane's share of a result's taps. All lanes call it together.
 */
template <class Write>
DEVICE_FUNCTION void for_each_weight(const axis_filter &filter, const filter_taps &taps, int lanes,
                                     Write write)
{
    int32_t own = threadIdx.x & (lanes - 1), most = warp_reduce(uint32_t(taps.count), larger());
    double sum = 0, first = 0;
    for (int32_t start = 0; start < most; start += lanes) {
        double strength = start + own < taps.count ? strength_of(filter, taps, start + own) : 0;
        first = start == 0 ? strength : first;
        /* The order of the sum is part of the result. */
        for (int lane = 0; lane < min(lanes, most - start); lane++)
            sum += __shfl_sync(ALL_LANES, strength, lane, lanes);
    }
    for (int32_t tap = own; tap < taps.count; tap += lanes)
        write(tap, (tap == own ? first : strength_of(filter, taps, tap)) / sum);
}

DEVICE_FUNCTION void write_sampled(const weights_work &job, const axis_work &axis,
                                   const axis_filter &filter, int32_t result, bool across)
{
    sampled_taps taps = {{axis.inside_first, axis.inside_first}};
    if (is_placed(&axis.map.after, result)) {
        int32_t resized = placed_from(&axis.map.after, result);
        bool two = job.filter == PXW_FILTER_OPENCV;
        int32_t nearest = two ? 0 : nearest_sample(filter.size, filter.count, resized);
        two_taps found = two && filter.size != filter.count
                             ? two_taps_of(filter.size, filter.count, resized)
                             : two_taps{{two ? resized : nearest, two ? resized : nearest}};
        for (int which = 0; which < 2; which++) {
            taps.sample[which] = placed_from(&axis.map.before, found.sample[which]);
            taps.weight[which] = two_tap_weight(found, across, which);
        }
        /* A row of no weight need not come from memory. */
        taps.sample[1] = taps.weight[1] != 0 ? taps.sample[1] : taps.sample[0];
    }
    reinterpret_cast<sampled_taps *>(axis.heads)[result] = taps;
}

DEVICE_FUNCTION void write_wide(const weights_work &job, const axis_work &axis,
                                const axis_filter &filter, uint32_t result)
{
    filter_taps taps = taps_at(axis, filter, result);
    if (result < axis.map.after.length)
        reinterpret_cast<wide_taps *>(axis.heads)[result] = {taps.first, taps.count};
    float *weights = reinterpret_cast<float *>(axis.weights) + size_t(result) * axis.depth;
    for_each_weight(filter, taps, job.lanes,
                    [=](int32_t tap, double weight) { weights[tap] = float(weight); });
}

/* Where filter_bytes.cu has a group's result, and a step's tap, among the words of all lanes.
 * Results along x are in the order that leaves each lane four neighbours, and taps along y in the
 * order in which the first pass leaves its rows. */
DEVICE_FUNCTION int byte_of_weight(int result, int tap, bool across)
{
    int row = across ? result / 4 * 2 + result % 2 + result / 2 % 2 * 8 : result;
    int column = across ? tap : tap / 16 * 16 + tap / 2 % 4 * 4 + tap / 8 % 2 * 2 + tap % 2;
    int lane = row % 8 * 4 + column / 4 % 4, word = row / 8 + column / 16 * 2;
    return (lane * 4 + word) * 4 + column % 4;
}

DEVICE_FUNCTION group_window window_of(const axis_work &axis, const axis_filter &filter,
                                       uint32_t group)
{
    const placement &before = axis.map.before, &after = axis.map.after;
    uint32_t first = max(group * GROUP, after.first), end = min(group * GROUP + GROUP, after.end);
    if (first >= end)
        return {};
    filter_taps low = taps_at(axis, filter, after.direction > 0 ? first : end - 1),
                high = taps_at(axis, filter, after.direction > 0 ? end - 1 : first);
    int32_t one = placed_from(&before, low.first),
            other = placed_from(&before, high.first + high.count - 1);
    return {min(one, other), abs(one - other) + 1};
}

/* Columns are aligned in the source. Rows are aligned with those of a group in the middle, so that
 * a whole factor wastes none. */
DEVICE_FUNCTION group_window aligned_window_of(const axis_work &axis, const axis_filter &filter,
                                               uint32_t group, bool across)
{
    const placement &after = axis.map.after;
    group_window window = window_of(axis, filter, group);
    int32_t origin =
        across ? 0 : window_of(axis, filter, (uint32_t(after.first) + after.end) / 2 / GROUP).first;
    int32_t early =
        window.length > 0 ? (window.first - origin) & ((across ? QUAD : SLOT_ROWS) - 1) : 0;
    return {window.first - early, window.length + early};
}

/* All threads of the block call it together. */
DEVICE_FUNCTION void write_group(const weights_work &job, const axis_work &axis,
                                 const axis_filter &filter, uint32_t result, bool across)
{
    uint32_t group = result / GROUP, threads = GROUP * job.lanes, own = threadIdx.x & (threads - 1);
    group_window window = aligned_window_of(axis, filter, group, across);
    if (own == 0 && result < axis.map.after.length)
        reinterpret_cast<group_window *>(axis.heads)[group] = window;
    auto *steps = reinterpret_cast<step_weights *>(axis.weights) + size_t(group) * axis.depth;
    size_t words = divide_up<uint32_t>(window.length, STEP_TAPS) * (sizeof *steps / sizeof(uint4));
    for (size_t i = own; i < words; i += threads)
        reinterpret_cast<uint4 *>(steps)[i] = {};
    __syncthreads();
    filter_taps taps = taps_at(axis, filter, result);
    for_each_weight(filter, taps, job.lanes, [&](int32_t tap, double exact) {
        int32_t weight = whole_weight(exact);
        uint32_t at = placed_from(&axis.map.before, taps.first + tap) - window.first;
        int byte = byte_of_weight(result % GROUP, at % STEP_TAPS, across);
        for (int part = 2; part >= 0; part--, weight = (weight + 128) >> 8)
            reinterpret_cast<int8_t *>(steps[at / STEP_TAPS][part])[byte] = int8_t(weight);
    });
}

DEVICE_FUNCTION void describe_channels(const weights_work &job, const resample_entry &entry,
                                       image_work &image)
{
    uintptr_t all[2] = {uintptr_t(job.image_stride[0]), uintptr_t(job.image_stride[1])};
    for (int side = 0; side < 2; side++) {
        for (int s = 0; s < 4; s++) {
            pxw_channel channel = job.channel[side][s];
            if (int column = job.column[side][s]; column >= 0)
                channel = listed_channel(entry, column, channel.data);
            if (side == 0 && job.transposes)
                channel = {channel.data, channel.row_stride, channel.pixel_stride};
            (side == 0 ? image.source : image.destination)[s] = channel;
            if (side == 0 || s < job.runs)
                all[side] |= reinterpret_cast<uintptr_t>(channel.data) | channel.row_stride |
                             (side == 0 ? channel.pixel_stride : 0);
        }
    }
    image.is_aligned = (all[0] & (job.sample_size - 1)) == 0;
    image.rows_are_aligned = all[1] % sizeof(uint4) == 0;
}

template <class Job>
__global__ void __launch_bounds__(GROUP *WARP) find_weights(const __grid_constant__ Job job)
{
    let_next_kernel_start();
    const resample_entry &entry = job.table[blockIdx.z];
    bool describes = blockIdx.x + blockIdx.y + threadIdx.x == 0, across = blockIdx.y == 0;
    uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (uint32_t i = thread; i < job.cleared_count && blockIdx.z == 0 && across;
         i += gridDim.x * blockDim.x)
        job.cleared[i] = {};
    if (!entry.makes_weights && !describes)
        return;
    const geometry &shape = entry.shape;
    char *memory = job.weights + size_t(entry.weights) * SCRATCH_ALIGNMENT;
    axis_filter filter = axis_filter_of(job.filter, shape.x.before.length, shape.x.count);
    axis_filter down = axis_filter_of(job.filter, shape.y.before.length, shape.y.count);
    axis_work axis = axis_work_of(job, shape.x, filter, memory),
              y = axis_work_of(job, shape.y, down, memory);
    if (describes) {
        image_work &image = job.images[blockIdx.z];
        image.x = axis;
        image.y = y;
        image.resizes = geometry_resizes(&shape);
        image.weighs_by_alpha = image.resizes && job.weighs_by_alpha;
        image.fills = placement_fills(&shape.x.after) || placement_fills(&shape.y.after);
        describe_channels(job, entry, image);
    }
    if (!entry.makes_weights)
        return;
    __syncwarp();
    if (!across)
        axis = y, filter = down;
    int shift = __ffs(job.lanes) - 1;
    uint32_t result = blockIdx.x * (blockDim.x >> shift) + (threadIdx.x >> shift);
    if (job.way == FILTER_BYTES)
        write_group(job, axis, filter, result, across);
    else if (job.way == WIDE_SAMPLES)
        write_wide(job, axis, filter, result);
    else if (result < axis.map.after.length)
        write_sampled(job, axis, filter, result, across);
}

} // namespace

template <int Bytes>
pxw_status write_weights(const cuda_device &gpu, const weights_launch<Bytes> &job, int32_t results)
{
    unsigned threads = std::max(FEWEST_THREADS, GROUP * job.lanes);
    dim3 grid(divide_up<uint32_t>(results, threads / job.lanes), 2, job.table.count);
    return launch(gpu, find_weights<weights_launch<Bytes>>, {grid, threads}, job);
}

template pxw_status write_weights(const cuda_device &, const weights_launch<SMALL_TABLE_BYTES> &,
                                  int32_t);
template pxw_status write_weights(const cuda_device &, const weights_launch<TABLE_BYTES> &,
                                  int32_t);
