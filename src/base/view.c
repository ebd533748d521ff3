#include "base/view.h"

#include "base/sizes.h"

/* The images of a dense list start where vectors load fastest. */
#define IMAGE_ALIGNMENT 64

size_t view_all_pixels(const pxw_image *batch)
{
    if (!batch->images)
        return view_pixels(batch) * (size_t)view_count(batch);
    size_t pixels = 0;
    for (int32_t i = 0; i < batch->count; i++)
        pixels += view_pixels(view_size_of(batch, i));
    return pixels;
}

int32_t views_first_other_size(const pxw_image *a, const pxw_image *b)
{
    for (int32_t i = 0; i < (a->images || b->images ? view_count(a) : 1); i++)
        if (view_size_of(a, i)->width != view_size_of(b, i)->width ||
            view_size_of(a, i)->height != view_size_of(b, i)->height)
            return i;
    return -1;
}

static void forget_list(pxw_image *view)
{
    view->images = NULL;
    view->cropped = false;
    view->crop_x = view->crop_y = 0;
}

void view_take_sizes(pxw_image *view, const pxw_image *from)
{
    const pxw_image *images = view_is_ragged(from) ? from->images : NULL;
    forget_list(view);
    view->images = images;
    view->width = from->width;
    view->height = from->height;
    view->count = from->count;
}

bool views_have_one_aspect(const pxw_image *a, const pxw_image *b)
{
    int64_t skew = (int64_t)a->width * b->height - (int64_t)a->height * b->width;
    size_t longest = larger(larger((size_t)a->width, (size_t)a->height),
                            larger((size_t)b->width, (size_t)b->height));
    return (skew < 0 ? -skew : skew) <= (int64_t)longest;
}

pxw_image view_shape(const pxw_image *view)
{
    pxw_image shape = *view;
    view_take_sizes(&shape, view);
    shape.yuv = (pxw_yuv){0};
    shape.read_only = false;
    return shape;
}

static pxw_channel shifted(pxw_channel channel, int c, const pxw_yuv *yuv, int32_t x, int32_t y)
{
    x >>= c > 0 && yuv->half_width;
    y >>= c > 0 && yuv->half_height;
    channel.data = offset_address(channel.data, x * channel.pixel_stride + y * channel.row_stride);
    return channel;
}

pxw_channel view_channel_of(const pxw_image *batch, int32_t index, int c)
{
    if (batch->images)
        return shifted(batch->images[index].channel[c], c, &batch->yuv, batch->crop_x,
                       batch->crop_y);
    pxw_channel channel = batch->channel[c];
    channel.data = offset_address(channel.data, index * batch->image_stride);
    return channel;
}

pxw_image view_image(const pxw_image *batch, int32_t index)
{
    pxw_image image = *batch;
    index = batch->count > 1 ? index : 0;
    forget_list(&image);
    image.count = 1;
    for (int c = 0; c < batch->channels; c++)
        image.channel[c] = view_channel_of(batch, index, c);
    if (batch->images) {
        image.width = view_size_of(batch, index)->width;
        image.height = view_size_of(batch, index)->height;
        image.padding = batch->images[index].padding;
    }
    return image;
}

void view_make_list(pxw_image *first, const pxw_image *images, int32_t count)
{
    first->images = images;
    first->count = count;
    first->image_stride = 0;
    for (const pxw_image *image = images; image < images + count && !first->cropped; image++) {
        first->width = image->width > first->width ? image->width : first->width;
        first->height = image->height > first->height ? image->height : first->height;
    }
}

pxw_image view_images(const pxw_image *batch, int32_t first, int32_t count)
{
    pxw_image part = view_image(batch, first);
    int32_t left = batch->count > 1 ? batch->count - first : 1;
    part.count = count < left ? count : left;
    if (batch->images && part.count > 1) {
        part.cropped = batch->cropped;
        part.crop_x = batch->crop_x;
        part.crop_y = batch->crop_y;
        view_make_list(&part, batch->images + first, part.count);
    }
    return part;
}

static pxw_image from_corner(const pxw_image *view, int32_t x, int32_t y)
{
    pxw_image result = *view;
    for (int c = 0; c < view->channels; c++)
        result.channel[c] = shifted(view->channel[c], c, &view->yuv, x, y);
    if (view->images) {
        result.cropped = true;
        result.crop_x += x;
        result.crop_y += y;
    }
    return result;
}

pxw_image view_rows(const pxw_image *view, int32_t first, int32_t count)
{
    pxw_image rows = from_corner(view, 0, first);
    rows.height = count;
    return rows;
}

pxw_image view_columns(const pxw_image *view, int32_t first, int32_t count)
{
    pxw_image columns = from_corner(view, first, 0);
    columns.width = count;
    return columns;
}

pxw_image view_transposed(const pxw_image *view)
{
    pxw_image turned = *view;
    turned.width = view->height;
    turned.height = view->width;
    turned.yuv.half_width = view->yuv.half_height;
    turned.yuv.half_height = view->yuv.half_width;
    for (int c = 0; c < view->channels; c++) {
        turned.channel[c].pixel_stride = view->channel[c].row_stride;
        turned.channel[c].row_stride = view->channel[c].pixel_stride;
    }
    return turned;
}

pxw_image view_channel(const pxw_image *view, int channel)
{
    pxw_image gray = view->images ? view_image(view, 0) : *view;
    gray.width = view_channel_width(&gray, channel);
    gray.height = view_channel_height(&gray, channel);
    gray.yuv = (pxw_yuv){0};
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

/* Of one image with the format of `like`, and the width and height of `size`. */
static size_t dense_image_size(const pxw_image *like, const pxw_image *size, pxw_layout layout)
{
    if (!view_is_yuv(like))
        return view_pixels(size) * dense_pixel_size(like, layout);
    size_t chroma = (size_t)view_channel_width(size, 1) * (size_t)view_channel_height(size, 1);
    return (view_pixels(size) + (size_t)(like->channels - 1) * chroma) *
           (size_t)type_size(like->type);
}

static size_t listed_size(const pxw_image *like, int32_t index, pxw_layout layout)
{
    size_t size = dense_image_size(like, &like->images[index], layout);
    return (size + IMAGE_ALIGNMENT - 1) / IMAGE_ALIGNMENT * IMAGE_ALIGNMENT;
}

size_t view_dense_size(const pxw_image *like, pxw_layout layout)
{
    if (!view_is_ragged(like))
        return dense_image_size(like, like, layout) * (size_t)view_count(like);
    size_t size = 0;
    for (int32_t i = 0; i < like->count; i++)
        size += listed_size(like, i, layout);
    return size;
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
        .alpha = like->alpha,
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
    pxw_image evenly_spaced = *like, part[2];
    forget_list(&evenly_spaced);
    int parts = view_parts(&evenly_spaced, part);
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

pxw_image view_dense_batch(const pxw_image *like, pxw_layout layout, void *pixels, pxw_image *room)
{
    if (!view_is_ragged(like))
        return view_dense(like, layout, pixels);
    pxw_image first = view_image(like, 0), list = view_dense(&first, layout, pixels);
    for (int32_t i = 0; room && i < like->count; i++) {
        pxw_image shape = view_image(like, i);
        room[i] = view_dense(&shape, layout, pixels);
        pixels = offset_address(pixels, (ptrdiff_t)listed_size(like, i, layout));
    }
    view_make_list(&list, room ? room : like->images, like->count);
    return list;
}

bool views_lie_alike(const pxw_image *a, const pxw_image *b)
{
    bool alike = a->width == b->width && a->height == b->height && a->padding == b->padding;
    ptrdiff_t distance = bytes_between(a->channel[0].data, b->channel[0].data);
    for (int c = 0; c < a->channels && alike; c++)
        alike = a->channel[c].pixel_stride == b->channel[c].pixel_stride &&
                a->channel[c].row_stride == b->channel[c].row_stride &&
                bytes_between(a->channel[c].data, b->channel[c].data) == distance;
    return alike;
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
