/* Sorts words by keys in global memory, as often as there are keys to sort by. Between passes a key
 * and its word lie side by side, which halves the accesses and doubles the length of their runs. */
#pragma once

#include "cuda/sort/radix.cuh"

/* The first pass reads keys and words apart, and the last writes only the words. */
struct paired_keys : stored_keys {
    using item = uint2;
    static constexpr bool CARRIES = false, KEEPS_DIGITS = false;
    bool is_first, is_last;
    per_image<uint32_t> first_words; /* Null for the items' indices. */

    DEVICE_FUNCTION uint32_t order_of(uint2 pair) const
    {
        return pair.x;
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void load(uint32_t first, Present is_present, uint2 (&pair)[Count]) const
    {
        auto load_each = [&](auto pair_at) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                pair[i] = is_present(i) ? pair_at(size_t(first) + i * WARP) : uint2{};
        };
        if (!is_first)
            load_each([&](size_t at) { return reinterpret_cast<const uint2 *>(from.own())[at]; });
        else if (first_words.first)
            load_each([&](size_t at) { return uint2{from.own()[at], first_words.own()[at]}; });
        else
            load_each([&](size_t at) { return uint2{from.own()[at], uint32_t(at)}; });
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const uint2 (&pair)[Count]) const
    {
        auto store_each = [&](auto put) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (is_present(i))
                    put(index[i], pair[i]);
        };
        if (is_last)
            store_each([&](uint32_t at, uint2 one) { to.own()[at] = one.y; });
        else
            store_each(
                [&](uint32_t at, uint2 one) { reinterpret_cast<uint2 *>(to.own())[at] = one; });
    }
};

class keyed_words
{
  public:
    /* There will be `spare_size` bytes at spare(), and at least two words for each item. */
    keyed_words(uint32_t count, size_t spare_size, job_scratch &scratch);

    /* Where a maker leaves its keys. */
    per_image<uint32_t> keys() const
    {
        return now;
    }

    /* Null while they are 0, 1, 2 and so on, which are never written. */
    per_image<uint32_t> words() const
    {
        return are_indices ? per_image<uint32_t>{} : now + half;
    }

    /* For words other than indices, which must be there once the first maker has run. */
    per_image<uint32_t> words_to_fill()
    {
        are_indices = false;
        return words();
    }

    /* Free but for the passes of a sort. */
    per_image<uint32_t> spare() const
    {
        return now.first < next.first ? now + 2 * half : next;
    }

    /* Makes room for another set of words, which takes the place of the present one. */
    per_image<uint32_t> replace_words()
    {
        std::swap(now, next);
        return words_to_fill();
    }

    /* From now on, only so many items are sorted. */
    void count_on_gpu(per_image<uint32_t> counted)
    {
        state.count.counted = counted;
    }

    /* By the bits of the keys from `shift` up to `end`. */
    template <class Maker>
    pxw_status sort(const cuda_device &gpu, const Maker &maker, int end, int shift = 0)
    {
        TRY(state.count_digits(gpu, maker, shift, state.passes_for(end - shift)));
        return run_passes(gpu, shift, state.passes_for(end - shift));
    }

  private:
    radix_state<stored_keys> state;
    size_t half; /* Of a buffer, in words. */
    per_image<uint32_t> now, next;
    bool are_indices = true;

    pxw_status run_passes(const cuda_device &gpu, int shift, int passes);
};
