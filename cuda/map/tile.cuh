/* Some pixels of one row, which a warp loads into planes in shared memory, and stores from there.
 */
#pragma once

#include "cuda/map/tile_planes.cuh"

constexpr uint32_t IN_ORDER = 0x3210;

/* A view as runs of bytes: one of packed pixels, or one for each channel. */
struct map_side {
    pxw_channel run[4];
    ptrdiff_t image_stride;
    int runs, slots, size;
    int unreadable; /* Bytes at the end of a row's last pixel. */
    bool strided;
    uint32_t slot_of, channel_in; /* A hexadecimal digit for each channel, and for each slot. */
    int listed;                   /* Where its runs are among an image's offsets, or -1. */
};

struct tile {
    uint32_t x, y, image;
    const ptrdiff_t *offsets; /* Of this image's runs in lists; null if no view can be one. */
    int pixels, capacity;
    int reach; /* Its pixels, and up to a chunk's worth more from the same row. */
    char *buffer, *spare;
    int size;       /* Of a sample in `buffer`. */
    uint32_t order; /* A hexadecimal digit for each channel: its plane in `buffer`. */

    DEVICE_FUNCTION int pitch(int sample_size) const
    {
        return capacity * sample_size + CHUNK;
    }

    DEVICE_FUNCTION char *plane(int channel) const
    {
        return buffer + (order >> 4 * channel & 3) * pitch(size);
    }

    DEVICE_FUNCTION char *start_of(const map_side &side, int run) const
    {
        const pxw_channel &samples = side.run[run];
        ptrdiff_t offset =
            offsets && side.listed >= 0 ? offsets[side.listed + run] : image * side.image_stride;
        return static_cast<char *>(samples.data) + x * samples.pixel_stride +
               y * samples.row_stride + offset;
    }

    DEVICE_FUNCTION void continue_in_spare(int new_size, uint32_t new_order)
    {
        char *filled = spare;
        spare = buffer;
        buffer = filled;
        size = new_size;
        order = new_order;
    }
};

template <class Work>
DEVICE_FUNCTION void with_packing(const map_side &side, Work work)
{
    auto with_slots = [&](auto size) {
        side.slots == 3   ? work(size, constant<3>())
        : side.slots == 4 ? work(size, constant<4>())
                          : work(size, constant<2>());
    };
    side.size == 1   ? with_slots(constant<1>())
    : side.size == 2 ? with_slots(constant<2>())
                     : with_slots(constant<4>());
}

/* The general path: a sample at a time, or a byte at a time where samples are misaligned. */
inline __device__ __noinline__ void copy_samples(char *to, ptrdiff_t to_step, const char *from,
                                                 ptrdiff_t from_step, int size, int count)
{
    uintptr_t all = reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | to_step |
                    from_step | size;
    auto copy_as = [=](auto unit) {
        using Unit = decltype(unit);
#pragma unroll 1
        for (int byte = 0; byte < size; byte += sizeof unit)
#pragma unroll 1
            for (int i = lane_index(); i < count; i += WARP)
                *reinterpret_cast<Unit *>(to + i * to_step + byte) =
                    *reinterpret_cast<const Unit *>(from + i * from_step + byte);
    };
    all % 4 == 0 ? copy_as(uint32_t()) : all % 2 == 0 ? copy_as(uint16_t()) : copy_as(uint8_t());
}

/* Returns a hexadecimal digit for each run: how late it will arrive. */
DEVICE_FUNCTION uint32_t request(const tile &tile, const map_side &side)
{
    int bytes = tile.pixels * side.slots * side.size - side.unreadable;
    int readable = tile.reach * side.slots * side.size - side.unreadable;
    uint32_t skews = 0;
#pragma unroll 1
    for (int run = 0; run < side.runs; run++) {
        const char *start = tile.start_of(side, run);
        if (side.strided) {
            copy_samples(tile.plane(run), side.size, start, side.run[run].pixel_stride, side.size,
                         tile.pixels);
        } else {
            request_run(tile.plane(run), start, bytes, readable);
            skews |= chunk_skew(start) << 4 * run;
        }
    }
    return skews;
}

/* Once the runs have arrived. */
DEVICE_FUNCTION void make_planes(tile &tile, const map_side &side, uint32_t skews)
{
    int bytes = tile.pixels * side.slots * side.size - side.unreadable;
#pragma unroll 1
    for (int run = 0; skews != 0; run++, skews >>= 4)
        if (skews % CHUNK != 0)
            remove_skew(tile.plane(run), skews % CHUNK, bytes);
    __syncwarp();
    if (side.slots > 1) {
        with_packing(side, [&](auto size, auto slots) {
            unpack_pixels<size.value, slots.value>(tile.buffer, tile.spare, tile.pitch(size.value),
                                                   tile.pixels);
        });
        tile.continue_in_spare(side.size, side.slot_of);
        __syncwarp();
    }
}

DEVICE_FUNCTION void store(tile &tile, const map_side &side)
{
    if (side.slots > 1) {
        auto plane_of = [&](int slot) { return tile.plane(side.channel_in >> 4 * slot & 3); };
        with_packing(side, [&](auto size, auto slots) {
            pack_pixels<size.value, slots.value>(plane_of, tile.spare, tile.pixels);
        });
        tile.continue_in_spare(side.size, IN_ORDER);
        __syncwarp();
    }
#pragma unroll 1
    for (int run = 0; run < side.runs; run++) {
        char *start = tile.start_of(side, run);
        if (side.strided)
            copy_samples(start, side.run[run].pixel_stride, tile.plane(run), side.size, side.size,
                         tile.pixels);
        else
            store_run(start, tile.plane(run), tile.pixels * side.slots * side.size);
    }
}
