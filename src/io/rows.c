#include "io/rows.h"

#include <math.h>
#include <string.h>

#define BAND_BYTES ((size_t)256 << 10)
#define PIECE 1024 /* Pixels whose luminance is found at a time. */

pxw_context *rows_context(void)
{
    pxw_context *context = pxw_context_create();
    if (context)
        pxw_set_device(context, PXW_DEVICE_CPU, 0);
    return context;
}

pxw_image rows_dense(void *pixels, const pxw_image *shape)
{
    static const pxw_order orders[] = {PXW_GRAY, PXW_GRAY_ALPHA, PXW_RGB, PXW_RGBA};
    return pxw_view_interleaved(pixels, shape->width, shape->height, 0, orders[shape->channels - 1],
                                shape->type, PXW_HOST);
}

size_t rows_row_size(const pxw_image *shape)
{
    return (size_t)shape->width * (size_t)shape->channels * pxw_type_size(shape->type);
}

int32_t rows_per_band(const pxw_image *shape)
{
    size_t rows = BAND_BYTES / rows_row_size(shape) + 1;
    return rows < (size_t)shape->height ? (int32_t)rows : shape->height;
}

bool rows_are_interleaved(const pxw_image *view)
{
    ptrdiff_t sample = (ptrdiff_t)pxw_type_size(view->type);
    const pxw_channel *first = &view->channel[0];
    for (int c = 0; c < view->channels; c++)
        if ((uintptr_t)view->channel[c].data != (uintptr_t)first->data + (size_t)(c * sample) ||
            view->channel[c].pixel_stride != sample * view->channels ||
            view->channel[c].row_stride != first->row_stride)
            return false;
    return (((uintptr_t)first->data | (size_t)first->row_stride) & (size_t)(sample - 1)) == 0;
}

static inline void reverse_each(uint8_t *to, const uint8_t *from, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t sample = 0;
        memcpy(&sample, from + i * size, size);
        sample = __builtin_bswap64(sample) >> (64 - 8 * size);
        memcpy(to + i * size, &sample, size);
    }
}

void rows_swap_bytes(void *to, const void *from, size_t count, size_t sample_size)
{
    if (sample_size == 2)
        reverse_each(to, from, count, 2);
    else if (sample_size == 4)
        reverse_each(to, from, count, 4);
    else if (sample_size == 8)
        reverse_each(to, from, count, 8);
    else if (to != from)
        memcpy(to, from, count);
}

/* Widens to floats in stored units, which is exact for every type. */
static pxw_status gray_of_piece(pxw_context *context, const pxw_image *rgb, const pxw_image *gray)
{
    float wide[3][PIECE];
    size_t count = (size_t)rgb->width * (size_t)rgb->height;
    double full = rgb->type == PXW_U8 ? UINT8_MAX : rgb->type == PXW_U16 ? UINT16_MAX : 1;
    pxw_image planes =
        pxw_view_planar(wide, rgb->width, rgb->height, 0, PXW_RGB, PXW_F32, PXW_HOST);
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    for (int c = 0; c < 3; c++) {
        planes.channel[c].data = wide[c];
        params.gain[c] = full;
    }
    pxw_status status = pxw_scale(context, rgb, &planes, &params);
    if (status != PXW_OK)
        return status;
    for (size_t i = 0; i < count; i++) {
        float r = wide[0][i], g = wide[1][i], b = wide[2][i];
        if (is_float(rgb->type)) {
            float luminance = (0.2126F * r + 0.7152F * g) + 0.0722F * b;
            wide[0][i] = isnan(luminance) ? NAN : luminance;
        } else {
            int32_t level =
                (1063 * (int32_t)r + 3576 * (int32_t)g + 361 * (int32_t)b + 2500) / 5000;
            wide[0][i] = (float)level;
        }
    }
    planes = pxw_view_channel(&planes, 0);
    params.gain[0] = 1 / full;
    return pxw_scale(context, &planes, gray, &params);
}

static pxw_status make_gray(pxw_context *context, const pxw_image *from, const pxw_image *gray)
{
    pxw_image rgb = *from;
    rgb.channels = 3;
    int32_t rows = rgb.width < PIECE ? PIECE / rgb.width : 1;
    pxw_status status = PXW_OK;
    for (int64_t y = 0; y < rgb.height; y += rows) {
        for (int64_t x = 0; x < rgb.width && status == PXW_OK; x += PIECE) {
            int32_t width = (int32_t)(rgb.width - x < PIECE ? rgb.width - x : PIECE);
            int32_t height = (int32_t)(rgb.height - y < rows ? rgb.height - y : rows);
            pxw_image in = pxw_view_crop(&rgb, (int32_t)x, (int32_t)y, width, height);
            pxw_image out = pxw_view_crop(gray, (int32_t)x, (int32_t)y, width, height);
            status = gray_of_piece(context, &in, &out);
        }
    }
    return status;
}

static inline void copy_samples(const pxw_channel *from, const pxw_image *to, size_t size)
{
    ptrdiff_t from_step = from->pixel_stride, to_step = to->channel[0].pixel_stride;
    for (int64_t y = 0, width = to->width; y < to->height; y++) {
        const uint8_t *in = (const uint8_t *)from->data + y * from->row_stride;
        uint8_t *out = rows_at(to, 0, y);
        for (int64_t x = 0; x < width; x++)
            memcpy(out + x * to_step, in + x * from_step, size);
    }
}

/* `from` may have strides of zero, which no view may. */
static void copy_channel(const pxw_channel *from, const pxw_image *image, int channel)
{
    pxw_image to = pxw_view_channel(image, channel);
    if (to.type == PXW_U8)
        copy_samples(from, &to, 1);
    else if (to.type == PXW_F32)
        copy_samples(from, &to, 4);
    else
        copy_samples(from, &to, 2);
}

pxw_status rows_change_channels(pxw_context *context, const pxw_image *from, const pxw_image *to)
{
    uint32_t full = to->type == PXW_F32 ? 0x3F800000 : to->type == PXW_F16 ? 0x3C00 : UINT16_MAX;
    pxw_channel opaque = {.data = &full};
    if (has_alpha(to->channels))
        copy_channel(has_alpha(from->channels) ? &from->channel[from->channels - 1] : &opaque, to,
                     to->channels - 1);
    if (from->channels < 3 || to->channels >= 3) {
        for (int c = 0; c < to->channels - has_alpha(to->channels); c++)
            copy_channel(&from->channel[from->channels < 3 ? 0 : c], to, c);
        return PXW_OK;
    }
    pxw_image gray = pxw_view_channel(to, 0);
    return make_gray(context, from, &gray);
}

static double sample_of(const pxw_image *rows, size_t index)
{
    const void *samples = rows->channel[0].data;
    return rows->type == PXW_U8    ? (double)((const uint8_t *)samples)[index]
           : rows->type == PXW_U16 ? (double)((const uint16_t *)samples)[index]
                                   : (double)((const float *)samples)[index];
}

static void set_sample(const pxw_image *rows, size_t index, double value)
{
    void *samples = rows->channel[0].data;
    if (rows->type == PXW_U8)
        ((uint8_t *)samples)[index] = (uint8_t)lrint(value);
    else if (rows->type == PXW_U16)
        ((uint16_t *)samples)[index] = (uint16_t)lrint(value);
    else
        ((float *)samples)[index] = isnan(value) ? NAN : (float)value;
}

bool rows_lay_on_white(const pxw_image *rows)
{
    double full = rows->type == PXW_U8 ? UINT8_MAX : rows->type == PXW_U16 ? UINT16_MAX : 1;
    size_t channels = (size_t)rows->channels;
    size_t count = (size_t)rows->width * (size_t)rows->height * channels;
    bool translucent = false;
    for (size_t pixel = 0; pixel < count; pixel += channels) {
        double alpha = sample_of(rows, pixel + channels - 1) / full;
        if (alpha == 1)
            continue;
        translucent = true;
        for (size_t i = pixel; i < pixel + channels - 1; i++)
            set_sample(rows, i, sample_of(rows, i) * alpha + full * (1 - alpha));
    }
    return translucent;
}
