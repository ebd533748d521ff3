#include "base/view.h"

static pxw_image shifted(const pxw_image *view, int32_t columns, int32_t rows)
{
    pxw_image result = *view;
    for (int c = 0; c < view->channels; c++) {
        pxw_channel *channel = &result.channel[c];
        int32_t x = columns >> (c > 0 && view->yuv.half_width);
        int32_t y = rows >> (c > 0 && view->yuv.half_height);
        channel->data =
            offset_address(channel->data, x * channel->pixel_stride + y * channel->row_stride);
    }
    return result;
}

ptrdiff_t view_image_offset(const pxw_image *batch, int32_t index, int channel)
{
    if (!batch->images)
        return index * batch->image_stride;
    return (ptrdiff_t)((uintptr_t)batch->images[index].channel[channel].data -
                       (uintptr_t)batch->images[0].channel[channel].data);
}

pxw_image view_image(const pxw_image *batch, int32_t index)
{
    pxw_image image = view_shape(batch);
    image.yuv = batch->yuv;
    image.count = 1;
    for (int c = 0; c < batch->channels && batch->count > 1; c++)
        image.channel[c].data =
            offset_address(image.channel[c].data, view_image_offset(batch, index, c));
    return image;
}

pxw_image view_rows(const pxw_image *view, int32_t first, int32_t count)
{
    pxw_image rows = shifted(view, 0, first);
    rows.height = count;
    return rows;
}

pxw_image view_columns(const pxw_image *view, int32_t first, int32_t count)
{
    pxw_image columns = shifted(view, first, 0);
    columns.width = count;
    return columns;
}

pxw_image view_channel(const pxw_image *view, int channel)
{
    pxw_image gray = view_shape(view);
    gray.width = view_channel_width(view, channel);
    gray.height = view_channel_height(view, channel);
    memset(gray.channel, 0, sizeof gray.channel);
    gray.channel[0] = view->channel[channel];
    gray.channels = 1;
    gray.padding = PXW_PADDING_NONE;
    return gray;
}

int view_parts(const pxw_image *view, pxw_image part[2])
{
    part[0] = view_is_yuv(view) ? view_channel(view, 0) : *view;
    if (!view_is_yuv(view) || view->channels == 1)
        return 1;
    part[1] = view_channel(view, 1);
    part[1].channel[part[1].channels++] = view->channel[2];
    return 2;
}

static size_t dense_pixel_size(const pxw_image *like, pxw_layout layout)
{
    int samples = layout == PXW_PADDED && like->channels == 3 ? 4 : like->channels;
    return (size_t)samples * (size_t)type_size(like->type);
}

size_t view_dense_size(const pxw_image *like, pxw_layout layout)
{
    size_t count = (size_t)view_count(like);
    if (!view_is_yuv(like))
        return view_pixels(like) * dense_pixel_size(like, layout) * count;
    size_t chroma = (size_t)view_channel_width(like, 1) * (size_t)view_channel_height(like, 1);
    return (view_pixels(like) + (size_t)(like->channels - 1) * chroma) *
           (size_t)type_size(like->type) * count;
}

static pxw_image dense_pixels(const pxw_image *like, pxw_layout layout, void *pixels)
{
    size_t sample = (size_t)type_size(like->type), whole_pixel = dense_pixel_size(like, layout);
    ptrdiff_t pixel_stride = (ptrdiff_t)(layout == PXW_PLANAR ? sample : whole_pixel);
    size_t channel_step = layout == PXW_PLANAR ? sample * view_pixels(like) : sample;
    pxw_image view = {
        .width = like->width,
        .height = like->height,
        .channels = like->channels,
        .type = like->type,
        .memory = like->memory,
        .gpu = like->gpu,
        .padding =
            layout == PXW_PADDED && like->channels == 3 ? PXW_PADDING_AFTER : PXW_PADDING_NONE,
        .count = view_count(like),
        .image_stride = (ptrdiff_t)(view_pixels(like) * whole_pixel),
    };
    for (int c = 0; c < like->channels; c++)
        view.channel[c] = (pxw_channel){offset_address(pixels, c * (ptrdiff_t)channel_step),
                                        pixel_stride, pixel_stride * like->width};
    return view;
}

pxw_image view_dense(const pxw_image *like, pxw_layout layout, void *pixels)
{
    if (!view_is_yuv(like))
        return dense_pixels(like, layout, pixels);
    pxw_image part[2];
    int parts = view_parts(like, part);
    pxw_image view = dense_pixels(&part[0], layout, pixels);
    if (parts > 1) {
        pxw_image chroma =
            dense_pixels(&part[1], layout, offset_address(pixels, view.image_stride));
        memcpy(view.channel + 1, chroma.channel, 2 * sizeof(pxw_channel));
        view.image_stride += chroma.image_stride;
    }
    view.channels = like->channels;
    view.yuv = like->yuv;
    return view;
}

bool views_share_channel(const pxw_image *a, const pxw_image *b, int c)
{
    const pxw_channel *first = &a->channel[c], *second = &b->channel[c];
    return first->data == second->data && type_size(a->type) == type_size(b->type) &&
           (a->width == 1 || first->pixel_stride == second->pixel_stride) &&
           (a->height == 1 || first->row_stride == second->row_stride) &&
           view_count(a) == view_count(b) && a->images == b->images &&
           (a->count <= 1 || a->image_stride == b->image_stride);
}

bool views_identical(const pxw_image *a, const pxw_image *b)
{
    for (int c = 0; c < a->channels; c++)
        if (!views_share_channel(a, b, c))
            return false;
    return views_coded_alike(a, b);
}
