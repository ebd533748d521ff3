/* Sorts a whole image whose pixels are a word or less, and give their key in a few instructions. */
#include "cuda/sort/pixel_run.cuh"
#include "cuda/sort/travelling.cuh"

namespace
{

struct by_sample {
    static constexpr int DIGIT_BITS = 8;
    static constexpr bool HALVES = true, BYTES = true; /* Which runs there can be, beside words. */
    static constexpr bool PERMUTED = true;             /* Channels can be out of order. */
    code_rule code;

    DEVICE_FUNCTION uint32_t operator()(uint32_t word) const
    {
        return sample_code_from_word(word, code);
    }
};

struct by_luminance {
    static constexpr int DIGIT_BITS = 7;
    static constexpr bool HALVES = false, BYTES = false, PERMUTED = true;
    bool descending;

    DEVICE_FUNCTION uint32_t operator()(uint32_t word) const
    {
        return code_from_word(word, descending);
    }
};

struct by_hue {
    static constexpr int DIGIT_BITS = 7;
    static constexpr bool HALVES = false, BYTES = true, PERMUTED = true;
    key_rule rule;

    DEVICE_FUNCTION uint32_t operator()(uint32_t word) const
    {
        key_rule hue = {PXW_KEY_HUE, {PXW_U8, 3}, {}, 0};
        return whole_key(pixel_key({word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF}, &hue),
                         &rule);
    }
};

template <pxw_type Type>
struct by_value {
    static constexpr int DIGIT_BITS = 8;
    static constexpr bool HALVES = Type != PXW_F32, BYTES = false, PERMUTED = false;
    float direction;
    uint32_t nan_first;

    explicit by_value(key_order order)
        : direction(order.descending ? -1 : 1), nan_first(order.nan_first)
    {
    }

    DEVICE_FUNCTION uint32_t operator()(uint32_t word) const
    {
        return order_of_gray(word, Type, direction, nan_first);
    }
};

template <class Order>
struct pixel_words_by {
    using item = uint32_t;
    static constexpr int DIGIT_BITS = Order::DIGIT_BITS, THREADS = 384, ITEMS = 20, BLOCKS = 2,
                         BATCH = 8;
    static constexpr bool CARRIES = false, KEEPS_DIGITS = std::is_same_v<Order, by_hue>;
    pixel_run from, to;
    Order order_of;

    template <int Count, class Present>
    DEVICE_FUNCTION void load(uint32_t first, Present is_present, uint32_t (&word)[Count]) const
    {
        auto load_each = [&](auto *first_piece, int stride, uint32_t(&piece)[Count]) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                piece[i] = is_present(i) ? first_piece[i * WARP * stride] : 0;
        };
        size_t byte = size_t(first) * from.stride;
        if (Order::BYTES && from.unit == 1) {
            uint32_t green[Count], blue[Count];
            load_each(from.at<uint8_t>(0, byte), from.stride, word);
            load_each(from.at<uint8_t>(1, byte), from.stride, green);
            load_each(from.at<uint8_t>(2, byte), from.stride, blue);
#pragma unroll
            for (int i = 0; i < Count; i++)
                word[i] += (green[i] << 8) + (blue[i] << 16);
        } else if (Order::HALVES && from.unit == 2) {
            load_each(from.at<uint16_t>(0, byte), 1, word);
        } else {
            load_each(from.at<uint32_t>(0, byte), 1, word);
        }
#pragma unroll
        for (int i = 0; i < Count && Order::PERMUTED; i++)
            word[i] = __byte_perm(word[i], 0, from.to_channels);
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const uint32_t (&word)[Count]) const
    {
        to.store<Order>(index, is_present, word);
    }

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
        load(first, is_present, key);
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            key[i] = order_of(key[i]);
    }
};

template <class Order>
pxw_status sort_by(const cuda_device &gpu, const sort_job &job, job_scratch &scratch, Order order,
                   int shift, int bits)
{
    return sort_travelling<pixel_words_by<Order>>(gpu, job, scratch, order, shift, bits);
}

} // namespace

bool word_gives_key(const sort_job &job)
{
    bool of_bytes = (job.key.key == PXW_KEY_LUMINANCE || job.key.key == PXW_KEY_HUE) &&
                    job.key.format.type == PXW_U8 && job.key.format.channels >= 3;
    return job.key_image.channels == 0 &&
           (job_code(&job).kind == CODE_OF_SAMPLE || of_bytes || is_gray_value(job.key));
}

pxw_status sort_image_words(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    key_order order = job.key.order;
    if (code_rule code = job_code(&job); code.kind == CODE_OF_SAMPLE)
        return sort_by(gpu, job, scratch, by_sample{code}, code.shift, code.bits);
    if (job.key.key == PXW_KEY_HUE)
        return sort_by(gpu, job, scratch, by_hue{job.key}, 0, bits_for(job.key.largest));
    if (!is_gray_value(job.key))
        return sort_by(gpu, job, scratch, by_luminance{order.descending}, CODE_KEY_SHIFT,
                       CODE_KEY_BITS);
    if (job.source.type == PXW_F32)
        return sort_by(gpu, job, scratch, by_value<PXW_F32>{order}, 0, 32);
    return job.source.type == PXW_F16
               ? sort_by(gpu, job, scratch, by_value<PXW_F16>{order}, 16, 16)
               : sort_by(gpu, job, scratch, by_value<PXW_BF16>{order}, 16, 16);
}
