/* Sorts the whole of an RGB u8 image by luminance. The 21 bits of the key take three passes, and
 * only codes travel. They are made while their digits are counted, and the last pass writes pixels:
 *
 *     pixels -> codes, counted -> codes -> codes -> pixels */
#include "cuda/sort/chunk_words.cuh"
#include "cuda/sort/pixel_run.cuh"
#include "cuda/sort/radix.cuh"
#include "cuda/sort/sort.cuh"

namespace
{

struct code_maker {
    static constexpr int BATCH = 8, IN_WARP = BATCH * WARP;
    word_view pixels;
    bool descending;
    uint32_t in_fours; /* So many lie four to three aligned words. A multiple of IN_WARP. */
    per_image<uint32_t> codes;

    /* From the end, which leaves the beginning in the cache for the first pass. */
    template <int Step>
    DEVICE_FUNCTION void make_in_fours(uint32_t first, uint32_t (&code)[BATCH]) const
    {
        int32_t x = in_fours - IN_WARP - (first - lane_index()) + 4 * lane_index();
        packet<3> four[BATCH / 4];
#pragma unroll
        for (int i = 0; i < BATCH; i += 4)
#pragma unroll
            for (int w = 0; w < 3; w++)
                four[i / 4].word[w] = pieces<uint32_t, Step>::at(
                    pixels, rgb8(), Step == 1 ? w : 0, {x + i * WARP, 0, true})[Step == 1 ? 0 : w];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            code[i] = code_from_word(pixel_of_four<Step>(pixels, four[i / 4], i % 4), descending);
            if (i % 4 == 3)
                *reinterpret_cast<uint4 *>(codes.own() + x + (i - 3) * WARP) = {
                    code[i - 3], code[i - 2], code[i - 1], code[i]};
        }
    }

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&code)[BATCH]) const
    {
        if (first < in_fours)
            return pixels.step == 1 ? make_in_fours<1>(first, code) : make_in_fours<3>(first, code);
        with_coordinates(pixels, [&](auto locate) {
            auto where = [&](int i) { return locate(int32_t(first) + i * WARP, is_present(i)); };
            load_words(pixels, rgb8(), 0, where, code);
        });
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (is_present(i))
                (codes.own() + first)[i * WARP] = code[i] = code_from_word(code[i], descending);
    }
};

struct coded_keys : stored_keys {
    static constexpr int DIGIT_BITS = 7, THREADS = 384, ITEMS = 20, BLOCKS = 2;
    static constexpr bool CARRIES = false, KEEPS_DIGITS = false;

    DEVICE_FUNCTION uint32_t order_of(uint32_t code) const
    {
        return code;
    }
};

struct decoded_keys : coded_keys {
    static constexpr bool HALVES = false, BYTES = true, PERMUTED = true;
    pixel_run pixels;

    template <int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const uint32_t (&code)[Count]) const
    {
        uint32_t word[Count];
#pragma unroll
        for (int i = 0; i < Count; i++)
            word[i] = word_from_code(code[i], order.descending);
        pixels.store<decoded_keys>(index, is_present, word);
    }
};

} // namespace

pxw_status sort_image_codes(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    static_assert(CODE_KEY_BITS == 3 * coded_keys::DIGIT_BITS);
    uint32_t count = uint32_t(view_pixels(&job.source));
    radix_state<coded_keys> state(count, scratch);
    per_image<uint32_t> codes = scratch.take<uint32_t>(count),
                        spare = scratch.take<uint32_t>(count);
    if (scratch.is_measuring())
        return PXW_OK;

    key_order order = job.key.order;
    code_maker maker = {words_of(job.source), order.descending, 0, codes};
    if (maker.pixels.width == 0 && lies_in_chunks(maker.pixels))
        maker.in_fours = count - count % maker.IN_WARP;
    bool direct = pixel_run(job.destination).unit != 0;
    pxw_image result = direct ? job.destination : scratch.view(job.source, PXW_PADDED, spare.first);
    TRY(state.count_digits(gpu, maker, CODE_KEY_SHIFT, 3));
    TRY(state.run_pass(gpu, 0, CODE_KEY_SHIFT, coded_keys{{codes, spare, PXW_KEYS_U32, order}}));
    TRY(state.run_pass(gpu, 1, CODE_KEY_SHIFT, coded_keys{{spare, codes, PXW_KEYS_U32, order}}));
    TRY(state.run_pass(gpu, 2, CODE_KEY_SHIFT,
                       decoded_keys{{{codes, {}, PXW_KEYS_U32, order}}, pixel_run(result)}));
    return direct ? PXW_OK : copy_pixels(gpu, result, job.destination);
}
