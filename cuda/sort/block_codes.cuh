/* A block sorts a whole line of codes (pixel/code.h). A code is its pixel, so the line is loaded
 * once, takes two to four passes of block_radix, and is stored. */
#pragma once

#include "cuda/map/tile_planes.cuh"
#include "cuda/sort/block_radix.cuh"
#include "cuda/sort/straight_line.cuh"

class luminance_codes
{
  public:
    template <class Work>
    static DEVICE_FUNCTION void with_own_format(const sort_views &, Work work)
    {
        work(rgb8());
    }

    template <int Count>
    static DEVICE_FUNCTION void encode(const sort_views &job, uint32_t (&word)[Count])
    {
        if (job.scales) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                word[i] = scale_word(word[i], job.scale);
        }
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] = block_radix::spread<CODE_KEY_SHIFT>(
                code_from_word(word[i], job.key.order.descending));
    }

    template <int Count>
    static DEVICE_FUNCTION void decode(const sort_views &job, uint32_t (&word)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] = word_from_code(block_radix::close_up<CODE_KEY_SHIFT>(word[i]),
                                     job.key.order.descending);
    }

    static DEVICE_FUNCTION void order(const sort_views &, block_radix &sorter, int length)
    {
        sorter.pad(length, block_radix::spread<CODE_KEY_SHIFT>(CODE_LARGEST_KEY << CODE_KEY_SHIFT));
        sorter.start_items();
#pragma unroll 1
        for (int shift = CODE_KEY_SHIFT, bits; shift <= FOURTH; shift += bits) {
            bits = shift < THIRD ? NARROW : WIDE;
            sorter.take_items();
            sorter.scatter(shift, (1 << bits) - 1);
        }
    }

  private:
    static constexpr int NARROW = block_radix::NARROW, WIDE = block_radix::WIDE;
    static constexpr int THIRD = CODE_KEY_SHIFT + 2 * NARROW, FOURTH = THIRD + WIDE;

    static DEVICE_FUNCTION uint32_t scale_word(uint32_t word, const scale_stage &stage)
    {
        float value[4] = {};
#pragma unroll
        for (int c = 0; c < 3; c++)
            value[c] = scale_value(widen_part<PXW_U8>(word, c), stage.factor[c], stage.addend[c]);
        return narrow_word<PXW_U8>(value);
    }
};

struct sample_codes {
    template <class Work>
    static DEVICE_FUNCTION void with_own_format(const sort_views &job, Work work)
    {
        with_format(job.source().format, work);
    }

    template <int Count>
    static DEVICE_FUNCTION void encode(const sort_views &job, uint32_t (&word)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] = sample_code_from_word(word[i], job.code);
    }

    template <int Count>
    static DEVICE_FUNCTION void decode(const sort_views &job, uint32_t (&word)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] = word_from_sample_code(word[i], job.code);
    }

    static DEVICE_FUNCTION void order(const sort_views &job, block_radix &sorter, int length)
    {
        sorter.pad(length, UINT32_MAX);
        sorter.start_items();
#pragma unroll 1
        for (int shift = job.code.shift; shift < 32; shift += block_radix::NARROW) {
            sorter.take_items();
            sorter.scatter(shift, (1 << block_radix::NARROW) - 1);
        }
    }
};

template <class Codes>
DEVICE_FUNCTION void sort_codes(const sort_views &job, straight_line<false> line)
{
    constexpr int BATCH = 15;
    block_radix sorter(line.length);
    sorter.clear_counters();
    line.each_batch<BATCH>([&](auto batch) {
        uint32_t word[batch.COUNT];
        Codes::with_own_format(
            job, [&](auto format) { load_words(job.source(), format, 0, batch, word); });
        Codes::encode(job, word);
#pragma unroll
        for (int i = 0; i < batch.COUNT; i++)
            if (batch.has(i))
                sorter.words[batch.index(i)] = word[i];
    });
    __syncthreads();
    Codes::order(job, sorter, line.length);
    line.each_batch<BATCH>([&](auto batch) {
        uint32_t word[batch.COUNT];
#pragma unroll
        for (int i = 0; i < batch.COUNT; i++)
            word[i] = sorter.words[batch.index_or_last(i)];
        Codes::decode(job, word);
        Codes::with_own_format(
            job, [&](auto format) { store_words(job.destination, format, 0, batch, word); });
    });
}
