/* Lines that are not rows. A team of 32 blocks takes a strip of 32 neighbouring lines, which can be
 * read and written in coalesced pieces. Together they straighten it into rows of scratch, each
 * block sorts one row, and together they put it back. Little scratch is in use at a time, so most
 * of it stays in the cache. */
#pragma once

#include "cuda/line_radix.cuh"
#include "cuda/strip_tile.cuh"

/* A cache line for each of a team's two counts. */
constexpr int TEAM_COUNT_WORDS = 2 * WARP;

/* Counts the warps of a team that have finished a stage. */
class team_stage
{
  public:
    DEVICE_FUNCTION explicit team_stage(uint32_t *arrivals) : arrivals(arrivals) {}

    DEVICE_FUNCTION void arrive() const
    {
        __syncwarp();
        if (lane_index() == 0)
            __nv_atomic_add(arrivals, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
    }

    DEVICE_FUNCTION void wait(int round) const
    {
        uint32_t all = (round + 1) * STRIP_LINES * (blockDim.x / WARP);
        if (lane_index() == 0)
            while (__nv_atomic_load_n(arrivals, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) <
                   all)
                __nanosleep(100);
        __syncwarp();
    }

  private:
    uint32_t *arrivals;
};

/* The strip that this block's team takes in a round. It goes back and forth over the teams, since
 * slanted lines grow and then shrink. */
DEVICE_FUNCTION int strip_number(int round)
{
    return round * gridDim.y + (round % 2 ? gridDim.y - 1 - blockIdx.y : blockIdx.y);
}

DEVICE_FUNCTION strip strip_in(const strips_job &job, int round)
{
    return {job.straight.lines, strip_number(round), int32_t(blockIdx.y) * STRIP_LINES};
}

/* A warp always takes the same part of the scratch, so it may refill that as soon as it has emptied
 * it. */
template <class Format, class Work>
DEVICE_FUNCTION void each_tile(const strips_job &job, Format format, strip strip, Work work)
{
#pragma unroll 1
    for (int x = (warp_index() * STRIP_LINES + blockIdx.x) * WARP; x < strip.length;
         x += blockDim.x * STRIP_LINES)
#pragma unroll 1
        for (int column = 0; column < pixel_words(format); column++)
            job.straight.lines.steep
                ? work(strip_tile<true, Format>(job, format, strip, x), column)
                : work(strip_tile<false, Format>(job, format, strip, x), column);
}

template <class Sorter>
DEVICE_FUNCTION void sort_own_line(const strips_job &job, strip strip)
{
    if (int32_t line = strip.first_line + blockIdx.x; line <= strip.last_line) {
        line_extent extent = line_extent_of(&job.straight.lines, line);
        Sorter::sort(job.straight, {{line, extent.first},
                                    extent.length,
                                    extent.first - strip.first_position,
                                    strip.first_row + int32_t(blockIdx.x)});
    }
}

/* x is the line in the strip, and y the team. */
template <class Sorter>
LINE_KERNEL void sort_strip_lines(const __grid_constant__ strips_job job)
{
    static_assert(line_radix::COUNTERS > WARP, "the tiles take the counters' place");
    auto format = Sorter::format(job.straight);
    team_stage straightened(job.arrivals + blockIdx.y * TEAM_COUNT_WORDS);
    team_stage sorted(job.arrivals + blockIdx.y * TEAM_COUNT_WORDS + WARP);
#pragma unroll 1
    for (int round = 0; strip_number(round) < job.strips; round++) {
        each_tile(job, format, strip_in(job, round),
                  [](auto tile, int column) { tile.straighten(column); });
        straightened.arrive();
        straightened.wait(round);
        __syncthreads();
        sort_own_line<Sorter>(job, strip_in(job, opaque(round)));
        __syncthreads();
        sorted.arrive();
        sorted.wait(round);
        each_tile(job, format, strip_in(job, opaque(round)),
                  [](auto tile, int column) { tile.put_back(column); });
    }
}
