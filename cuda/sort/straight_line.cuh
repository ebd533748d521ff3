/* A straight line, or a window of one, and how a block goes over its pixels. */
#pragma once

#include "cuda/sort/sort.cuh"

/* Only a line that `Wraps` can go on in the next row. */
template <bool Wraps>
struct straight_line {
    int32_t number, first; /* The line's number, and the x of pixel 0. */
    int32_t origin = 0;    /* The x of position 0. */
    int length;
    int32_t y;
    uint32_t wrap;

    /* A thread's pixels, a warp apart. Unless the batch is whole, some may be past the end. */
    template <int Count, bool Whole>
    struct batch {
        static constexpr int COUNT = Count;
        straight_line line;
        int first;

        DEVICE_FUNCTION int index(int i) const
        {
            return first + i * WARP;
        }

        DEVICE_FUNCTION bool has(int i) const
        {
            return Whole || index(i) < line.length;
        }

        DEVICE_FUNCTION int index_or_last(int i) const
        {
            return has(i) ? index(i) : line.length - 1;
        }

        DEVICE_FUNCTION coordinate operator()(int i) const
        {
            return line.at(index(i), has(i));
        }
    };

    /* `index` counts the lines from 0. */
    DEVICE_FUNCTION straight_line(const sort_views &job, int32_t index)
        : number(index), first(0), length(lines_major_size(&job.lines)), y(index), wrap(job.wrap)
    {
        if (job.lines.listed) {
            number += job.lines.first_listed;
            first = origin = line_start(&job.lines, number);
            length = line_start(&job.lines, number + 1) - first;
            y = 0;
        }
        if (job.lines.slope == 0)
            return;
        number += lines_first(&job.lines);
        line_extent extent = line_extent_of(&job.lines, number);
        first = extent.first;
        length = extent.length;
        y = number % lines_minor_size(&job.lines);
        y += y < 0 ? lines_minor_size(&job.lines) : 0;
    }

    DEVICE_FUNCTION straight_line window(int start, int count) const
    {
        straight_line part = *this;
        part.first += start;
        part.length = count;
        return part;
    }

    DEVICE_FUNCTION int32_t position(int index) const
    {
        return first - origin + index;
    }

    DEVICE_FUNCTION coordinate at(int index, bool present = true) const
    {
        uint32_t rows = Wraps && wrap != 0 ? (uint32_t(first) + index) / wrap : 0;
        return {Wraps ? int32_t(uint32_t(first) + index - rows * wrap) : first + index,
                y + int32_t(rows), present};
    }

    /* Calls `work(batch)` with all lanes of a warp together. */
    template <int Count, class Work>
    DEVICE_FUNCTION void each_batch(Work work) const
    {
        constexpr int FEW = (Count + 2) / 3;
        int whole = length - length % (Count * WARP);
#pragma unroll 1
        for (int start = warp_index() * Count * WARP; start < whole; start += Count * blockDim.x)
            work(batch<Count, true>{*this, start + lane_index()});
        /* From the last warp, which has had least to do. */
        int turn = blockDim.x / WARP - 1 - warp_index();
#pragma unroll 1
        for (int start = whole + turn * FEW * WARP; start < length; start += FEW * blockDim.x)
            work(batch<FEW, false>{*this, start + lane_index()});
    }

    /* Asks the cache for a word of each pixel. */
    DEVICE_FUNCTION void prefetch(const word_view &view, int word_index) const
    {
        if (warp_index() == 0 && (!Wraps || wrap == 0))
            prefetch_word(view, word_index, at(0), length);
    }
};
