/* What a radix pass can reach with no more registers than an array takes. */
#pragma once

#include "cuda/sort/words.cuh"

/* An image as one run of words or of halves, or as three runs of bytes. */
struct pixel_run {
    char *start[3];
    ptrdiff_t image_stride;
    int unit, stride; /* 0 if the image is no such run. */
    uint32_t to_channels, to_slots;

    explicit pixel_run(const pxw_image &image) : unit(0), stride(0)
    {
        word_view view = words_of(image);
        int size = pixel_size(view.format);
        for (int c = 0; c < 3; c++)
            start[c] = static_cast<char *>(view.channel[c].data);
        image_stride = view.image_stride;
        to_channels = view.to_channels;
        to_slots = view.to_slots;
        if (view.width == 0 && view.unit >= size && view.channel[0].pixel_stride == view.unit)
            unit = stride = view.unit;
        else if (view.width == 0 && size == 3 && view.step != 0)
            unit = 1, stride = view.step;
    }

    template <class Unit>
    DEVICE_FUNCTION Unit *at(int run, size_t byte) const
    {
        return reinterpret_cast<Unit *>(start[run] + blockIdx.z * image_stride + byte);
    }

    /* `Kinds` says which runs there can be, beside words in the order of their channels. */
    template <class Kinds, int Count, class Present>
    DEVICE_FUNCTION void store(const uint32_t (&index)[Count], Present is_present,
                               const uint32_t (&word)[Count]) const
    {
        auto store_each = [&](auto put) {
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (is_present(i))
                    put(size_t(index[i]),
                        Kinds::PERMUTED ? __byte_perm(word[i], 0, to_slots) : word[i]);
        };
        if (Kinds::BYTES && unit == 1)
            store_each([&](size_t place, uint32_t one) {
#pragma unroll
                for (int c = 0; c < 3; c++)
                    *at<uint8_t>(c, place * stride) = one >> 8 * c;
            });
        else if (Kinds::HALVES && unit == 2)
            store_each([&](size_t place, uint32_t one) { at<uint16_t>(0, 0)[place] = one; });
        else
            store_each([&](size_t place, uint32_t one) { at<uint32_t>(0, 0)[place] = one; });
    }
};
