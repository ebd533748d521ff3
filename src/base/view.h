/* Questions about valid views, and new views made from them.
 *
 * A batch is either evenly spaced, by its `image_stride`, or a list. The view of a list has the
 * pointers and strides of its first image, and the largest width and height. */
#ifndef PIXWEFT_BASE_VIEW_H
#define PIXWEFT_BASE_VIEW_H

#include "pixel/key.h"

static inline int32_t view_count(const pxw_image *view)
{
    return view->count > 0 ? view->count : 1;
}

/* In one image of a batch. */
static inline size_t view_pixels(const pxw_image *view)
{
    return (size_t)view->width * (size_t)view->height;
}

/* What has the width and height of one image of a batch. */
static inline const pxw_image *view_size_of(const pxw_image *batch, int32_t index)
{
    return batch->images && !batch->cropped ? &batch->images[index] : batch;
}

/* Whether it is a list whose images differ in size. */
static inline bool view_is_ragged(const pxw_image *view)
{
    for (int32_t i = 0; view->images && i < view->count; i++)
        if (view_size_of(view, i)->width != view->width ||
            view_size_of(view, i)->height != view->height)
            return true;
    return false;
}

/* Whether the smaller of two images is within a pixel of the larger, scaled down. */
bool views_have_one_aspect(const pxw_image *a, const pxw_image *b);

size_t view_all_pixels(const pxw_image *batch);

/* The first image whose size differs between two batches of one count, or -1. */
int32_t views_first_other_size(const pxw_image *a, const pxw_image *b);

static inline pixel_format view_format(const pxw_image *view)
{
    pixel_format format = {view->type, view->channels};
    return format;
}

static inline pxw_alpha view_alpha(const pxw_image *view)
{
    return format_has_alpha(view_format(view)) ? view->alpha : PXW_ALPHA_NONE;
}

static inline int view_channels_but_alpha(const pxw_image *view)
{
    return view->channels - (view_alpha(view) != PXW_ALPHA_NONE);
}

static inline bool view_is_yuv(const pxw_image *view)
{
    return view->yuv.matrix != PXW_MATRIX_NONE;
}

static inline bool views_coded_alike(const pxw_image *a, const pxw_image *b)
{
    const pxw_yuv *one = &a->yuv, *other = &b->yuv;
    return a->channels == b->channels && one->matrix == other->matrix &&
           one->full_range == other->full_range && one->bits == other->bits &&
           one->low_zeros == other->low_zeros && one->half_width == other->half_width &&
           one->half_height == other->half_height;
}

/* Of the samples that a channel has, which for chroma may be fewer than the pixels. */
static inline int32_t view_channel_width(const pxw_image *view, int channel)
{
    return channel > 0 && view->yuv.half_width ? (view->width - 1) / 2 + 1 : view->width;
}

static inline int32_t view_channel_height(const pxw_image *view, int channel)
{
    return channel > 0 && view->yuv.half_height ? (view->height - 1) / 2 + 1 : view->height;
}

/* Gives a view the count and the sizes of another. It refers to a list only if those differ. */
void view_take_sizes(pxw_image *view, const pxw_image *from);

/* The same sizes, channels, type and alpha, as plain pixels. Its pointers mean nothing. */
pxw_image view_shape(const pxw_image *view);

static inline char *view_sample(const pxw_image *view, int channel, int32_t x, int32_t y)
{
    const pxw_channel *samples = &view->channel[channel];
    return (char *)samples->data + x * samples->pixel_stride + y * samples->row_stride;
}

/* Through integers, since planning describes views that have no memory yet. */
static inline void *offset_address(void *address, ptrdiff_t bytes)
{
    return (void *)((uintptr_t)address + (uintptr_t)bytes); // NOLINT(performance-no-int-to-ptr)
}

static inline ptrdiff_t bytes_between(const void *from, const void *to)
{
    return (ptrdiff_t)((uintptr_t)to - (uintptr_t)from);
}

/* One channel of one image of a batch, which is quicker to get than the image. */
pxw_channel view_channel_of(const pxw_image *batch, int32_t index, int channel);

/* One image of a batch. A view of a single image stands for every index. */
pxw_image view_image(const pxw_image *batch, int32_t index);

/* Up to `count` images from `first` on. A view of a single image again stands for all. */
pxw_image view_images(const pxw_image *batch, int32_t first, int32_t count);

/* Makes the view of the first of these images that of the list. */
void view_make_list(pxw_image *first, const pxw_image *images, int32_t count);

/* These two begin at a chroma sample, if the view has any, and lie inside each image. */
pxw_image view_rows(const pxw_image *view, int32_t first, int32_t count);
pxw_image view_columns(const pxw_image *view, int32_t first, int32_t count);

/* The same samples with x and y exchanged. Not for a list. */
pxw_image view_transposed(const pxw_image *view);

/* Of a list, it is of the first image alone. */
pxw_image view_channel(const pxw_image *view, int channel);

/* A view as plain ones, which is itself unless it is YUV: then Y, and U with V. Returns how many.
 */
int view_parts(const pxw_image *view, pxw_image part[2]);

/* A view of the shape, type and memory of `like`, which is not ragged, that fills view_dense_size()
 * bytes at `pixels`. Of YUV, Y is a plane and the layout is that of U and V. */
pxw_image view_dense(const pxw_image *like, pxw_layout layout, void *pixels);

/* The same for any batch. A ragged one needs `room` for its list, and without that is a shape. */
pxw_image view_dense_batch(const pxw_image *like, pxw_layout layout, void *pixels, pxw_image *room);

size_t view_dense_size(const pxw_image *like, pxw_layout layout);

/* Whether two single images differ at most in where they begin. */
bool views_lie_alike(const pxw_image *a, const pxw_image *b);

/* Whether channel `c` is the very same samples in two views of one shape. */
bool views_share_channel(const pxw_image *a, const pxw_image *b, int c);

bool views_identical(const pxw_image *a, const pxw_image *b);

#endif
