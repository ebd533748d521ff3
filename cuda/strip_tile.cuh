/* Neighbouring lines can be read and written in coalesced pieces, a tile at a time. */
#pragma once

#include "cuda/held_line.cuh"
#include "cuda/line_radix.cuh"

/* Neighbouring lines, which go to neighbouring blocks, or to the rows of a block's threads. */
template <int Lines>
struct strip {
    int32_t first_line;
    line_extent all; /* The positions that any of them has. */
    line_extent own; /* Empty past the last line. */

    static int count(const line_set &lines)
    {
        return 1 + (lines_count(&lines) - 1) / Lines;
    }

    static DEVICE_FUNCTION int own_line()
    {
        return (blockIdx.x * blockDim.y + threadIdx.y) % Lines;
    }

    /* All lanes together, since each finds one line's extent. */
    DEVICE_FUNCTION strip(const line_set &lines, int number)
        : first_line(lines_first(&lines) + number * Lines)
    {
        int last = min(Lines, lines_count(&lines) - number * Lines) - 1;
        line_extent one = line_extent_of(&lines, first_line + min(lane_index(), last));
        all.first = ~warp_reduce(~uint32_t(one.first), larger());
        all.length = warp_reduce(uint32_t(one.first + one.length), larger()) - all.first;
        own.first = __shfl_sync(ALL_LANES, one.first, own_line());
        own.length = own_line() <= last ? __shfl_sync(ALL_LANES, one.length, own_line()) : 0;
    }
};

/* A warp's 32 positions of a strip. Each lane has one position's word of every line, but in the
 * image the lanes lie along x: across steep lines, and along shallow ones. The words turn from one
 * order to the other in the warp's own counters, which must be free. */
template <bool Steep, int Lines>
class strip_tile
{
    /* Or the compiler would hold addresses in registers all through the sort. */
    const int lane = opaque(lane_index());

  public:
    const int position; /* This lane's, counted from the strip's first. */

    DEVICE_FUNCTION strip_tile(const line_set &lines, strip<Lines> strip, int start)
        : position(start + lane)
    {
        direction = lines.backward ? -1 : 1;
        major_size = Steep ? lines.height : lines.width;
        minor_size = Steep ? lines.width : lines.height;
        major = lines_mirror(&lines, strip.all.first + start + first_along());
        minor = strip.first_line - lines_drift(&lines, major);
        rate = direction * lines.slope;
        fraction = lines_drift_fraction(&lines, major);
    }

    template <class Format>
    DEVICE_FUNCTION void load(const word_view &view, Format format, int column,
                              uint32_t (&of_line)[Lines]) const
    {
        each_batch([&](auto where, auto count, int first) {
            uint32_t word[count.value];
            load_words<true>(view, format, column, where, word);
#pragma unroll
            for (int i = 0; i < count.value; i++)
                shared_at(first + i) = word[i];
        });
#pragma unroll
        for (int line = 0; line < Lines; line++)
            of_line[line] = shared[line * PITCH + lane];
    }

    template <class Format>
    DEVICE_FUNCTION void store(const word_view &view, Format format, int column,
                               const uint32_t (&of_line)[Lines]) const
    {
#pragma unroll
        for (int line = 0; line < Lines; line++)
            shared[line * PITCH + lane] = of_line[line];
        each_batch([&](auto where, auto count, int first) {
            uint32_t word[count.value];
#pragma unroll
            for (int i = 0; i < count.value; i++)
                word[i] = shared_at(first + i);
            store_words(view, format, column, where, word);
        });
    }

  private:
    /* A step covers so many positions of steep lines. */
    static constexpr int DEPTH = WARP / Lines, PITCH = Steep ? WARP + DEPTH : WARP;
    static constexpr int ROOM = line_radix::COUNTERS * WARP;
    static_assert(Lines * PITCH <= ROOM);
    uint32_t *const shared =
        dynamic_shared<uint32_t>() + opaque((threadIdx.y * blockDim.x + threadIdx.x) / WARP) * ROOM;
    int32_t major, minor; /* Of the first line, at this lane's first position. */
    int32_t direction, rate, fraction;
    uint32_t major_size, minor_size;

    DEVICE_FUNCTION int first_along() const
    {
        return !Steep ? lane : DEPTH > 1 ? uint32_t(lane) / Lines : 0;
    }

    static DEVICE_FUNCTION int along_at(int step)
    {
        return Steep ? step * DEPTH : 0;
    }

    /* Turning shallow lines with their drift keeps a step's pixels in few rows of the image. */
    DEVICE_FUNCTION int line_at(int step) const
    {
        return (Steep ? lane : step - minor) & (Lines - 1);
    }

    DEVICE_FUNCTION uint32_t &shared_at(int step) const
    {
        return shared[line_at(step) * PITCH + first_along() + along_at(step)];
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
        constexpr int LAST = Lines - 1;
        bool inside = place_at(Steep ? line_at(0) : 0, 0).present &&
                      place_at(Steep ? line_at(0) : LAST, along_at(LAST)).present;
        auto in_batches = [&](auto count, bool whole) {
#pragma unroll 1
            for (int first = 0; first < Lines; first += count.value) {
                auto where = [&](int i) {
                    place at = place_at(line_at(first + i), along_at(first + i));
                    return place{at.x, at.y, whole || at.present};
                };
                work(where, count, first);
            }
        };
        __syncwarp();
        if (__all_sync(ALL_LANES, inside))
            in_batches(constant<16>(), true);
        else
            in_batches(constant<8>(), false);
        __syncwarp();
    }
};

/* Shares out a strip's tiles among its warps. A warp always gets the same ones. */
template <bool Steep, int Lines, class Work>
DEVICE_FUNCTION void each_tile(const line_set &lines, strip<Lines> strip, Work work)
{
#pragma unroll 1
    for (int start = (warp_index() * Lines + strip.own_line()) * WARP; start < strip.all.length;
         start += blockDim.x * Lines)
        work(strip_tile<Steep, Lines>(lines, strip, start));
}
