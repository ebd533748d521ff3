/* Lines that are not rows. A team of 32 blocks takes a strip of 32 neighbouring lines, which can be
 * read and written in coalesced pieces. Together they straighten it into rows of scratch, each
 * block sorts one row, and together they put it back. The scratch is small enough to stay in the
 * cache. */
#pragma once

#include "cuda/line_sorters.cuh"

constexpr int STRIP_LINES = WARP;

struct strips_job {
    word_view source, destination;
    sort_views straight; /* Sorts the scratch in place; a row for each block. */
    uint32_t *arrivals;  /* For each team, from zero. */
    int strips;
};

/* Lines, and the positions that any of them has. */
struct strip {
    int32_t first_line, last_line;
    int32_t first_position, length;

    DEVICE_FUNCTION strip(const line_set &lines, int number)
    {
        first_line = lines_first(&lines) + number * STRIP_LINES;
        last_line = first_line + min(STRIP_LINES, lines_count(&lines) - number * STRIP_LINES) - 1;
        line_extent a = line_extent_of(&lines, first_line), b = line_extent_of(&lines, last_line);
        first_position = min(a.first, b.first);
        length = max(a.first + a.length, b.first + b.length) - first_position;
    }
};

class team_barrier
{
  public:
    DEVICE_FUNCTION explicit team_barrier(uint32_t *arrivals) : arrivals(arrivals) {}

    DEVICE_FUNCTION void meet()
    {
        expected += STRIP_LINES;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(arrivals, 1);
            while (*static_cast<volatile uint32_t *>(arrivals) < expected)
                __nanosleep(20);
            __threadfence();
        }
        __syncthreads();
    }

  private:
    uint32_t *arrivals;
    uint32_t expected = 0;
};

/* 32 positions of a strip, which one warp moves through shared memory. In the image, the lanes lie
 * along x: across steep lines, and along shallow ones. */
template <bool Steep, class Format>
struct strip_tile {
    static constexpr int PITCH = Steep ? WARP + 1 : WARP, BATCH = 16;
    const strips_job &job;
    Format format;
    struct strip strip;
    int x; /* In the scratch. */

    struct cell {
        int line, position; /* In the tile. */
        place image;
    };

    DEVICE_FUNCTION cell cell_at(int step) const
    {
        line_set lines = job.straight.lines;
        lines.whole = false;
        lines.steep = Steep;
        int along = Steep ? step : lane_index();
        int32_t major = lines_mirror(&lines, strip.first_position + x + along);
        int32_t drift = lines_drift(&lines, major);
        /* Turning the lines with the drift keeps a step's pixels in two rows of the image. */
        int line = Steep ? lane_index() : (step + drift) % uint32_t(STRIP_LINES);
        int32_t minor = strip.first_line + line - drift;
        bool present = uint32_t(minor) < uint32_t(lines_minor_size(&lines)) &&
                       uint32_t(major) < uint32_t(lines_major_size(&lines));
        return {line, along, {Steep ? minor : major, Steep ? major : minor, present}};
    }

    DEVICE_FUNCTION uint32_t &shared(int line, int position) const
    {
        return dynamic_shared<uint32_t>()[(warp_index() * STRIP_LINES + line) * PITCH + position];
    }

    DEVICE_FUNCTION uint32_t &scratch(int column, int line) const
    {
        place at = {x + lane_index(), int(blockIdx.y) * STRIP_LINES + line, true};
        return *pieces<uint32_t, WORD>::at(job.straight.source, format, column * WORD, at);
    }

    DEVICE_FUNCTION void straighten(int column) const
    {
#pragma unroll 1
        for (int first = 0; first < WARP; first += BATCH) {
            uint32_t word[BATCH];
            load_words(
                job.source, format, column, [&](int i) { return cell_at(first + i).image; }, word);
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                shared(cell_at(first + i).line, cell_at(first + i).position) = word[i];
        }
        __syncwarp();
#pragma unroll 8
        for (int line = 0; line < STRIP_LINES; line++)
            __stcg(&scratch(column, line), shared(line, lane_index()));
        __syncwarp();
    }

    DEVICE_FUNCTION void put_back(int column) const
    {
        uint32_t sorted[STRIP_LINES];
#pragma unroll
        for (int line = 0; line < STRIP_LINES; line++)
            sorted[line] = __ldcg(&scratch(column, line));
#pragma unroll
        for (int line = 0; line < STRIP_LINES; line++)
            shared(line, lane_index()) = sorted[line];
        __syncwarp();
#pragma unroll 1
        for (int first = 0; first < WARP; first += BATCH) {
            uint32_t word[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                word[i] = shared(cell_at(first + i).line, cell_at(first + i).position);
            store_words(
                job.destination, format, column, [&](int i) { return cell_at(first + i).image; },
                word);
        }
        __syncwarp();
    }
};

/* A warp always takes the same part of the scratch, so one strip may follow another with no barrier
 * between them. */
template <class Format, class Work>
DEVICE_FUNCTION void each_tile(const strips_job &job, Format format, strip strip, Work work)
{
#pragma unroll 1
    for (int x = (warp_index() * STRIP_LINES + blockIdx.x) * WARP; x < strip.length;
         x += blockDim.x * STRIP_LINES)
#pragma unroll 1
        for (int column = 0; column < pixel_words(format); column++)
            job.straight.lines.steep
                ? work(strip_tile<true, Format>{job, format, strip, x}, column)
                : work(strip_tile<false, Format>{job, format, strip, x}, column);
}

/* x is the line in the strip, and y the team. */
template <class Sorter>
__global__ void __launch_bounds__(Sorter::MOST_THREADS)
    sort_strip_lines(const __grid_constant__ strips_job job)
{
    const line_set &lines = job.straight.lines;
    auto format = Sorter::format(job.straight);
    team_barrier team(job.arrivals + blockIdx.y * WARP);
#pragma unroll 1
    for (int number = blockIdx.y; number < job.strips; number += gridDim.y) {
        strip strip(lines, number);
        each_tile(job, format, strip, [](auto tile, int column) { tile.straighten(column); });
        team.meet();
        if (int32_t line = strip.first_line + blockIdx.x; line <= strip.last_line) {
            line_extent extent = line_extent_of(&lines, line);
            int32_t row = blockIdx.y * STRIP_LINES + blockIdx.x;
            Sorter::sort(
                job.straight,
                {{line, extent.first}, extent.length, extent.first - strip.first_position, row});
        }
        team.meet();
        each_tile(job, format, strip, [](auto tile, int column) { tile.put_back(column); });
    }
}
