/* A line that lies along a row of its views, and how a block goes over its pixels. */
#pragma once

#include "cuda/survey.cuh"

/* A thread's pixels, a warp apart. Unless the batch is whole, some may be past the line's end. */
template <int Count, bool Whole>
struct line_batch {
    static constexpr int COUNT = Count;
    int first, length;
    int32_t x, y;

    DEVICE_FUNCTION int index(int i) const
    {
        return first + i * WARP;
    }

    DEVICE_FUNCTION bool has(int i) const
    {
        return Whole || index(i) < length;
    }

    DEVICE_FUNCTION int index_or_last(int i) const
    {
        return has(i) ? index(i) : length - 1;
    }

    DEVICE_FUNCTION place operator()(int i) const
    {
        return {x + index(i), y, has(i)};
    }
};

struct held_line {
    station start;
    int length;
    int32_t x, y; /* Of its first pixel in the views. */

    DEVICE_FUNCTION place at(int index) const
    {
        return {x + index, y, true};
    }

    /* Calls `work(batch)` with all lanes of a warp together. */
    template <int Count, class Work>
    DEVICE_FUNCTION void each_batch(Work work) const
    {
        constexpr int FEW = (Count + 2) / 3;
        int whole = Count > 1 ? length - length % (Count * WARP) : 0;
#pragma unroll 1
        for (int first = warp_index() * Count * WARP; first < whole; first += Count * blockDim.x)
            work(line_batch<Count, true>{first + lane_index(), length, x, y});
        /* From the last warp, which has had least to do. */
        int turn = blockDim.x / WARP - 1 - warp_index();
#pragma unroll 1
        for (int first = whole + turn * FEW * WARP; first < length; first += FEW * blockDim.x)
            work(line_batch<FEW, false>{first + lane_index(), length, x, y});
    }
};
