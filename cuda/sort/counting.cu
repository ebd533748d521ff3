/* Sorts gray u8 without moving it: a line's histogram says all there is to know.
 *
 *     count   a warp adds runs of the line to a histogram in shared memory
 *     scan    sums give the position at which each value ends
 *     fill    the sample at a position is the number of values that have ended by then
 *
 * A warp does all three for a short line. For a long one, many warps count into scratch in one
 * launch and fill in the next. */
#include "cuda/map/tile_runs.cuh"
#include "cuda/sort/listed_rows.cuh"
#include "cuda/sort/straight_line.cuh"

namespace
{

constexpr int VALUES = 256, VALUES_A_LANE = VALUES / WARP;
constexpr int COUNT_WARPS = 4, RUN = 4096, LONGEST_FOR_A_WARP = 32768;

struct counted_job {
    sort_views views;
    uint32_t blocks_a_line;
    per_image<uint32_t> histograms;
};

/* A line as runs that each lie in one row. */
struct line_runs {
    straight_line<true> line;
    uint32_t row_length, runs_a_row, count;

    DEVICE_FUNCTION line_runs(const sort_views &job, uint32_t number)
        : line(job, number), row_length(job.wrap ? job.wrap : line.length),
          runs_a_row(divide_up<uint32_t>(row_length, RUN)),
          count(line.length / row_length * runs_a_row)
    {
    }

    /* Calls `work(samples, stride, length, index of the first)`. */
    template <class Work>
    DEVICE_FUNCTION void each(const word_view &view, uint32_t first, uint32_t step, Work work) const
    {
#pragma unroll 1
        for (uint32_t run = first; run < count; run += step) {
            uint32_t x = run % runs_a_row * RUN, index = run / runs_a_row * row_length + x;
            work(pieces<uint8_t>::at(view, {PXW_U8, 1}, 0, line.at(index)),
                 view.channel[0].pixel_stride, int(min(RUN, row_length - x)), index);
        }
    }
};

DEVICE_FUNCTION void count_run(uint32_t *histogram, const uint8_t *samples, ptrdiff_t stride,
                               int length)
{
    constexpr int CHUNKS = RUN / CHUNK / WARP;
    int head = stride == 1 ? min(-chunk_skew(samples) & (CHUNK - 1), length) : length;
    int chunks = (length - head) / CHUNK;
    uint4 loaded[CHUNKS];
#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        if (c * WARP + lane_index() < chunks)
            loaded[c] = reinterpret_cast<const uint4 *>(samples + head)[c * WARP + lane_index()];
    for (int i = lane_index(); i < length - chunks * CHUNK; i += WARP)
        atomicAdd(histogram + samples[(i < head ? i : i + chunks * CHUNK) * stride], 1);
#pragma unroll
    for (int c = 0; c < CHUNKS; c++) {
        if (c * WARP + lane_index() >= chunks)
            break;
        uint32_t word[4] = {loaded[c].x, loaded[c].y, loaded[c].z, loaded[c].w};
#pragma unroll
        for (int byte = 0; byte < CHUNK; byte++)
            atomicAdd(histogram + (word[byte / 4] >> byte % 4 * 8 & 0xFF), 1);
    }
}

class run_filler
{
  public:
    /* `marks` is a chunk of shared memory for each lane. */
    DEVICE_FUNCTION run_filler(const uint32_t *histogram, bool descending, uint32_t *marks)
        : flip(descending ? UINT32_MAX : 0), marks(marks)
    {
        uint32_t sum = 0;
#pragma unroll
        for (int v = 0; v < VALUES_A_LANE; v++)
            end[v] = sum += histogram[((lane_index() * VALUES_A_LANE + v) ^ flip) % VALUES];
        uint32_t before = warp_scan(sum, add()) - sum;
#pragma unroll
        for (int v = 0; v < VALUES_A_LANE; v++)
            end[v] += before;
    }

    DEVICE_FUNCTION void operator()(uint8_t *samples, ptrdiff_t stride, int length,
                                    uint32_t index) const
    {
#pragma unroll 1
        for (int start = stride == 1 ? -chunk_skew(samples) : 0; start < length;
             start += WARP * CHUNK) {
            uint4 chunk = chunk_at(int32_t(index + start));
            int own = start + lane_index() * CHUNK;
            if (stride == 1 && own >= 0 && own + CHUNK <= length) {
                *reinterpret_cast<uint4 *>(samples + own) = chunk;
                continue;
            }
            uint32_t word[4] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
            for (int byte = 0; byte < CHUNK; byte++)
                if (uint32_t(own + byte) < uint32_t(length))
                    samples[(own + byte) * stride] = word[byte / 4] >> byte % 4 * 8;
        }
    }

  private:
    uint32_t end[VALUES_A_LANE], flip;
    uint32_t *marks;

    /* This lane's chunk of the samples from `first` on. Each value adds one to the byte at which it
     * ends, and running sums of those bytes are the samples. They overflow only past the line's
     * end. */
    DEVICE_FUNCTION uint4 chunk_at(int32_t first) const
    {
        constexpr uint32_t EACH_BYTE = 0x01010101;
        uint4 *own = reinterpret_cast<uint4 *>(marks) + lane_index();
        __syncwarp();
        *own = {};
        __syncwarp();
        uint32_t ended = 0;
#pragma unroll
        for (int v = 0; v < VALUES_A_LANE; v++) {
            ended += int32_t(end[v]) < first;
            if (uint32_t at = end[v] - first; at < WARP * CHUNK)
                atomicAdd(marks + at / 4, 1 << at % 4 * 8);
        }
        __syncwarp();
        uint4 sums = *own;
        sums.x *= EACH_BYTE;
        sums.y = (sums.y + (sums.x >> 24)) * EACH_BYTE;
        sums.z = (sums.z + (sums.y >> 24)) * EACH_BYTE;
        sums.w = (sums.w + (sums.z >> 24)) * EACH_BYTE;
        uint32_t before =
            (warp_reduce(ended, add()) + warp_scan(sums.w >> 24, add()) - (sums.w >> 24)) *
            EACH_BYTE;
        return {(sums.x + before) ^ flip, (sums.y + before) ^ flip, (sums.z + before) ^ flip,
                (sums.w + before) ^ flip};
    }
};

DEVICE_FUNCTION uint32_t *cleared_histogram()
{
    uint32_t *histogram = dynamic_shared<uint32_t>() + warp_index() * VALUES;
#pragma unroll
    for (int v = 0; v < VALUES_A_LANE; v++)
        histogram[v * WARP + lane_index()] = 0;
    __syncwarp();
    return histogram;
}

DEVICE_FUNCTION void count_runs(const sort_views &job, const line_runs &runs, uint32_t first,
                                uint32_t step, uint32_t *histogram)
{
    runs.each(job.source(), first, step,
              [&](const uint8_t *samples, ptrdiff_t stride, int length, uint32_t) {
                  count_run(histogram, samples, stride, length);
              });
}

template <class Job>
__global__ void __launch_bounds__(COUNT_WARPS *WARP)
    sort_short_lines(const __grid_constant__ Job given)
{
    auto [job, block] = own_job(given);
    uint32_t number = block * COUNT_WARPS + warp_index();
    if (number >= lines_count(&job.lines))
        return;
    line_runs runs(job, number);
    uint32_t *histogram = cleared_histogram();
    count_runs(job, runs, 0, 1, histogram);
    __syncwarp();
    runs.each(job.destination, 0, 1, run_filler(histogram, job.key.order.descending, histogram));
}

template <bool Fills>
__global__ void __launch_bounds__(COUNT_WARPS *WARP)
    sort_long_lines(const __grid_constant__ counted_job job)
{
    uint32_t number = blockIdx.x / job.blocks_a_line, step = job.blocks_a_line * COUNT_WARPS;
    uint32_t first = blockIdx.x % job.blocks_a_line * COUNT_WARPS + warp_index();
    uint32_t *of_line = job.histograms.own() + size_t(number) * VALUES, *own = cleared_histogram();
    line_runs runs(job.views, number);
    if (Fills)
        return runs.each(job.views.destination, first, step,
                         run_filler(of_line, job.views.key.order.descending, own));
    count_runs(job.views, runs, first, step, own);
    __syncthreads();
    for (int value = threadIdx.x; value < VALUES; value += COUNT_WARPS * WARP) {
        uint32_t sum = 0;
#pragma unroll
        for (int warp = 0; warp < COUNT_WARPS; warp++)
            sum += dynamic_shared<uint32_t>()[warp * VALUES + value];
        if (sum > 0)
            atomicAdd(of_line + value, sum);
    }
}

} // namespace

bool counts_in_warps(const sort_job &job)
{
    return longest_reach(job.lines, 1) <= LONGEST_FOR_A_WARP;
}

pxw_status sort_by_counting(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    uint32_t lines = lines_count(&job.lines), longest = longest_reach(job.lines, 1);
    bool is_short = counts_in_warps(job);
    per_image<uint32_t> histograms = scratch.take<uint32_t>(is_short ? 0 : size_t(lines) * VALUES);
    if (scratch.is_measuring())
        return PXW_OK;

    launch_shape shape = {{}, COUNT_WARPS * WARP, COUNT_WARPS * VALUES * WORD};
    if (is_short)
        return launch_on_lines(gpu, sort_short_lines<sort_views>, sort_short_lines<listed_sort>,
                               shape, COUNT_WARPS, job);
    counted_job work = {views_of(job),
                        std::min<uint32_t>(divide_up<uint32_t>(longest, COUNT_WARPS * RUN),
                                           8 * gpu.multiprocessors),
                        histograms};
    shape.blocks = dim3(lines * work.blocks_a_line, 1, scratch.images);
    TRY(scratch.clear(gpu, histograms, size_t(lines) * VALUES));
    TRY(launch(gpu, sort_long_lines<false>, shape, work));
    return launch(gpu, sort_long_lines<true>, shape, work);
}
