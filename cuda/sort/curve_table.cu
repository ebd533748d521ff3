/* Builds the table of a curve: the pixels' indices are sorted by position and then by line, and
 * each index is told where it has come to be. Until then the table holds the pixels' lines. */
#include "cuda/jobs.cuh"
#include "cuda/sort/pairs.cuh"
#include "cuda/sort/words.cuh"
#include "pixel/flow_lanes.h"

namespace
{

struct tracing_job {
    flow_map flow;
    flow_stage stage;
};

__global__ void __launch_bounds__(ITEM_THREADS) trace_flow(const __grid_constant__ tracing_job job)
{
    if (size_t item = first_item(); item < size_t(flow_items(&job.flow.rule, job.stage)))
        flow_do(&job.flow, job.stage, int32_t(item));
}

/* Apart, so that other curves keep their registers. */
__device__ __noinline__ point place_in_flow(const flow_map &flow, point at)
{
    flow_near near = flow_look_around(&flow, at);
    return flow_place(&flow, &near, at);
}

struct table_job {
    curve_rule curve;
    curve_table table;
    word_view bend;
    uint32_t count;
    const uint32_t *order;             /* Null until the first sort. */
    uint32_t *keys, *longest, *result; /* The last is null if nobody asks. */
    flow_map flow;

    static constexpr int BATCH = 4;

    DEVICE_FUNCTION uint32_t note_line_and_give_position(uint32_t index) const
    {
        point at = point_of_index(&curve, index);
        if (curve.kind == CURVE_FLOW) {
            point place = place_in_flow(flow, at);
            table.places[index] = place.y;
            return place.x;
        }
        int32_t line = curve_line(&curve, at);
        if (curve.bend_by != 0)
            line += bend_shift(&curve, pixel_at(bend, {at.x, at.y, true}), bend.format.type);
        table.places[index] = line - curve.first_line;
        return curve_position(&curve, at, line);
    }

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (uint32_t item = first + i * WARP; is_present(i))
                key[i] = order ? table.places[order[item]] : note_line_and_give_position(item);
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (is_present(i))
                keys[first + i * WARP] = key[i];
    }

    DEVICE_FUNCTION uint32_t start_of(uint32_t line) const
    {
        uint32_t low = 0, high = count;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            table.places[order[middle]] < line ? low = middle + 1 : high = middle;
        }
        return low;
    }
};

__global__ void __launch_bounds__(ITEM_THREADS) find_starts(const __grid_constant__ table_job job)
{
    uint32_t line = first_item(), start = job.start_of(line);
    uint32_t longest = warp_reduce(job.start_of(line + 1) - start, larger());
    if (line <= job.curve.line_count)
        job.table.starts[line] = start;
    if (lane_index() == 0)
        atomicMax(job.longest, longest);
}

__global__ void __launch_bounds__(ITEM_THREADS) place_pixels(const __grid_constant__ table_job job)
{
    uint32_t place = first_item();
    if (place == 0 && job.result)
        *job.result = *job.longest;
    if (place >= job.count)
        return;
    uint32_t index = job.order[place], before = job.order[place - (place > 0)];
    bool gap = is_gap_between(&job.curve, point_of_index(&job.curve, before),
                              point_of_index(&job.curve, index));
    job.table.places[index] = place | (gap ? AFTER_GAP : 0);
}

} // namespace

pxw_status build_curve_table(const cuda_device &gpu, const curve_job &job, job_scratch &scratch)
{
    uint32_t count = uint32_t(job.curve.width) * job.curve.height;
    keyed_words sorter(count, 0, scratch);
    per_image<uint32_t> longest = scratch.take<uint32_t>(1);
    flow_map flow = job.flow ? *job.flow : flow_map{};
    if (job.flow)
        flow_lay_out(&flow, &scratch.parts);
    if (scratch.is_measuring())
        return PXW_OK;

    for (int number = 0; job.flow && number < FLOW_STAGES; number++) {
        tracing_job tracing = {flow, flow_stage(number)};
        TRY(launch(gpu, trace_flow, shape_for_items(flow_items(&flow.rule, tracing.stage)),
                   tracing));
    }
    table_job work = {job.curve,
                      job.table,
                      words_of(job.bend),
                      count,
                      nullptr,
                      sorter.keys().first,
                      longest.first,
                      job.longest ? static_cast<uint32_t *>(gpu.results) : nullptr,
                      flow};
    TRY(scratch.clear(gpu, longest, 1));
    for (uint32_t largest : {largest_position(&job.curve), uint32_t(job.curve.line_count)}) {
        TRY(sorter.sort(gpu, work, bits_for(largest)));
        work.order = sorter.words().first;
        work.keys = sorter.keys().first;
    }
    TRY(launch(gpu, find_starts, shape_for_items(job.curve.line_count + 1), work));
    TRY(launch(gpu, place_pixels, shape_for_items(count), work));
    if (!job.longest)
        return PXW_OK;
    TRY(gpu.check(cudaStreamSynchronize(gpu.work()), "building the table of a curve"));
    *job.longest = int32_t(std::max(*work.result, 1U));
    return PXW_OK;
}
