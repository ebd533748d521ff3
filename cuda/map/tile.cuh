/* A rectangle of pixels, which a warp loads into shared memory and stores from there. Its even rows
 * lie before its odd ones, so that those which share chroma are half a plane apart. */
#pragma once

#include "cuda/map/program.cuh"
#include "cuda/map/tile_runs.cuh"

/* So many pixels fill whole chunks of any plane, chroma too, and make room for a skewed row. */
constexpr int ROW_UNIT = 2 * CHUNK;

/* Reads part of the program in a few loads. Field by field, each choice would wait for another. */
template <class Part>
DEVICE_FUNCTION Part fetch(const Part &part)
{
    static_assert(alignof(Part) == sizeof(uint64_t));
    uint64_t words[sizeof part / sizeof(uint64_t)];
#pragma unroll
    for (unsigned i = 0; i < sizeof words / sizeof *words; i++) {
        words[i] = reinterpret_cast<const uint64_t *>(&part)[i];
        asm("" : "+l"(words[i]));
    }
    Part copy;
    memcpy(&copy, words, sizeof copy);
    return copy;
}

struct tile {
    const map_program &job;
    const table_entry *entry; /* Null if no view is a list. */
    uint32_t image;
    uint32_t image_width, image_height;
    uint32_t x, y;
    int width;
    uint32_t memory; /* As a shared address. */

    DEVICE_FUNCTION char *at(tile_place place) const
    {
        return shared_at(memory + place * job.place_size);
    }

    /* Where a run lies in this image. */
    DEVICE_FUNCTION pxw_channel find(const map_run &run) const
    {
        if (entry && run.listed)
            return listed_channel(*entry, run.column, run.data);
        return {static_cast<char *>(run.data) + image * run.image_stride, run.pixel_stride,
                run.row_stride};
    }

    DEVICE_FUNCTION int even_rows() const
    {
        return (job.tile_rows + 1) >> 1;
    }

    /* From a plane's first sample to its last, with the gaps between rows. */
    DEVICE_FUNCTION int samples(bool half_width = false, bool half_height = false) const
    {
        int rows = job.tile_rows >> half_height;
        return ((rows - 1) * job.row_capacity + width + half_width) >> half_width;
    }
};

/* A row of one run, within a tile. */
struct run_row {
    uintptr_t global;
    uint32_t shared;
    int bytes;
};

/* Each lane works out one row of one run, and the warp then moves them in turn. Past the image's
 * end its last row is loaded again, and so counts twice in chroma. */
struct tile_rows {
    const map_side &side;
    const map_run run; /* This lane's. */
    run_row own;
    bool present;
    bool inner; /* A row follows it in memory, a chunk or more further on. */

    DEVICE_FUNCTION tile_rows(const tile &tile, const map_side &side, bool stored)
        : side(side), run(fetch(side.run[lane_index() % MOST_RUNS]))
    {
        const map_program &job = tile.job;
        pxw_channel found = tile.find(run);
        int row = lane_index() / MOST_RUNS;
        uint32_t y = min(tile.y + row, tile.image_height - 1);
        bool repeated = (y != tile.y + row) | (row & run.half_height);
        present = (run.pixel_size > 0) & (row < job.tile_rows) & !(stored & repeated);
        inner = (y > run.half_height) & (y + 1 + run.half_height < tile.image_height) &
                (llabs(found.row_stride) >= CHUNK);
        unsigned before = (row % 2 * tile.even_rows() + row / 2) * job.row_capacity;
        own = {reinterpret_cast<uintptr_t>(found.data) +
                   (tile.x >> run.half_width) * found.pixel_stride +
                   (y >> run.half_height) * found.row_stride,
               tile.memory + run.place * job.place_size +
                   (before >> run.half_width) * run.pixel_size,
               bytes_of(tile.width)};
    }

    DEVICE_FUNCTION int bytes_of(int pixels) const
    {
        return ((pixels + run.half_width) >> run.half_width) * run.pixel_size - run.unreadable;
    }

    /* Calls `work(run, global, shared, bytes)` for the `row` of each lane that has one `wanted`. */
    template <class Work>
    DEVICE_FUNCTION void each(bool wanted, run_row row, Work work) const
    {
#pragma unroll 1
        for (uint32_t left = __ballot_sync(ALL_LANES, present && wanted); left != 0;
             left &= left - 1) {
            unsigned lane = __ffs(left) - 1;
            auto its = [=](auto own) { return __shfl_sync(ALL_LANES, own, lane); };
            work(side.run[lane % MOST_RUNS], global_at(its(row.global)), shared_at(its(row.shared)),
                 its(row.bytes));
        }
    }
};

/* The general path: a sample at a time, or a byte at a time where samples are misaligned. */
DEVICE_FUNCTION void copy_samples(char *to, ptrdiff_t to_step, const char *from,
                                  ptrdiff_t from_step, int size, int bytes)
{
    uintptr_t all = reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | to_step |
                    from_step | size;
    auto copy_as = [=](auto unit) {
        using Unit = decltype(unit);
#pragma unroll 1
        for (int byte = 0; byte < size; byte += sizeof unit) {
            char *own_to = to + lane_index() * to_step + byte;
            const char *own_from = from + lane_index() * from_step + byte;
#pragma unroll 1
            for (int i = lane_index(); i < bytes >> size / 2; i += WARP) {
                *reinterpret_cast<Unit *>(own_to) = *reinterpret_cast<const Unit *>(own_from);
                own_to += WARP * to_step, own_from += WARP * from_step;
            }
        }
    };
    all % 4 == 0 ? copy_as(uint32_t()) : all % 2 == 0 ? copy_as(uint16_t()) : copy_as(uint8_t());
}

/* A row arrives `skew` bytes late, behind bytes that share its first chunk and so cannot fault. Its
 * last chunk is read whole only where the image goes on, since an allocation may end there. */
DEVICE_FUNCTION void load(const tile &tile)
{
    tile_rows rows(tile, tile.job.source, false);
    bool strided = rows.run.strided;
    int skew = rows.own.global % CHUNK, end = skew + rows.own.bytes;
    int readable =
        rows.bytes_of(min(tile.image_width - tile.x, tile.width + ROW_UNIT)) + rows.inner * CHUNK;
    run_row chunks = {rows.own.global - skew, rows.own.shared,
                      min(end + CHUNK - 1, skew + readable) & -CHUNK};
    rows.each(!strided, chunks, [](auto &, char *global, char *shared, int bytes) {
        request_chunks(shared, global, bytes);
    });
#pragma unroll 1
    for (int at = chunks.bytes; at < end && rows.present && !strided; at++)
        shared_at(chunks.shared)[at] = global_at(chunks.global)[at];
    rows.each(strided, rows.own, [&](auto &run, char *global, char *shared, int bytes) {
        copy_samples(shared, run.pixel_size, global, tile.find(run).pixel_stride, run.pixel_size,
                     bytes);
    });
    await_runs();
    rows.each(!strided && skew != 0, rows.own, [](auto &, char *global, char *shared, int bytes) {
        remove_skew(shared, chunk_skew(global), bytes);
    });
    __syncwarp();
}

DEVICE_FUNCTION void store(const tile &tile)
{
    tile_rows rows(tile, tile.job.destination, true);
    bool whole = !rows.run.strided && (rows.own.global | rows.own.bytes) % CHUNK == 0;
    rows.each(whole, rows.own, [](auto &, char *global, char *shared, int bytes) {
        store_chunks(global, shared, bytes, [](const uint4 *chunk) { return *chunk; });
    });
    rows.each(!whole, rows.own, [&](auto &run, char *global, char *shared, int bytes) {
        if (run.strided)
            copy_samples(global, tile.find(run).pixel_stride, shared, run.pixel_size,
                         run.pixel_size, bytes);
        else
            store_ragged(global, shared, bytes);
    });
}
