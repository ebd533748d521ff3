/* A block sorts a whole line of RGB u8 by luminance. The codes are the pixels, so four passes are
 * all that it takes. */
#pragma once

#include "cuda/held_line.cuh"
#include "cuda/line_radix.cuh"
#include "cuda/tile_planes.cuh"

class coded_sorter
{
  public:
    static DEVICE_FUNCTION rgb8 format(const sort_views &)
    {
        return rgb8();
    }

    static DEVICE_FUNCTION void sort(const sort_views &job, held_line line)
    {
        line_radix sorter(line.length);
        sorter.clear_counters();
        line.each_batch<BATCH>([&](auto batch) {
            uint32_t word[batch.COUNT];
            load_words(job.source, rgb8(), 0, batch, word);
            encode(job, word);
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                if (batch.has(i))
                    sorter.words[batch.index(i)] = word[i];
        });
        __syncthreads();
        order(sorter, line.length);
        line.each_batch<BATCH>([&](auto batch) {
            uint32_t word[batch.COUNT];
#pragma unroll
            for (int i = 0; i < batch.COUNT; i++)
                word[i] = sorter.words[batch.index_or_last(i)];
            decode(job, word);
            store_words(job.destination, rgb8(), 0, batch, word);
        });
    }

    /* From pixels to the words that are sorted. */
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
            word[i] = spread(code_from_word(word[i], job.key.order.descending));
    }

    template <int Count>
    static DEVICE_FUNCTION void decode(const sort_views &job, uint32_t (&word)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] = word_from_code(close_up(word[i]), job.key.order.descending);
    }

    static DEVICE_FUNCTION void order(line_radix &sorter, int length)
    {
#pragma unroll 1
        for (int i = length; i < sorter.first + sorter.held && sorter.held > 0; i++)
            sorter.words[i] = spread(CODE_LARGEST_KEY << CODE_KEY_SHIFT);
        sorter.start_items();
#pragma unroll 1
        for (int shift = CODE_KEY_SHIFT, bits; shift <= FOURTH; shift += bits) {
            bits = shift < THIRD ? NARROW : WIDE;
            sorter.take_items();
            sorter.scatter(shift, (1 << bits) - 1);
        }
    }

  private:
    static constexpr int BATCH = 15;

    /* Four digits of five bits are too few for a luminance, but 32 x 32 x 36 x 36 is enough. So the
     * top two count in base 36, and are spread over six bits each. */
    static constexpr int NARROW = 5, WIDE = 6, BASE = line_radix::COUNTERS;
    static constexpr int THIRD = CODE_KEY_SHIFT + 2 * NARROW, FOURTH = THIRD + WIDE;
    static constexpr uint32_t GAP = ((1 << WIDE) - BASE) << THIRD;
    static_assert(CODE_LARGEST_KEY >> 2 * NARROW < BASE * BASE);

    static DEVICE_FUNCTION uint32_t scale_word(uint32_t word, const scale_stage &stage)
    {
        float value[4] = {};
#pragma unroll
        for (int c = 0; c < 3; c++)
            value[c] = scale_value(widen_part<PXW_U8>(word, c), stage.factor[c], stage.addend[c]);
        return narrow_word<PXW_U8>(value);
    }

    static DEVICE_FUNCTION uint32_t spread(uint32_t code)
    {
        return code + code / (BASE << THIRD) * GAP;
    }

    static DEVICE_FUNCTION uint32_t close_up(uint32_t word)
    {
        return word - (word >> FOURTH) * GAP;
    }
};
