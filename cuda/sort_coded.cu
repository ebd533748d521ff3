/* The whole of an RGB u8 image by luminance: three passes over its codes, of which the first reads
 * the pixels and the last writes them. */
#include "cuda/radix.cuh"
#include "cuda/sort.cuh"

namespace
{

template <bool FromPixels, bool ToPixels>
struct coded_keys : stored_keys {
    static constexpr int DIGIT_BITS = 7, THREADS = 384, ITEMS = 20, BLOCKS = 2, BATCH = 8;
    static constexpr bool CARRIES = false;
    word_view pixels;

    DEVICE_FUNCTION uint32_t order_of(uint32_t code) const
    {
        return code;
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void load(uint32_t first, Present is_present, uint32_t (&code)[Count]) const
    {
        if constexpr (FromPixels) {
            with_places(pixels, [&](auto place_of) {
                auto where = [&](int i) {
                    return place_of(int32_t(first) + i * WARP, is_present(i));
                };
                load_words(pixels, rgb8(), 0, where, code);
            });
#pragma unroll
            for (int i = 0; i < Count; i++)
                code[i] = code_from_word(code[i], order.descending);
        } else {
            stored_keys::load(first, is_present, code);
        }
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const uint32_t (&code)[Count]) const
    {
        if constexpr (ToPixels) {
            uint32_t word[Count];
#pragma unroll
            for (int i = 0; i < Count; i++)
                word[i] = word_from_code(code[i], order.descending);
            with_places(pixels, [&](auto place_of) {
                auto where = [&](int i) { return place_of(index[i], is_present(i)); };
                store_words(pixels, rgb8(), 0, where, word);
            });
        } else {
            stored_keys::store(index, is_present, code);
        }
    }

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&code)[BATCH]) const
    {
        load(first, is_present, code);
    }
};

using first_keys = coded_keys<true, false>;
using middle_keys = coded_keys<false, false>;
using last_keys = coded_keys<false, true>;

} // namespace

pxw_status sort_codes_globally(const card &gpu, const sort_job &job, arena *scratch)
{
    static_assert(CODE_KEY_BITS == 3 * middle_keys::DIGIT_BITS);
    uint32_t count = uint32_t(view_pixels(&job.source));
    radix_ledger<middle_keys> ledger(count, scratch);
    uint32_t *once = take<uint32_t>(scratch, count), *twice = take<uint32_t>(scratch, count);
    if (!scratch->memory)
        return PXW_OK;

    key_order order = job.key.order;
    first_keys first = {{nullptr, once, PXW_KEYS_U32, order}, words_of(job.source)};
    middle_keys middle = {{once, twice, PXW_KEYS_U32, order}, {}};
    last_keys last = {{twice, nullptr, PXW_KEYS_U32, order}, words_of(job.destination)};
    TRY(ledger.count_digits(gpu, first, CODE_KEY_SHIFT, 3));
    TRY(ledger.run_pass(gpu, 0, CODE_KEY_SHIFT, first));
    TRY(ledger.run_pass(gpu, 1, CODE_KEY_SHIFT, middle));
    return ledger.run_pass(gpu, 2, CODE_KEY_SHIFT, last);
}
