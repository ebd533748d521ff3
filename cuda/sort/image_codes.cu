/* Sorts the whole of an RGB u8 image by luminance. The 21 bits of the key take three passes, only
 * codes travel, and the first pass reads the pixels and the last writes them:
 *
 *     pixels -> count digits      pixels -> codes -> codes -> pixels */
#include "cuda/sort/radix.cuh"
#include "cuda/sort/sort.cuh"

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
            with_coordinates(pixels, [&](auto locate) {
                auto where = [&](int i) {
                    return locate(int32_t(first) + i * WARP, is_present(i));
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
            with_coordinates(pixels, [&](auto locate) {
                auto where = [&](int i) { return locate(index[i], is_present(i)); };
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

pxw_status sort_image_codes(const cuda_device &gpu, const backend_job &job, job_scratch &scratch)
{
    static_assert(CODE_KEY_BITS == 3 * middle_keys::DIGIT_BITS);
    uint32_t count = uint32_t(view_pixels(&job.source));
    radix_state<middle_keys> state(count, scratch);
    per_image<uint32_t> once = scratch.take<uint32_t>(count), twice = scratch.take<uint32_t>(count);
    if (scratch.is_measuring())
        return PXW_OK;

    key_order order = job.key.order;
    first_keys first = {{{}, once, PXW_KEYS_U32, order}, words_of(job.source)};
    middle_keys middle = {{once, twice, PXW_KEYS_U32, order}, {}};
    last_keys last = {{twice, {}, PXW_KEYS_U32, order}, words_of(job.destination)};
    TRY(state.count_digits(gpu, first, CODE_KEY_SHIFT, 3));
    TRY(state.run_pass(gpu, 0, CODE_KEY_SHIFT, first));
    TRY(state.run_pass(gpu, 1, CODE_KEY_SHIFT, middle));
    return state.run_pass(gpu, 2, CODE_KEY_SHIFT, last);
}
