/* A block sorts any line: it finds the order, and then moves each pixel once. */
#pragma once

#include "cuda/line_ranks.cuh"

class indexed_sorter
{
  public:
    static DEVICE_FUNCTION pixel_format format(const sort_views &job)
    {
        return job.source.format;
    }

    static DEVICE_FUNCTION void sort(const sort_views &job, held_line line)
    {
        line_radix sorter(line.length);
        line_ranks(job, line, sorter).order();
        indexed_sorter mover = {job, line, sorter.words,
                                reinterpret_cast<uint16_t *>(sorter.counters)};
        pixel_format format = job.source.format;
        if (job.apart && job.source.unit == sizeof(uint4) && job.destination.unit == sizeof(uint4))
            return mover.gather_whole_pixels();
        mover.set_order_aside();
        if (pixel_size(format) == 3)
            return mover.move_words(job.source, rgb8());
        /* Where channels change places, one word would overwrite another before its turn. */
        if (job.crossed)
            mover.copy_pixels();
        mover.move_words(job.crossed ? job.destination : job.source, format);
    }

    const sort_views &job;
    held_line line;
    uint32_t *words;
    uint16_t *origins; /* In the counters' place. */

  private:
    /* Straight from the cache, for pixels that are one access each. */
    DEVICE_FUNCTION void gather_whole_pixels()
    {
        auto whole = [&](const word_view &view, int index) {
            return pieces<uint4>::at(view, {PXW_F32, 4}, 0, line.at(index));
        };
        prefetch_word(job.source, 0, line.at(0), line.length);
        line.each_batch<10>([&](auto batch) {
            uint4 pixel[batch.COUNT];
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                pixel[i] =
                    *whole(job.source, words[batch.index_or_last(i)] & line_ranks::INDEX_MASK);
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                if (batch.has(i))
                    __stcs(whole(job.destination, batch.index(i)), pixel[i]);
        });
    }

    DEVICE_FUNCTION void set_order_aside()
    {
#pragma unroll 4
        for (int index = threadIdx.x; index < line.length; index += blockDim.x)
            origins[index] = words[index] & line_ranks::INDEX_MASK;
        __syncthreads();
    }

    DEVICE_FUNCTION void copy_pixels()
    {
#pragma unroll 1
        for (int index = threadIdx.x; index < line.length; index += blockDim.x) {
            pixel_batch<1> one;
            one.load(job.source, job.source.format, [&](int) { return line.at(index); });
            one.store(job.destination, job.source.format, [&](int) { return line.at(index); });
        }
        __syncthreads();
    }

    /* Through shared memory, a word of each pixel at a time. */
    template <class Format>
    DEVICE_FUNCTION void move_words(const word_view &source, Format format)
    {
        constexpr int BATCH = 15;
#pragma unroll 1
        for (int column = 0; column < pixel_words(format); column++) {
            line.each_batch<BATCH>([&](auto batch) {
                uint32_t word[batch.COUNT];
                load_words(source, format, column, batch, word);
#pragma unroll
                for (int i = 0; i < batch.COUNT; i++)
                    if (batch.has(i))
                        words[batch.index(i)] = word[i];
            });
            __syncthreads();
            if (column + 1 < pixel_words(format))
                prefetch_word(source, column + 1, line.at(0), line.length);
            line.each_batch<BATCH>([&](auto batch) {
                uint32_t word[batch.COUNT];
#pragma unroll
                for (int i = 0; i < batch.COUNT; i++)
                    word[i] = words[origins[batch.index_or_last(i)]];
                store_words(job.destination, format, column, batch, word);
            });
            __syncthreads();
        }
    }
};
