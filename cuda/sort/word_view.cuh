/* The sorts' description of a view. Whatever its layout, a pixel is one to four words that hold its
 * samples in channel order, and each word is gathered from the widest pieces that the view allows.
 */
#pragma once

#include "cuda/runtime/device.cuh"

constexpr int WORD = sizeof(uint32_t);
constexpr uint32_t SAME_BYTES = 0x3210;

struct word_view {
    pxw_channel channel[4];
    ptrdiff_t image_stride; /* 0 for a single image, which then stands for all. */
    pixel_format format;
    int unit; /* Bytes in a piece: 1, 2, 4, or 8 or 16 for a whole pixel. */
    /* The pixel stride, if it is a byte, three packed ones or an aligned word, all channels have
     * the same strides, and offsets fit in 32 bits. Otherwise 0. */
    int step;
    uint32_t width; /* 0 if the rows run on, so that an index in reading order serves as x. */
    /* Byte permutes, for packed u8 whose `channel` has been put in the order of its slots. */
    uint32_t to_channels = SAME_BYTES, to_slots = SAME_BYTES;
};

inline __host__ __device__ int pixel_size(pixel_format format)
{
    return format.channels * type_size(format.type);
}

inline __host__ __device__ int pixel_words(pixel_format format)
{
    return divide_up(pixel_size(format), WORD);
}

/* Of one image. */
inline size_t padded_size(const pxw_image &images)
{
    return view_dense_size(&images, PXW_PADDED) / view_count(&images);
}

/* Of a list it has the first image's pointers and strides, and the ways that suit all of them. */
word_view words_of(const pxw_image &batch);

/* How pixels go from one view to another of their format, in `count` pieces of `unit` bytes. */
struct piece_move {
    struct side {
        pxw_channel channel[4];
        ptrdiff_t image_stride;
        uint32_t width; /* As in a word_view. */
    } from, to;
    int sample_size, unit, count;
};

piece_move pieces_between(const pxw_image &from, const pxw_image &to);
