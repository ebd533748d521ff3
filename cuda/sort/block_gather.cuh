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
        pixel_format format = job.moved.format;
        int unit = job.apart && job.moved.unit == job.destination.unit ? job.moved.unit : 0;
        if (unit > WORD)
            return unit == sizeof(uint4) ? gather_whole_pixels<uint4>()
                                         : gather_whole_pixels<uint2>();
        set_order_aside();
        /* Where channels change places, one word would overwrite another before its turn. */
        bool copied = job.crossed && pixel_words(format) > 1;
        if (copied)
            copy_pixels();
        with_format(format, [&](auto known) {
            move_words(copied && pixel_words(known) > 1 ? job.destination : job.moved, known);
        });
    }

  private:
    const sort_views &job;
    Line line;
    uint32_t *words;
    uint16_t *origins; /* Where the counters were. */

    /* Straight from the cache, for pixels that are one access each, and not sorted in place. */
    template <class Unit>
    DEVICE_FUNCTION void gather_whole_pixels()
    {
        line.prefetch(job.moved, 0);
        line.template each_batch<10>([&](auto batch) {
            pixel_batch<batch.COUNT> pixels;
            pixels.template load_whole<Unit>(job.moved, [&](int i) {
                return line.at(words[batch.index_or_last(i)] & INDEX_MASK);
            });
            pixels.template store_whole<Unit>(job.destination, batch);
        });
    }

    DEVICE_FUNCTION void set_order_aside()
    {
#pragma unroll 2
        for (uint32_t at = threadIdx.x; 4 * at < line.length; at += blockDim.x) {
            uint4 four = reinterpret_cast<uint4 *>(words)[at];
            auto pair = [](uint32_t a, uint32_t b) {
                return __byte_perm(a, b, 0x5410) & INDEX_MASK * 0x10001;
            };
            reinterpret_cast<uint2 *>(origins)[at] = {pair(four.x, four.y), pair(four.z, four.w)};
        }
        __syncthreads();
    }

    DEVICE_FUNCTION void copy_pixels()
    {
#pragma unroll 1
        for (int index = threadIdx.x; index < line.length; index += blockDim.x) {
            [[maybe_unused]] pixel_batch<1> one; /* CUDA 12.2 overlooks its use. */
            one.load(job.moved, job.moved.format, [&](int) { return line.at(index); });
            one.store(job.destination, job.moved.format, [&](int) { return line.at(index); });
        }
        __syncthreads();
    }

    /* Through shared memory, a word of each pixel at a time. */
    template <class Format>
    DEVICE_FUNCTION void move_words(const word_view &source, Format format)
    {
        constexpr int BATCH = 15;
#pragma unroll 1
        for (int word_index = 0; word_index < pixel_words(format); word_index++) {
            line.template each_batch<BATCH>([&](auto batch) {
                uint32_t word[batch.COUNT];
                load_words(source, format, word_index, batch, word);
#pragma unroll
                for (int i = 0; i < batch.COUNT; i++)
                    if (batch.has(i))
                        words[batch.index(i)] = word[i];
            });
            __syncthreads();
            if (word_index + 1 < pixel_words(format))
                line.prefetch(source, word_index + 1);
            line.template each_batch<BATCH>([&](auto batch) {
                uint32_t word[batch.COUNT];
#pragma unroll
                for (int i = 0; i < batch.COUNT; i++)
                    word[i] = words[origins[batch.index_or_last(i)]];
                store_words(job.destination, format, word_index, batch, word);
            });
            __syncthreads();
        }
    }
};
