#include "cuda/sort/pairs.cuh"

namespace
{

/* The first pass reads keys and words apart, and the last writes only the words. */
struct paired_keys : stored_keys {
    using item = uint2;
    static constexpr bool CARRIES = false;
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

} // namespace

/* Either buffer, with what lies between the two, makes the spare. */
keyed_words::keyed_words(uint32_t count, size_t spare_size, job_scratch &scratch)
    : state(count, scratch), half(round_up<size_t>(count, SCRATCH_ALIGNMENT / sizeof(uint32_t)))
{
    now = scratch.take<uint32_t>(std::max(2 * half, divide_up(spare_size, sizeof(uint32_t))));
    next = scratch.take<uint32_t>(2 * half);
}

pxw_status keyed_words::run_passes(const cuda_device &gpu, int shift, int passes)
{
    for (int pass = 0; pass < passes; pass++) {
        bool is_last = pass == passes - 1;
        paired_keys keys = {{now, is_last ? next + half : next}, pass == 0, is_last, words()};
        TRY(state.run_pass(gpu, pass, shift, keys));
        std::swap(now, next);
    }
    are_indices = false;
    return PXW_OK;
}
