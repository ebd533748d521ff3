/* A block sorts a whole line of codes (pixel/code.h). A code is its pixel, so the line is loaded
 * once, takes two to four passes of block_radix, and is stored. */
#pragma once

#include "cuda/map/tile_planes.cuh"
#include "cuda/sort/block_radix.cuh"
#include "cuda/sort/straight_line.cuh"

class luminance_codes
{
  public:
    using format = rgb8;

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

    /* A key that `is_narrow` has only the two low digits. */
    static DEVICE_FUNCTION void order(const sort_views &, block_radix &sorter, int length,
                                      bool is_narrow = false)
    {
        sorter.pad(length, is_narrow ? UINT32_MAX
                                     : block_radix::spread<CODE_KEY_SHIFT>(CODE_LARGEST_KEY
                                                                           << CODE_KEY_SHIFT));
        sorter.start_items();
#pragma unroll 1
        for (int shift = CODE_KEY_SHIFT, bits; shift <= (is_narrow ? THIRD - 1 : FOURTH);
             shift += bits) {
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

/* RGBA u8 leaves no room for a key, so each pass works that out again, as a weighted sum of the
 * samples. It is the luminance, or one of them. */
class rgba_codes
{
  public:
    using format = known_format<PXW_U8, 4>;

    /* A negative's key is the descending one. */
    template <int Count>
    static DEVICE_FUNCTION void encode(const sort_views &job, uint32_t (&word)[Count])
    {
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] ^= job.key.order.descending ? UINT32_MAX : 0;
    }

    template <int Count>
    static DEVICE_FUNCTION void decode(const sort_views &job, uint32_t (&word)[Count])
    {
        encode(job, word);
    }

    static DEVICE_FUNCTION void order(const sort_views &job, block_radix &sorter, int length)
    {
        int channel = key_channel(&job.key);
        uint64_t weights = channel < 0 ? LUMINANCE_WEIGHTS : uint64_t(1) << 16 * channel;
        sorter.pad(length, UINT32_MAX);
        sorter.start_items();
#pragma unroll 1
        for (int pass = 0; pass < (channel < 0 ? 4 : 2); pass++) {
            uint2 factors = pass == 0   ? uint2{inverse(FIRST), FIRST}
                            : pass == 1 ? uint2{inverse(FIRST * NEXT), NEXT}
                            : pass == 2 ? uint2{inverse(TOP), NEXT}
                                        : uint2{1, inverse(TOP)};
            sorter.take_items();
            sorter.scatter_by(digit{uint32_t(weights), uint32_t(weights >> 32), factors},
                              [&](int i) { return sorter.item[i]; });
        }
    }

  private:
    static constexpr uint64_t LUMINANCE_WEIGHTS =
        RED_WEIGHT | GREEN_WEIGHT << 16 | uint64_t(BLUE_WEIGHT) << 32;
    /* The digits' bases. With these, a rounded inverse gives each digit of every key exactly. */
    static constexpr uint32_t FIRST = 33, NEXT = 34, TOP = FIRST * NEXT * NEXT;
    static_assert(CODE_LARGEST_KEY / TOP < block_radix::COUNTERS &&
                  TOP - 1 - UINT32_MAX % TOP < UINT32_MAX / CODE_LARGEST_KEY);

    static DEVICE_FUNCTION uint32_t inverse(uint32_t divisor)
    {
        return UINT32_MAX / divisor + 1;
    }

    /* One factor leaves the fraction of a quotient, and the other takes its first digit. */
    struct digit {
        uint32_t low_weights, high_weights;
        uint2 factors;

        DEVICE_FUNCTION uint32_t of(uint32_t word) const
        {
            uint32_t key = __dp2a_lo(low_weights, word, __dp2a_hi(high_weights, word, 0U));
            return __umulhi(key * factors.x, factors.y);
        }

        DEVICE_FUNCTION void hide()
        {
            high_weights = opaque(high_weights);
        }
    };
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
        pxw_type type = job.key.format.type == PXW_F16 ? PXW_F16 : PXW_BF16;
        key_order order = job.key.order;
        if (type_is_float(job.key.format.type)) {
#pragma unroll
            for (int i = 0; i < Count; i++) {
                uint32_t key =
                    order_of_gray(word[i], type, order.descending ? -1 : 1, order.nan_first);
                word[i] = __byte_perm(word[i], key, 0x7610);
            }
            return;
        }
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
