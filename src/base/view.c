#include "base/view.h"

static pxw_image shifted(const pxw_image *view, int32_t columns, int32_t rows, int32_t images)
{
    pxw_image result = *view;
    for (pxw_channel *channel = result.channel; channel < result.channel + view->channels;
         channel++)
        channel->data = offset_address(channel->data, columns * channel->pixel_stride +
                                                          rows * channel->row_stride +
                                                          images * view->image_stride);
    return result;
}

pxw_image view_image(const pxw_image *batch, int32_t index)
{
    pxw_image image = shifted(batch, 0, 0, batch->count > 1 ? index : 0);
    image.count = 1;
    return image;
}

pxw_image view_rows(const pxw_image *view, int32_t first, int32_t count)
{
    pxw_image rows = shifted(view, 0, first, 0);
    rows.height = count;
    return rows;
}

pxw_image view_columns(const pxw_image *view, int32_t first, int32_t count)
{
    pxw_image columns = shifted(view, first, 0, 0);
    columns.width = count;
    return columns;
}

pxw_image view_channel(const pxw_image *view, int channel)
{
    pxw_image gray = *view;
    memset(gray.channel, 0, sizeof gray.channel);
    gray.channel[0] = view->channel[channel];
    gray.channels = 1;
    gray.padding = PXW_PADDING_NONE;
    return gray;
}

static size_t dense_pixel_size(const pxw_image *like, pxw_layout layout)
{
    int samples = layout == PXW_PADDED && like->channels == 3 ? 4 : like->channels;
    return (size_t)samples * (size_t)type_size(like->type);
}

size_t view_dense_size(const pxw_image *like, pxw_layout layout)
{
    return view_pixels(like) * dense_pixel_size(like, layout) * (size_t)view_count(like);
}

pxw_image view_dense(const pxw_image *like, pxw_layout layout, void *pixels)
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

bool views_share_channel(const pxw_image *a, const pxw_image *b, int c)
{
    const pxw_channel *first = &a->channel[c], *second = &b->channel[c];
    return first->data == second->data && type_size(a->type) == type_size(b->type) &&
           (a->width == 1 || first->pixel_stride == second->pixel_stride) &&
           (a->height == 1 || first->row_stride == second->row_stride) &&
           view_count(a) == view_count(b) && (a->count <= 1 || a->image_stride == b->image_stride);
}

bool views_identical(const pxw_image *a, const pxw_image *b)
{
    for (int c = 0; c < a->channels; c++)
        if (!views_share_channel(a, b, c))
            return false;
    return true;
}
