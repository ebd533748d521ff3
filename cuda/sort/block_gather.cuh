/* A block moves each pixel of a line once, into the order that block_ranks has found. */
#pragma once

#include "cuda/sort/block_ranks.cuh"

template <class Line>
class block_gather
{
  public:
    /* Moves only `count` pixels from `skipped` on, which must come from among themselves. */
    DEVICE_FUNCTION block_gather(const sort_views &job, Line line, const block_radix &sorter,
                                 int skipped, int count)
        : job(job), line(line.window(skipped, count)), skipped(skipped), words(sorter.words),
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
        if (unit == 2 && pixel_size(format) == 6 && job.moved.channel[0].pixel_stride > 2 &&
            has_small_strides(job.moved) && has_small_strides(job.destination))
            return gather_halves();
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
    int skipped;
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
                return line.at((words[skipped + batch.index_or_last(i)] & INDEX_MASK) - skipped);
            });
            pixels.template store_whole<Unit>(job.destination, batch);
        });
    }

    /* With those, finding a pixel in its row takes one instruction. */
    static DEVICE_FUNCTION bool has_small_strides(const word_view &view)
    {
        return size_t(view.channel[0].pixel_stride | view.channel[1].pixel_stride |
                      view.channel[2].pixel_stride) <= INT32_MAX;
    }

    /* Also from the cache, with a thread for each of three halves, so that stores leave no gaps. */
    DEVICE_FUNCTION void gather_halves()
    {
        constexpr int BATCH = 16;
        int byte = threadIdx.x % 3 * 2, step = blockDim.x / 3;
        auto half_at = [&](const word_view &view, int index) {
            coordinate at = line.at(index);
            char *row = pieces<char>::at(view, {PXW_U16, 3}, byte, {0, at.y});
            return reinterpret_cast<uint16_t *>(
                row + ptrdiff_t(at.x) * int32_t(view.channel[byte / 2].pixel_stride));
        };
#pragma unroll 1
        for (int first = threadIdx.x / 3; first < line.length && threadIdx.x < 3 * step;
             first += BATCH * step) {
            uint16_t half[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                int index = skipped + min(first + i * step, line.length - 1);
                half[i] = *half_at(job.moved, (words[index] & INDEX_MASK) - skipped);
            }
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (first + i * step < line.length)
                    __stcs(half_at(job.destination, first + i * step), half[i]);
        }
    }

    DEVICE_FUNCTION void set_order_aside()
    {
#pragma unroll 2
        for (uint32_t at = threadIdx.x; 4 * at < skipped + line.length; at += blockDim.x) {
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
                        words[skipped + batch.index(i)] = word[i];
            });
            __syncthreads();
            if (word_index + 1 < pixel_words(format))
                line.prefetch(source, word_index + 1);
            line.template each_batch<BATCH>([&](auto batch) {
                uint32_t word[batch.COUNT];
#pragma unroll
                for (int i = 0; i < batch.COUNT; i++)
                    word[i] = words[origins[skipped + batch.index_or_last(i)]];
                store_words(job.destination, format, word_index, batch, word);
            });
            __syncthreads();
        }
    }
};
