/* Sorts a whole image of three or four 16-bit samples, by one of them or by the luminance. Such a
 * pixel is no larger than a key with an index. So it travels itself, every radix pass makes its key
 * again, and nothing is left to gather. */
#include "cuda/sort/travelling.cuh"

namespace
{

/* An image whose rows run on, so that a pixel's index is enough to find it. */
struct halves_run {
    char *start[4];
    ptrdiff_t image_stride;
    uint32_t stride; /* 0 if the image is no such run. */
    bool whole, has_fourth;

    explicit halves_run(const pxw_image &image) : has_fourth(image.channels == 4)
    {
        word_view view = words_of(image);
        ptrdiff_t first = view.channel[0].pixel_stride;
        bool alike = view.width == 0 && view.unit >= 2 && first > 0 && first <= 2 * WORD;
        for (int c = 0; c < image.channels; c++) {
            start[c] = static_cast<char *>(view.channel[c].data);
            alike = alike && view.channel[c].pixel_stride == first;
        }
        image_stride = view.image_stride;
        stride = alike ? uint32_t(first) : 0;
        whole = view.unit == sizeof(uint2);
    }

    template <class Unit>
    DEVICE_FUNCTION Unit &at(int channel, uint32_t index) const
    {
        return *reinterpret_cast<Unit *>(start[channel] + blockIdx.z * image_stride +
                                         size_t(index) * stride);
    }
};

template <pxw_type Type>
struct by_half {
    static constexpr int SHIFT = 16;
    static constexpr bool IS_QUICK = Type == PXW_U16;
    uint32_t bytes; /* Of the sample, as a byte permute picks them. */
    key_order order;

    DEVICE_FUNCTION uint32_t operator()(uint2 halves) const
    {
        uint32_t twice = __byte_perm(halves.x, halves.y, bytes);
        return Type == PXW_U16 ? twice ^ -uint32_t(order.descending)
                               : order_of_gray(twice & 0xFFFF, Type, order.descending ? -1 : 1,
                                               order.nan_first);
    }
};

template <pxw_type Type>
struct by_luminance {
    static constexpr int SHIFT = 0;
    static constexpr bool IS_QUICK = false;
    key_order order;

    DEVICE_FUNCTION uint32_t operator()(uint2 halves) const
    {
        key_rule rule = key_rule_make(PXW_KEY_LUMINANCE, {Type, 3}, order);
        return pixel_key({halves.x & 0xFFFF, halves.x >> 16, halves.y & 0xFFFF}, &rule);
    }
};

template <class Order>
struct halves_by {
    using item = uint2;
    static constexpr int DIGIT_BITS = 8, THREADS = 384, ITEMS = 15, BLOCKS = 2, BATCH = 8;
    static constexpr bool CARRIES = false, KEEPS_DIGITS = !Order::IS_QUICK;
    halves_run from, to;
    Order order_of;

    template <int Count, class Present>
    DEVICE_FUNCTION void load(uint32_t first, Present is_present, uint2 (&halves)[Count]) const
    {
        auto load_each = [&](auto pixel_at) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                halves[i] = is_present(i) ? pixel_at(first + i * WARP) : uint2{};
        };
        if (from.whole)
            return load_each([&](uint32_t index) { return from.at<uint2>(0, index); });
        load_each([&](uint32_t index) {
            auto sample = [&](int c) -> uint32_t { return from.at<uint16_t>(c, index); };
            return uint2{sample(0) + (sample(1) << 16),
                         sample(2) + ((from.has_fourth ? sample(3) : 0) << 16)};
        });
    }

    template <int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const uint2 (&halves)[Count]) const
    {
        auto store_each = [&](auto put) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (is_present(i))
                    put(index[i], halves[i]);
        };
        if (to.whole)
            return store_each([&](uint32_t place, uint2 one) { to.at<uint2>(0, place) = one; });
        store_each([&](uint32_t place, uint2 one) {
#pragma unroll
            for (int c = 0; c < 4; c++)
                if (c < 3 || to.has_fourth)
                    to.at<uint16_t>(c, place) = (c < 2 ? one.x : one.y) >> c % 2 * 16;
        });
    }

    template <class Present>
    DEVICE_FUNCTION void make(uint32_t first, Present is_present, uint32_t (&key)[BATCH]) const
    {
        uint2 halves[BATCH];
        load(first, is_present, halves);
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            key[i] = order_of(halves[i]);
    }
};

template <class Order>
pxw_status sort_by(const cuda_device &gpu, const sort_job &job, job_scratch &scratch, Order order)
{
    return sort_travelling<halves_by<Order>>(gpu, job, scratch, order, Order::SHIFT,
                                             32 - Order::SHIFT);
}

template <pxw_type Type>
pxw_status sort_type(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    int channel = key_channel(&job.key);
    return channel < 0 ? sort_by(gpu, job, scratch, by_luminance<Type>{job.key.order})
                       : sort_by(gpu, job, scratch,
                                 by_half<Type>{0x1010U + 0x2222 * channel, job.key.order});
}

} // namespace

bool halves_give_key(const sort_job &job)
{
    return job.key_image.channels == 0 && job.source.channels >= 3 &&
           (job.source.type == PXW_U16 || job.source.type == PXW_F16) &&
           (job.key.key == PXW_KEY_LUMINANCE || key_channel(&job.key) >= 0);
}

pxw_status sort_image_halves(const cuda_device &gpu, const sort_job &job, job_scratch &scratch)
{
    return job.source.type == PXW_U16 ? sort_type<PXW_U16>(gpu, job, scratch)
                                      : sort_type<PXW_F16>(gpu, job, scratch);
}
