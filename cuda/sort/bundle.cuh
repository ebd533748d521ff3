/* A column or a slanted line meets each row of the image in a pixel or two, which is slow to fetch.
 * A bundle of neighbouring lines meets it in a run. So a warp takes a tile of a bundle, 32
 * positions of all its lines, and turns it in shared memory:
 *
 *     in the image, lanes lie along x         in hand, each lane has one position
 *
 *              line 0 1 2 3                           lane 0 1 2
 *     position 0    a b c d                        line 0  a e i
 *              1    e f g h          <->                1  b f j
 *              2    i j k l                             2  c g k
 *                                                       3  d h l */
#pragma once

#include "cuda/sort/block_radix.cuh"
#include "cuda/sort/sort.cuh"

template <int Lines>
struct bundle {
    int32_t first_line;
    line_extent all; /* The positions that any of its lines has. */
    line_extent own; /* Of line `own_line`; empty past the last line. */

    static int count(const line_set &lines)
    {
        return 1 + (lines_count(&lines) - 1) / Lines;
    }

    /* All lanes together, since each finds one line's extent. */
    DEVICE_FUNCTION bundle(const line_set &lines, int number, int own_line = 0)
        : first_line(lines_first(&lines) + number * Lines)
    {
        int last = min(Lines, lines_count(&lines) - number * Lines) - 1;
        line_extent one = line_extent_of(&lines, first_line + min(lane_index(), last));
        all.first = ~warp_reduce(~uint32_t(one.first), larger());
        all.length = warp_reduce(uint32_t(one.first + one.length), larger()) - all.first;
        own.first = __shfl_sync(ALL_LANES, one.first, own_line);
        own.length = own_line <= last ? __shfl_sync(ALL_LANES, one.length, own_line) : 0;
    }
};

/* Steep lines cross the rows, and shallow ones run nearly along them. A tile takes TILE_WORDS of
 * shared memory for each word of a pixel, which is the size of a warp's counters, so
 * that a sort can lend it those.
 */
constexpr int TILE_WORDS = block_radix::COUNTERS * WARP;

template <bool Steep, int Lines>
class bundle_tile
{
    /* Or the compiler would hold addresses in registers all through the sort. */
    const int lane = opaque(lane_index());

  public:
    const int position; /* This lane's, counted from the bundle's first. */

    DEVICE_FUNCTION bundle_tile(const line_set &lines, bundle<Lines> bundle, int start,
                                int words = 1)
        : position(start + lane),
          shared(dynamic_shared<uint32_t>() +
                 opaque((threadIdx.y * blockDim.x + threadIdx.x) / WARP) * words * TILE_WORDS)
    {
        direction = lines.backward ? -1 : 1;
        major_size = Steep ? lines.height : lines.width;
        minor_size = Steep ? lines.width : lines.height;
        major = lines_mirror(&lines, bundle.all.first + start + first_along());
        minor = bundle.first_line - lines_drift(&lines, major);
        rate = opaque(direction * lines.slope);
        fraction = lines_drift_fraction(&lines, major);
    }

    /* A word of the pixel that a line has at this lane's position. */
    DEVICE_FUNCTION uint32_t &of_line(int line, int word_index = 0) const
    {
        return shared[word_index * TILE_WORDS + line * PITCH + lane];
    }

    template <int Batch, class Format>
    DEVICE_FUNCTION void load(const word_view &view, Format format) const
    {
        each_batch<Batch>([&](auto where, auto pixels, int first) {
            pixels.template load<true>(view, format, where);
            pixels.each_word(format, [&](uint32_t word, int i, int word_index) {
                shared_at(first + i, word_index) = word;
            });
        });
    }

    template <int Batch, class Format>
    DEVICE_FUNCTION void store(const word_view &view, Format format) const
    {
        each_batch<Batch>([&](auto where, auto pixels, int first) {
            pixels.each_word(format, [&](uint32_t &word, int i, int word_index) {
                word = shared_at(first + i, word_index);
            });
            pixels.store(view, format, where);
        });
    }

  private:
    /* In the image a warp covers the tile in `Lines` steps, each with DEPTH positions of steep
     * lines. */
    static constexpr int DEPTH = WARP / Lines, PITCH = Steep ? WARP + DEPTH : WARP;
    static_assert(Lines * PITCH <= TILE_WORDS);
    uint32_t *const shared;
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

    DEVICE_FUNCTION uint32_t &shared_at(int step, int word_index) const
    {
        return shared[word_index * TILE_WORDS + line_at(step) * PITCH + first_along() +
                      along_at(step)];
    }

    DEVICE_FUNCTION coordinate coordinate_at(int line, int along) const
    {
        int32_t on_major = major + direction * along;
        int32_t on_minor = minor + line - (Steep ? (fraction + rate * along) >> 16 : 0);
        return {Steep ? on_minor : on_major, Steep ? on_major : on_minor,
                uint32_t(on_major) < major_size && uint32_t(on_minor) < minor_size};
    }

    template <int Batch, class Work>
    DEVICE_FUNCTION void each_batch(Work work) const
    {
        constexpr int LAST = Lines - 1;
        bool inside = coordinate_at(Steep ? line_at(0) : 0, 0).present &&
                      coordinate_at(Steep ? line_at(0) : LAST, along_at(LAST)).present;
        auto in_batches = [&](auto count, bool whole) {
#pragma unroll 1
            for (int first = 0; first < Lines; first += count.value) {
                auto where = [&](int i) {
                    coordinate at = coordinate_at(line_at(first + i), along_at(first + i));
                    return coordinate{at.x, at.y, whole || at.present};
                };
                work(where, pixel_batch<count.value>(), first);
            }
        };
        __syncwarp();
        if (__all_sync(ALL_LANES, inside))
            in_batches(constant<Batch>(), true);
        else
            in_batches(constant<Batch / 2>(), false);
        __syncwarp();
    }
};
