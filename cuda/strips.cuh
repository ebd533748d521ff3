/* Lines that are not rows, on any card and with any key. A team of 32 blocks takes a strip.
 * Together they straighten it into rows of scratch, each block sorts one row, and together they put
 * it back. Little scratch is in use at a time, so most of it stays in the cache. */
#pragma once

#include "cuda/strip_tile.cuh"

#include <cuda/atomic>

constexpr int TEAM_LINES = WARP;
using team_strip = strip<TEAM_LINES>;

struct strips_job {
    word_view source, destination;
    sort_views straight; /* Sorts the scratch in place. */
    uint32_t *arrivals;  /* Zeroed. */
    int strips;
};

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
            count().fetch_add(1, cuda::memory_order_release);
    }

    DEVICE_FUNCTION void wait(int round) const
    {
        uint32_t all = (round + 1) * TEAM_LINES * (blockDim.x / WARP);
        if (lane_index() == 0)
            while (count().load(cuda::memory_order_acquire) < all)
                __nanosleep(100);
        __syncwarp();
    }

  private:
    uint32_t *arrivals;

    DEVICE_FUNCTION cuda::atomic_ref<uint32_t, cuda::thread_scope_device> count() const
    {
        return cuda::atomic_ref<uint32_t, cuda::thread_scope_device>(*arrivals);
    }
};

/* The strip that this block's team takes in a round. It goes back and forth over the teams, since
 * slanted lines grow and then shrink. */
DEVICE_FUNCTION int strip_number(int round)
{
    return round * gridDim.y + (round % 2 ? gridDim.y - 1 - blockIdx.y : blockIdx.y);
}

DEVICE_FUNCTION team_strip strip_in(const strips_job &job, int round)
{
    return {job.straight.lines, strip_number(round)};
}

/* Calls `work(tile, column, scratch, pitch)` for each word of a pixel. A warp may refill its part
 * of the scratch as soon as it has emptied it. */
template <class Format, class Work>
DEVICE_FUNCTION void each_word_tile(const strips_job &job, Format format, int round, Work work)
{
    const word_view &rows = job.straight.source;
    auto each_word = [&](auto tile) {
        place first = {tile.position, int32_t(blockIdx.y) * TEAM_LINES, true};
#pragma unroll 1
        for (int column = 0; column < pixel_words(format); column++)
            work(tile, column, pieces<uint32_t, WORD>::at(rows, format, column * WORD, first),
                 rows.channel[0].row_stride / WORD);
    };
    const line_set &lines = job.straight.lines;
    team_strip strip = strip_in(job, round);
    lines.steep ? each_tile<true>(lines, strip, each_word)
                : each_tile<false>(lines, strip, each_word);
}

template <class Format>
DEVICE_FUNCTION void straighten(const strips_job &job, Format format, int round)
{
    each_word_tile(job, format, round, [&](auto tile, int column, uint32_t *row, ptrdiff_t pitch) {
        uint32_t word[TEAM_LINES];
        tile.load(job.source, format, column, word);
#pragma unroll
        for (int line = 0; line < TEAM_LINES; line++, row += pitch)
            __stcg(row, word[line]);
    });
}

template <class Format>
DEVICE_FUNCTION void put_back(const strips_job &job, Format format, int round)
{
    each_word_tile(job, format, round, [&](auto tile, int column, uint32_t *row, ptrdiff_t pitch) {
        uint32_t sorted[TEAM_LINES];
#pragma unroll
        for (int line = 0; line < TEAM_LINES; line++, row += pitch)
            sorted[line] = __ldcg(row);
        tile.store(job.destination, format, column, sorted);
    });
}

template <class Sorter>
DEVICE_FUNCTION void sort_own_line(const strips_job &job, team_strip strip)
{
    if (strip.own.length > 0)
        Sorter::sort(job.straight, {{strip.first_line + strip.own_line(), strip.own.first},
                                    strip.own.length,
                                    strip.own.first - strip.all.first,
                                    int32_t(blockIdx.y) * TEAM_LINES + strip.own_line()});
}

/* x is the line in the strip, and y the team. */
template <class Sorter>
LINE_KERNEL void sort_strip_lines(const __grid_constant__ strips_job job)
{
    auto format = Sorter::format(job.straight);
    team_stage straightened(job.arrivals + blockIdx.y * TEAM_COUNT_WORDS);
    team_stage sorted(job.arrivals + blockIdx.y * TEAM_COUNT_WORDS + WARP);
#pragma unroll 1
    for (int round = 0; strip_number(round) < job.strips; round++) {
        straighten(job, format, round);
        straightened.arrive();
        straightened.wait(round);
        __syncthreads();
        sort_own_line<Sorter>(job, strip_in(job, opaque(round)));
        __syncthreads();
        sorted.arrive();
        sorted.wait(round);
        put_back(job, format, opaque(round));
    }
}
