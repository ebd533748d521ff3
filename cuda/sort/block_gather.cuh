/* A block moves each pixel of a line once, into the order that block_ranks has found. */
#pragma once

#include "cuda/sort/block_ranks.cuh"

template <class Line>
class block_gather
{
  public:
    DEVICE_FUNCTION block_gather(const sort_views &job, Line line, const block_radix &sorter)
        : job(job), line(line), words(sorter.words),
          origins(reinterpret_cast<uint16_t *>(sorter.counters))
    {
    }

    DEVICE_FUNCTION void move()
    {
        pixel_format format = job.source().format;
        if (job.apart && job.source().unit == sizeof(uint4) &&
            job.destination.unit == sizeof(uint4))
            return gather_whole_pixels();
        set_order_aside();
        if (pixel_size(format) == 3)
            return move_words(job.source(), rgb8());
        /* Where channels change places, one word would overwrite another before its turn. */
        if (job.crossed)
            copy_pixels();
        move_words(job.crossed ? job.destination : job.source(), format);
    }

  private:
    const sort_views &job;
    Line line;
    uint32_t *words;
    uint16_t *origins; /* Where the counters were. */

    /* Straight from the cache, for pixels that are one access each. */
    DEVICE_FUNCTION void gather_whole_pixels()
    {
        auto whole = [&](const word_view &view, int index) {
            return pieces<uint4>::at(view, {PXW_F32, 4}, 0, line.at(index));
        };
        line.prefetch(job.source(), 0);
        line.template each_batch<10>([&](auto batch) {
            uint4 pixel[batch.COUNT];
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                pixel[i] = *whole(job.source(), words[batch.index_or_last(i)] & INDEX_MASK);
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
            origins[index] = words[index] & INDEX_MASK;
        __syncthreads();
    }

    DEVICE_FUNCTION void copy_pixels()
    {
#pragma unroll 1
        for (int index = threadIdx.x; index < line.length; index += blockDim.x) {
            pixel_batch<1> one;
            one.load(job.source(), job.source().format, [&](int) { return line.at(index); });
            one.store(job.destination, job.source().format, [&](int) { return line.at(index); });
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
            line.template each_batch<BATCH>([&](auto batch) {
                uint32_t word[batch.COUNT];
                load_words(source, format, column, batch, word);
#pragma unroll
                for (int i = 0; i < batch.COUNT; i++)
                    if (batch.has(i))
                        words[batch.index(i)] = word[i];
            });
            __syncthreads();
            if (column + 1 < pixel_words(format))
                line.prefetch(source, column + 1);
            line.template each_batch<BATCH>([&](auto batch) {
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
