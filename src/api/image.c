#include "api/context.h"
#include "base/check.h"

/* Where each channel lies in a pixel, or among the planes. */
static const struct order {
    int channels, slot[4];
    pxw_padding padding;
} orders[] = {
    [PXW_GRAY] = {1, {0}, PXW_PADDING_NONE},
    [PXW_GRAY_ALPHA] = {2, {0, 1}, PXW_PADDING_NONE},
    [PXW_RGB] = {3, {0, 1, 2}, PXW_PADDING_NONE},
    [PXW_RGBA] = {4, {0, 1, 2, 3}, PXW_PADDING_NONE},
    [PXW_BGR] = {3, {2, 1, 0}, PXW_PADDING_NONE},
    [PXW_BGRA] = {4, {2, 1, 0, 3}, PXW_PADDING_NONE},
    [PXW_ARGB] = {4, {1, 2, 3, 0}, PXW_PADDING_NONE},
    [PXW_ABGR] = {4, {3, 2, 1, 0}, PXW_PADDING_NONE},
    [PXW_RGBX] = {3, {0, 1, 2}, PXW_PADDING_AFTER},
    [PXW_BGRX] = {3, {2, 1, 0}, PXW_PADDING_AFTER},
    [PXW_XRGB] = {3, {1, 2, 3}, PXW_PADDING_BEFORE},
    [PXW_XBGR] = {3, {3, 2, 1}, PXW_PADDING_BEFORE},
    [PXW_GBR] = {3, {2, 0, 1}, PXW_PADDING_NONE},
};

/* View makers cannot fail, so the first call that is given their result says why it is empty. */
static pxw_image no_view(const char *error)
{
    return (pxw_image){.error = error};
}

size_t pxw_type_size(pxw_type type)
{
    return traits_of_type(type).exists ? (size_t)type_size(type) : 0;
}

/* Unsigned, so that absurd arguments wrap, to be refused when the view is used. */
static ptrdiff_t times(ptrdiff_t bytes, int32_t count)
{
    return (ptrdiff_t)((size_t)bytes * (size_t)count);
}

static pxw_image make_view(pxw_image view, void *data, ptrdiff_t row_stride, pxw_order name,
                           bool planar)
{
    const struct order *order = &orders[(unsigned)name <= PXW_GBR ? name : 0];
    int slots = order->channels + (order->padding != PXW_PADDING_NONE);
    ptrdiff_t sample = (ptrdiff_t)pxw_type_size(view.type);
    ptrdiff_t pixel_stride = planar ? sample : sample * slots;
    row_stride = row_stride ? row_stride : pixel_stride * view.width;
    ptrdiff_t plane = times(row_stride, view.height), slot_step = planar ? plane : sample;
    view.channels = order->channels;
    view.padding = planar ? PXW_PADDING_NONE : order->padding;
    view.count = 1;
    view.image_stride = planar ? times(plane, slots) : plane;
    for (int c = 0; c < view.channels; c++)
        view.channel[c] =
            (pxw_channel){data ? offset_address(data, times(slot_step, order->slot[c])) : NULL,
                          pixel_stride, row_stride};
    return view;
}

pxw_image pxw_view_interleaved(void *pixels, int32_t width, int32_t height, ptrdiff_t row_stride,
                               pxw_order order, pxw_type type, pxw_memory memory)
{
    pxw_image shape = {.width = width, .height = height, .type = type, .memory = memory};
    return make_view(shape, pixels, row_stride, order, false);
}

pxw_image pxw_view_planar(void *planes, int32_t width, int32_t height, ptrdiff_t row_stride,
                          pxw_order order, pxw_type type, pxw_memory memory)
{
    pxw_image shape = {.width = width, .height = height, .type = type, .memory = memory};
    return make_view(shape, planes, row_stride, order, true);
}

static const struct yuv_layout {
    int channels, planes, bits, low_zeros;
    bool half_width, half_height, v_first;
} yuv_layouts[] = {
    [PXW_NV12] = {3, 2, 8, 0, true, true, false},
    [PXW_NV21] = {3, 2, 8, 0, true, true, true},
    [PXW_P010] = {3, 2, 10, 6, true, true, false},
    [PXW_P016] = {3, 2, 16, 0, true, true, false},
    [PXW_I420] = {3, 3, 8, 0, true, true, false},
    [PXW_I422] = {3, 3, 8, 0, true, false, false},
    [PXW_I444] = {3, 3, 8, 0, false, false, false},
    [PXW_Y_ONLY] = {1, 1, 8, 0, false, false, false},
};

pxw_image pxw_view_yuv(void *const planes[], const ptrdiff_t row_strides[], int32_t width,
                       int32_t height, pxw_yuv_layout name, int bits, pxw_matrix matrix,
                       pxw_memory memory)
{
    const struct yuv_layout *layout = &yuv_layouts[(unsigned)name <= PXW_Y_ONLY ? name : 0];
    bits = bits ? bits : layout->bits;
    if (!planes || !planes[0] || !matrix || layout->channels == 0 ||
        (bits != layout->bits && (layout->bits > 8 || bits < 8 || bits > 16)))
        return no_view("a YUV view with no planes or matrix, or a wrong layout or bits");
    pxw_image view = {.width = width,
                      .height = height,
                      .channels = layout->channels,
                      .type = bits > 8 ? PXW_U16 : PXW_U8,
                      .memory = memory,
                      .count = 1,
                      .yuv = {.matrix = matrix,
                              .bits = (uint8_t)bits,
                              .low_zeros = (uint8_t)layout->low_zeros,
                              .half_width = layout->half_width,
                              .half_height = layout->half_height}};
    ptrdiff_t sample = type_size(view.type);
    void *next = NULL;
    for (int p = 0; p < layout->planes && width > 0 && height > 0; p++) {
        pxw_channel *plane = &view.channel[p];
        plane->data = planes[p] ? planes[p] : next;
        plane->pixel_stride = p > 0 && layout->planes == 2 ? 2 * sample : sample;
        plane->row_stride = row_strides && row_strides[p]
                                ? row_strides[p]
                                : plane->pixel_stride * view_channel_width(&view, p);
        ptrdiff_t size = times(plane->row_stride, view_channel_height(&view, p));
        next = offset_address(plane->data, size);
        view.image_stride = (ptrdiff_t)((size_t)view.image_stride + (size_t)size);
    }
    if (layout->planes == 2) {
        view.channel[2] = view.channel[1];
        view.channel[2 - layout->v_first].data = offset_address(view.channel[1].data, sample);
    }
    return view;
}

pxw_image pxw_view_batch(const pxw_image *images, int32_t count)
{
    if (!images || count < 1 || count > MAX_LISTED_IMAGES)
        return no_view("a batch whose images are NULL, or not from 1 to 4096 in count");
    pxw_image batch = images[0];
    if (batch.width > 0)
        view_make_list(&batch, images, count);
    return batch;
}

static bool has_channel(const pxw_image *image, int32_t channel)
{
    return image && image->channels <= 4 && channel >= 0 && channel < image->channels &&
           image->channel[channel].data;
}

pxw_image pxw_view_crop(const pxw_image *image, int32_t x, int32_t y, int32_t width, int32_t height)
{
    if (!has_channel(image, 0))
        return no_view(image ? image->error : NULL);
    if (x < 0 || y < 0 || (int64_t)x + width > image->width || (int64_t)y + height > image->height)
        return no_view("a crop that does not lie inside its image's width and height");
    if (view_is_yuv(image) && ((x & image->yuv.half_width) || (y & image->yuv.half_height)))
        return no_view("a crop that begins inside a chroma sample, at an odd x or y");
    pxw_image rows = view_rows(image, y, height);
    return view_columns(&rows, x, width);
}

pxw_image pxw_view_channel(const pxw_image *image, int32_t channel)
{
    if (!has_channel(image, channel))
        return no_view("a view of a channel that its image does not have");
    if (image->images)
        return no_view("a channel of a list; make a list of the channels instead");
    return view_channel(image, channel);
}

pxw_image pxw_view_read_only(const pxw_image *image)
{
    pxw_image view = image ? *image : (pxw_image){0};
    view.read_only = true;
    return view;
}

pxw_status pxw_image_allocate(pxw_context *context, pxw_image *image, pxw_layout layout)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    TRY(check_shape(fault_of(context), "image", image));
    TRY(check_enum(fault_of(context), "layout", layout, PXW_LAYOUT_AUTO, PXW_PLANAR));
    devices *devices = &context->devices;
    if (view_is_ragged(image))
        return REFUSE(fault_of(context),
                      "image is a list of several sizes; allocate each by itself");
    pxw_image shape = view_shape(image);
    size_t size = view_dense_size(&shape, layout);
    void *pixels;
    gpu_device *device;
    if (image->memory == PXW_HOST) {
        TRY(devices->cpu->allocate(devices->cpu, size, &pixels));
    } else if (image->memory == PXW_CUDA && devices->allocator.allocate) {
        TRY(allocator_take(devices, devices->wanted_gpu, size, &pixels));
    } else {
        TRY(devices_gpu(devices, "gpu", devices->wanted_gpu, &device));
        TRY(image->memory == PXW_PINNED
                ? device->gpu->allocate_pinned(device->gpu, size, &pixels)
                : device->gpu->base.allocate(&device->gpu->base, size, &pixels));
    }
    shape.gpu = image->memory == PXW_HOST ? 0 : devices->wanted_gpu;
    *image = view_dense(&shape, layout, pixels);
    return PXW_OK;
}

void pxw_image_free(pxw_context *context, pxw_image *image)
{
    if (!context || !has_channel(image, 0))
        return;
    void *pixels = image->channel[0].data;
    gpu_backend *gpu = context->devices.gpu_device[(unsigned)image->gpu % MAX_GPUS].gpu;
    if (image->memory == PXW_HOST)
        context->devices.cpu->release(context->devices.cpu, pixels);
    else if (image->memory == PXW_CUDA && context->devices.allocator.allocate)
        allocator_give(&context->devices, image->gpu, pixels);
    else if (gpu && image->memory == PXW_PINNED)
        gpu->release_pinned(gpu, pixels);
    else if (gpu)
        gpu->base.release(&gpu->base, pixels);
    *image = (pxw_image){0};
}
