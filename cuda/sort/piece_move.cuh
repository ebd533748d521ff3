/* Moves pixels without looking at them. A thread takes the same piece of many pixels: the whole
 * pixel where both views allow that, or else a sample or a part of one. Neighbouring threads take
 * neighbouring pieces, so pixels of 3, 6 or 12 bytes are written without gaps too, and the code is
 * the same for every format and layout. */
#pragma once

#include "cuda/runtime/block.cuh"
#include "cuda/sort/word_view.cuh"

/* Any number of pieces in a pixel divides it. */
constexpr int MOVE_THREADS = 384;

/* One piece of every pixel, in the image that is the grid's z. */
template <class Unit>
struct piece_plane {
    char *first;
    ptrdiff_t pixel_stride, row_stride;

    DEVICE_FUNCTION piece_plane(const piece_move::side &side, int sample_size, int piece)
    {
        int byte = piece * sizeof(Unit);
        const pxw_channel &channel = side.channel[byte >> sample_size / 2];
        first = static_cast<char *>(channel.data) + blockIdx.z * side.image_stride +
                (byte & (sample_size - 1));
        pixel_stride = channel.pixel_stride, row_stride = channel.row_stride;
    }

    DEVICE_FUNCTION Unit *at(uint32_t x, uint32_t y) const
    {
        return reinterpret_cast<Unit *>(first + x * pixel_stride + y * row_stride);
    }

    /* `width` is 0 where the rows run on. */
    DEVICE_FUNCTION Unit *in_reading_order(uint32_t index, uint32_t width) const
    {
        uint32_t y = width ? index / width : 0;
        return at(index - y * width, y);
    }
};

/* For work that has a kernel for each size of piece, which `choose(piece)` gives. */
template <class Choose>
auto kernel_for_unit(size_t unit, Choose choose)
{
    return unit == 16  ? choose(uint4())
           : unit == 8 ? choose(uint2())
           : unit == 4 ? choose(uint32_t())
           : unit == 2 ? choose(uint16_t())
                       : choose(uint8_t());
}

/* A block fills `count` pixels from `first` on, in reading order, each from `origin_of(index)`. */
template <class Unit, class Origin>
DEVICE_FUNCTION void gather_pieces(const piece_move &move, uint32_t first, int count,
                                   Origin origin_of)
{
    constexpr int BATCH = sizeof(Unit) > WORD ? 4 : 8;
    int piece = threadIdx.x % move.count, step = MOVE_THREADS / move.count;
    piece_plane<Unit> from(move.from, move.sample_size, piece);
    piece_plane<Unit> to(move.to, move.sample_size, piece);
    auto gather = [&](auto piece_at) {
#pragma unroll 1
        for (int start = threadIdx.x / move.count; start < count; start += BATCH * step) {
            uint32_t origin[BATCH];
            Unit held[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                origin[i] = origin_of(first + min(start + i * step, count - 1));
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                held[i] = *piece_at(from, origin[i], move.from.width);
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (start + i * step < count)
                    __stcs(piece_at(to, first + start + i * step, move.to.width), held[i]);
        }
    };
    /* Most views are one run, in which an address takes one instruction in place of a dozen. */
    bool runs = (move.from.width | move.to.width) == 0 &&
                size_t(from.pixel_stride | to.pixel_stride) <= UINT32_MAX;
    if (runs)
        gather([](const piece_plane<Unit> &plane, uint32_t index, uint32_t) {
            return reinterpret_cast<Unit *>(plane.first +
                                            size_t(index) * uint32_t(plane.pixel_stride));
        });
    else
        gather([](const piece_plane<Unit> &plane, uint32_t index, uint32_t width) {
            return plane.in_reading_order(index, width);
        });
}
