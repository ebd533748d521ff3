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

/* One image of a batch. A view of a single image stands for every index. */
pxw_image view_image(const pxw_image *batch, int32_t index);

pxw_image view_rows(const pxw_image *view, int32_t first, int32_t count);

pxw_image view_columns(const pxw_image *view, int32_t first, int32_t count);

pxw_image view_channel(const pxw_image *view, int channel);

/* A view of the shape, type and memory of `like` that fills view_dense_size() bytes at `pixels`. */
pxw_image view_dense(const pxw_image *like, pxw_layout layout, void *pixels);

size_t view_dense_size(const pxw_image *like, pxw_layout layout);

/* Whether channel `c` is the very same samples in two views of one shape. */
bool views_share_channel(const pxw_image *a, const pxw_image *b, int c);

bool views_identical(const pxw_image *a, const pxw_image *b);

#endif
