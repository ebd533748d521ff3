/* Questions about valid views, and new views made from them. */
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

static inline pixel_format view_format(const pxw_image *view)
{
    pixel_format format = {view->type, view->channels};
    return format;
}

static inline bool view_is_yuv(const pxw_image *view)
{
    return view->yuv.matrix != PXW_MATRIX_NONE;
}

static inline bool views_coded_alike(const pxw_image *a, const pxw_image *b)
{
    return a->channels == b->channels && memcmp(&a->yuv, &b->yuv, sizeof a->yuv) == 0;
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

/* The same size, channels and type, as plain pixels and not a list. */
static inline pxw_image view_shape(const pxw_image *view)
{
    pxw_image shape = *view;
    memset(shape.reserved, 0, sizeof shape.reserved);
    return shape;
}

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

/* Bytes from a channel of a batch's first image to the same of another. */
ptrdiff_t view_image_offset(const pxw_image *batch, int32_t index, int channel);

/* One image of a batch. A view of a single image stands for every index. */
pxw_image view_image(const pxw_image *batch, int32_t index);

/* At most `count` of them. */
static inline pxw_image view_first_images(const pxw_image *batch, int32_t count)
{
    pxw_image first = *batch;
    first.count = count < batch->count ? count : batch->count;
    return first;
}

/* These two begin at a chroma sample, if the view has any. */
pxw_image view_rows(const pxw_image *view, int32_t first, int32_t count);
pxw_image view_columns(const pxw_image *view, int32_t first, int32_t count);

/* Not for a list. */
pxw_image view_channel(const pxw_image *view, int channel);

/* A view as plain ones, which is itself unless it is YUV: then Y, and U with V. Returns how many.
 */
int view_parts(const pxw_image *view, pxw_image part[2]);

/* A view of the shape, type and memory of `like` that fills view_dense_size() bytes at `pixels`. Of
 * YUV, Y is a plane and the layout is that of U and V. */
pxw_image view_dense(const pxw_image *like, pxw_layout layout, void *pixels);

size_t view_dense_size(const pxw_image *like, pxw_layout layout);

/* Whether channel `c` is the very same samples in two views of one shape. */
bool views_share_channel(const pxw_image *a, const pxw_image *b, int c);

bool views_identical(const pxw_image *a, const pxw_image *b);

#endif
