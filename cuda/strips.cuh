/* Lines that are not rows. A team of 32 blocks takes a strip of 32 neighbouring lines, which can be
 * read and written in coalesced pieces. Together they straighten it into rows of scratch, each
 * block sorts one row, and together they put it back. The scratch is small enough to stay in the
 * cache. */
#pragma once

#include "cuda/line_sorters.cuh"

constexpr int STRIP_LINES = WARP;

struct strips_job {
    word_view source, destination;
    sort_views straight; /* Sorts the scratch in place; a row for each block, x the position. */
    uint32_t *arrivals;  /* For each team, from zero. */
    int strips;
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
template <bool Steep>
struct strip_tile {
    static constexpr int PITCH = Steep ? WARP + 1 : WARP, BATCH = 16;
    const strips_job &job;
    pixel_format format;
    int32_t first_line, first_position;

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
        int32_t major = lines_mirror(&lines, first_position + along);
        int32_t drift = lines_drift(&lines, major);
        /* Turning the lines with the drift keeps a step's pixels in two rows of the image. */
        int line = Steep ? lane_index() : (step + drift) % uint32_t(STRIP_LINES);
        uint32_t minor = first_line + line - drift;
        bool present = minor < uint32_t(lines_minor_size(&lines)) &&
                       uint32_t(major) < uint32_t(lines_major_size(&lines));
        return {line, along, {Steep ? minor : major, Steep ? major : minor, present}};
    }

    DEVICE_FUNCTION uint32_t &shared(int line, int position) const
    {
        return dynamic_shared<uint32_t>()[(warp_index() * STRIP_LINES + line) * PITCH + position];
    }

    DEVICE_FUNCTION uint32_t &scratch(int column, int line) const
    {
        place at = {uint32_t(first_position + lane_index()), blockIdx.y * STRIP_LINES + line, true};
        return piece_at<uint32_t>(job.straight.source, format, column * WORD, at);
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

/* A position always goes to the same warp of the team, so one strip may follow another with no
 * barrier between them. */
template <bool Steep, class Work>
DEVICE_FUNCTION void each_tile(const strips_job &job, pixel_format format, int32_t first_line,
                               line_extent reach, Work work)
{
    int stride = blockDim.x * STRIP_LINES, end = reach.first + reach.length;
#pragma unroll 1
    for (int first = (warp_index() * STRIP_LINES + blockIdx.x) * WARP; first < end; first += stride)
#pragma unroll 1
        for (int column = 0; column < pixel_words(format) && first + WARP > reach.first; column++)
            work(strip_tile<Steep>{job, format, first_line, first}, column);
}

/* The positions that any of the lines from `first` to `last` has. */
DEVICE_FUNCTION line_extent strip_reach(const line_set &lines, int32_t first, int32_t last)
{
    line_extent a = line_extent_of(&lines, first), b = line_extent_of(&lines, last);
    int32_t begin = min(a.first, b.first);
    return {begin, max(a.first + a.length, b.first + b.length) - begin};
}

/* x is the line in the strip, and y the team. */
template <class Sorter, bool Steep>
__global__ void __launch_bounds__(Sorter::MOST_THREADS)
    sort_strip_lines(const __grid_constant__ strips_job job)
{
    const line_set &lines = job.straight.lines;
    pixel_format format = Sorter::format(job.straight);
    team_barrier team(job.arrivals + blockIdx.y * WARP);
    int32_t last_line = lines_first(&lines) + lines_count(&lines) - 1;
#pragma unroll 1
    for (int strip = blockIdx.y; strip < job.strips; strip += gridDim.y) {
        int32_t first_line = lines_first(&lines) + strip * STRIP_LINES;
        int32_t line = first_line + blockIdx.x;
        line_extent reach =
            strip_reach(lines, first_line, min(first_line + STRIP_LINES - 1, last_line));
        each_tile<Steep>(job, format, first_line, reach,
                         [](auto tile, int column) { tile.straighten(column); });
        team.meet();
        if (line <= last_line) {
            line_extent extent = line_extent_of(&lines, line);
            Sorter::sort(job.straight, {{line, extent.first},
                                        extent.length,
                                        uint32_t(extent.first),
                                        blockIdx.y * STRIP_LINES + blockIdx.x});
        }
        team.meet();
        each_tile<Steep>(job, format, first_line, reach,
                         [](auto tile, int column) { tile.put_back(column); });
    }
}
