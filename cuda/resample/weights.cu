/* The first launch of a resampling: each image's description, and the weights of its two axes. A
 * warp takes a group of results, and the grid's y is the axis. */
#include "cuda/resample/resample.cuh"

namespace
{

constexpr int WEIGHT_WARPS = 4;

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

DEVICE_FUNCTION double sum_of(const axis_filter &filter, const filter_taps &taps)
{
    double sum = 0;
    for (int32_t tap = 0; tap < taps.count; tap++)
        sum += strength_of(filter, taps, tap);
    return sum;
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
    }
    reinterpret_cast<sampled_taps *>(axis.heads)[result] = taps;
}

DEVICE_FUNCTION void write_wide(const axis_work &axis, const axis_filter &filter, int32_t result)
{
    filter_taps taps = taps_at(axis, filter, result);
    double sum = sum_of(filter, taps);
    reinterpret_cast<wide_taps *>(axis.heads)[result] = {taps.first, taps.count};
    for (int32_t tap = 0; tap < taps.count; tap++)
        reinterpret_cast<float *>(axis.weights)[size_t(tap) * axis.map.after.length + result] =
            float(strength_of(filter, taps, tap) / sum);
}

/* Where filter_bytes.cu has a group's result, and a step's tap, among the words of all lanes.
 * Results along x are in the order that leaves each lane four neighbours, and taps along y in the
 * order in which the first pass leaves its rows. */
DEVICE_FUNCTION int byte_of_weight(int result, int tap, bool across)
{
    int row = across ? result / 4 * 2 + result % 2 + result / 2 % 2 * 8 : result;
    int column = across ? tap / 8 * 4 + tap % 4 + tap / 4 % 2 * 16
                        : tap / 16 * 16 + tap / 2 % 4 * 4 + tap / 8 % 2 * 2 + tap % 2;
    int lane = row % 8 * 4 + column / 4 % 4, word = row / 8 + column / 16 * 2;
    return (lane * 4 + word) * 4 + column % 4;
}

/* Two lanes share each result's taps. */
DEVICE_FUNCTION void write_group(const weights_work &job, const axis_work &axis,
                                 const axis_filter &filter, int32_t group, bool across)
{
    int own = lane_index() % GROUP;
    const placement &before = axis.map.before;
    filter_taps taps = taps_at(axis, filter, int64_t(group) * GROUP + own);
    int32_t one = placed_from(&before, taps.first),
            other = placed_from(&before, taps.first + taps.count - 1);
    auto ordered = [](int32_t number) { return uint32_t(number) ^ SIGN_BIT; };
    int32_t first = ~warp_reduce(taps.count ? ~ordered(min(one, other)) : 0, larger()) ^ SIGN_BIT;
    int32_t last = warp_reduce(taps.count ? ordered(max(one, other)) : 0, larger()) ^ SIGN_BIT;
    first &= across && job.starts_even ? ~1 : ~0;
    int32_t length = last >= first ? last - first + 1 : 0;
    if (lane_index() == 0)
        reinterpret_cast<group_window *>(axis.heads)[group] = {first, length};

    auto *steps = reinterpret_cast<step_weights *>(axis.weights) + size_t(group) * axis.depth;
    for (int step = 0; step * STEP_TAPS < length; step++)
        for (auto &part : steps[step])
            part[lane_index()] = {};
    __syncwarp();
    double sum = sum_of(filter, taps);
    for (int32_t tap = lane_index() / GROUP; tap < taps.count; tap += WARP / GROUP) {
        int32_t weight = whole_weight(strength_of(filter, taps, tap) / sum);
        uint32_t at = placed_from(&before, taps.first + tap) - first;
        for (int part = 2; part >= 0; part--, weight = (weight + 128) >> 8)
            reinterpret_cast<int8_t *>(
                steps[at / STEP_TAPS][part])[byte_of_weight(own, at % STEP_TAPS, across)] =
                int8_t(weight);
    }
}

DEVICE_FUNCTION void describe_channels(const weights_work &job, const resample_entry &entry,
                                       image_work &image)
{
    for (int side = 0; side < 2; side++) {
        for (int s = 0; s < 4; s++) {
            pxw_channel channel = job.channel[side][s];
            if (int column = job.column[side][s]; column >= 0)
                channel = listed_channel(entry, column, channel.data);
            if (side == 0 && job.transposes)
                channel = {channel.data, channel.row_stride, channel.pixel_stride};
            (side == 0 ? image.source : image.destination)[s] = channel;
        }
    }
}

template <class Job>
__global__ void __launch_bounds__(WEIGHT_WARPS *WARP) find_weights(const __grid_constant__ Job job)
{
    let_next_kernel_start();
    const resample_entry &entry = job.table[blockIdx.z];
    bool describes = blockIdx.x + blockIdx.y + threadIdx.x == 0, across = blockIdx.y == 0;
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
        describe_channels(job, entry, image);
    }
    if (!entry.makes_weights)
        return;
    __syncwarp();
    if (!across)
        axis = y, filter = down;
    uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x, results = axis.map.after.length;
    if (job.way == FILTER_BYTES && thread / WARP * GROUP < results)
        write_group(job, axis, filter, thread / WARP, across);
    else if (job.way == SAMPLE_BYTES && thread < results)
        write_sampled(job, axis, filter, thread, across);
    else if (job.way == WIDE_SAMPLES && thread < results)
        write_wide(axis, filter, thread);
}

} // namespace

template <int Bytes>
pxw_status write_weights(const cuda_device &gpu, const weights_launch<Bytes> &job, int32_t results)
{
    uint32_t each = WEIGHT_WARPS * (job.way == FILTER_BYTES ? GROUP : WARP);
    return launch(
        gpu, find_weights<weights_launch<Bytes>>,
        {dim3(divide_up<uint32_t>(results, each), 2, job.table.count), WEIGHT_WARPS * WARP}, job);
}

template pxw_status write_weights(const cuda_device &, const weights_launch<SMALL_TABLE_BYTES> &,
                                  int32_t);
template pxw_status write_weights(const cuda_device &, const weights_launch<TABLE_BYTES> &,
                                  int32_t);
