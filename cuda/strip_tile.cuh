/* A warp moves 32 positions of 32 neighbouring lines between the image and rows of scratch, through
 * shared memory. In the image its lanes lie along x: across steep lines, and along shallow ones. */
#pragma once

#include "cuda/held_line.cuh"

constexpr int STRIP_LINES = WARP;

struct strips_job {
    word_view source, destination;
    sort_views straight; /* Sorts the scratch in place. */
    uint32_t *arrivals;  /* Zeroed. */
    int strips;
};

/* Lines, the positions that any of them has, and their place in the scratch. */
struct strip {
    int32_t first_line, last_line;
    int32_t first_position, length;
    int32_t first_row;

    DEVICE_FUNCTION strip(const line_set &lines, int number, int32_t first_row)
        : first_row(first_row)
    {
        first_line = lines_first(&lines) + number * STRIP_LINES;
        last_line = first_line + min(STRIP_LINES, lines_count(&lines) - number * STRIP_LINES) - 1;
        line_extent a = line_extent_of(&lines, first_line), b = line_extent_of(&lines, last_line);
        first_position = min(a.first, b.first);
        length = max(a.first + a.length, b.first + b.length) - first_position;
    }
};

template <bool Steep, class Format>
class strip_tile
{
  public:
    /* `x` is the tile's place in the scratch. */
    DEVICE_FUNCTION strip_tile(const strips_job &job, Format format, strip strip, int x)
        : job(job), format(format), in_scratch{x + lane, strip.first_row, true}
    {
        const line_set &lines = job.straight.lines;
        direction = lines.backward ? -1 : 1;
        major_size = Steep ? lines.height : lines.width;
        minor_size = Steep ? lines.width : lines.height;
        major = lines_mirror(&lines, strip.first_position + x) + (Steep ? 0 : direction * lane);
        minor = strip.first_line - lines_drift(&lines, major);
        rate = direction * lines.slope;
        fraction = lines_drift_fraction(&lines, major);
    }

    DEVICE_FUNCTION void straighten(int column) const
    {
        each_batch([&](auto where, auto count, int first) {
            uint32_t word[count.value];
            load_words(job.source, format, column, where, word);
#pragma unroll
            for (int i = 0; i < count.value; i++)
                shared_at(first + i) = word[i];
        });
        __syncwarp();
        uint32_t *row = scratch(column);
#pragma unroll 8
        for (int line = 0; line < STRIP_LINES; line++, row += scratch_pitch())
            __stcg(row, shared[line * PITCH + lane]);
        __syncwarp();
    }

    DEVICE_FUNCTION void put_back(int column) const
    {
        uint32_t sorted[STRIP_LINES], *row = scratch(column);
#pragma unroll
        for (int line = 0; line < STRIP_LINES; line++, row += scratch_pitch())
            sorted[line] = __ldcg(row);
#pragma unroll
        for (int line = 0; line < STRIP_LINES; line++)
            shared[line * PITCH + lane] = sorted[line];
        __syncwarp();
        each_batch([&](auto where, auto count, int first) {
            uint32_t word[count.value];
#pragma unroll
            for (int i = 0; i < count.value; i++)
                word[i] = shared_at(first + i);
            store_words(job.destination, format, column, where, word);
        });
        __syncwarp();
    }

  private:
    static constexpr int PITCH = Steep ? WARP + 1 : WARP;
    /* Or the compiler would hold addresses in registers all through the sort. */
    const int lane = opaque(lane_index());
    uint32_t *const shared =
        dynamic_shared<uint32_t>() + opaque(warp_index()) * STRIP_LINES * PITCH;
    const strips_job &job;
    Format format;
    place in_scratch;
    int32_t major, minor; /* Of the first line, at this lane's first position. */
    int32_t direction, rate, fraction;
    uint32_t major_size, minor_size;

    /* Turning shallow lines with their drift keeps a step's pixels in two rows of the image. */
    DEVICE_FUNCTION int line_at(int step) const
    {
        return Steep ? lane : (step - minor) & (STRIP_LINES - 1);
    }

    DEVICE_FUNCTION uint32_t &shared_at(int step) const
    {
        return shared[line_at(step) * PITCH + (Steep ? step : lane)];
    }

    DEVICE_FUNCTION place place_at(int line, int along) const
    {
        int32_t on_major = major + direction * along;
        int32_t on_minor = minor + line - (Steep ? (fraction + rate * along) >> 16 : 0);
        return {Steep ? on_minor : on_major, Steep ? on_major : on_minor,
                uint32_t(on_major) < major_size && uint32_t(on_minor) < minor_size};
    }

    template <class Work>
    DEVICE_FUNCTION void each_batch(Work work) const
    {
        constexpr int LAST = WARP - 1;
        bool inside = Steep ? place_at(lane, 0).present && place_at(lane, LAST).present
                            : place_at(0, 0).present && place_at(LAST, 0).present;
        auto in_batches = [&](auto count, bool whole) {
#pragma unroll 1
            for (int first = 0; first < WARP; first += count.value) {
                auto where = [&](int i) {
                    place at = place_at(line_at(first + i), Steep ? first + i : 0);
                    return place{at.x, at.y, whole || at.present};
                };
                work(where, count, first);
            }
        };
        if (__ballot_sync(ALL_LANES, inside) == ALL_LANES)
            in_batches(constant<16>(), true);
        else
            in_batches(constant<8>(), false);
    }

    DEVICE_FUNCTION uint32_t *scratch(int column) const
    {
        return pieces<uint32_t, WORD>::at(job.straight.source, format, column * WORD, in_scratch);
    }

    DEVICE_FUNCTION ptrdiff_t scratch_pitch() const
    {
        return job.straight.source.channel[0].row_stride >> 2;
    }
};
