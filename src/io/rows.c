#include "io/rows.h"

#include "pixel/key.h"

#define BAND_BYTES ((size_t)256 << 10)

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

static inline uint32_t load_sample(const uint8_t *at, size_t size)
{
    uint32_t bits = 0;
    memcpy(&bits, at, size);
    return bits;
}

/* Fills a gray view from one channel, or with the luminance of three. Always inlined, so that
 * `size` is a constant. */
static inline __attribute__((always_inline)) void fill_sized(pxw_image to, const pxw_channel *from,
                                                             bool three, size_t size)
{
    const pxw_channel red = from[0], green = from[three ? 1 : 0], blue = from[three ? 2 : 0];
#define AT(channel)                                                                                \
    ((uint8_t *)(channel).data + y * (channel).row_stride + x * (channel).pixel_stride)
    for (int64_t y = 0; y < to.height; y++) {
        for (int64_t x = 0; x < to.width && !three; x++)
            memcpy(AT(to.channel[0]), AT(red), size);
        for (int64_t x = 0; x < to.width && three; x++) {
            pixel rgb = {load_sample(AT(red), size), load_sample(AT(green), size),
                         load_sample(AT(blue), size), 0};
            memcpy(AT(to.channel[0]), &(uint32_t){pixel_gray(rgb, to.type)}, size);
        }
    }
#undef AT
}

/* Unlike a view's, the strides of `from` may be zero. */
static void fill_channel(const pxw_image *image, int channel, const pxw_channel *from, bool three)
{
    pxw_image to = pxw_view_channel(image, channel);
    size_t size = pxw_type_size(to.type);
    if (size == 1)
        fill_sized(to, from, three, 1);
    else if (size == 2)
        fill_sized(to, from, three, 2);
    else if (size == 4)
        fill_sized(to, from, three, 4);
    else
        fill_sized(to, from, three, size);
}

void rows_change_channels(const pxw_image *from, const pxw_image *to)
{
    uint32_t full = sample_of_full_scale(to->type);
    pxw_channel opaque = {.data = &full};
    if (has_alpha(to->channels))
        fill_channel(to, to->channels - 1,
                     has_alpha(from->channels) ? &from->channel[from->channels - 1] : &opaque,
                     false);
    for (int c = 0; c < to->channels - has_alpha(to->channels); c++)
        fill_channel(to, c, &from->channel[from->channels < 3 ? 0 : c],
                     from->channels >= 3 && to->channels < 3);
}

static inline __attribute__((always_inline)) bool lay_on_white_sized(const pxw_image *rows,
                                                                     size_t size)
{
    pxw_type type = rows->type;
    double full = type_full_scale(type);
    size_t colours = size * (size_t)(rows->channels - 1);
    uint8_t *start = rows->channel[0].data,
            *end = start + rows_row_size(rows) * (size_t)rows->height;
    bool translucent = false;
    for (; start < end; start += colours + size) {
        double alpha = sample_widen(load_sample(start + colours, size), type) / full;
        translucent |= alpha != 1;
        for (uint8_t *at = start; alpha != 1 && at < start + colours; at += size) {
            double value = sample_widen(load_sample(at, size), type) * alpha + full * (1 - alpha);
            /* An integer is rounded here: as a float, it would be rounded twice. */
            uint32_t bits = sample_narrow((float)(type_is_float(type) ? value : rint(value)), type);
            memcpy(at, &bits, size);
        }
    }
    return translucent;
}

bool rows_lay_on_white(const pxw_image *rows)
{
    size_t size = pxw_type_size(rows->type);
    return size == 1 ? lay_on_white_sized(rows, 1) : lay_on_white_sized(rows, size);
}

bool rows_partly_transparent(const pxw_image *view)
{
    int last = view->channels - 1;
    size_t size = pxw_type_size(view->type);
    for (int64_t y = 0; has_alpha(view->channels) && y < view->height; y++) {
        for (int64_t x = 0; x < view->width; x++) {
            const uint8_t *at = rows_at(view, last, y) + x * view->channel[last].pixel_stride;
            float alpha = sample_widen(load_sample(at, size), view->type);
            if (alpha > 0 && alpha < (float)type_full_scale(view->type))
                return true;
        }
    }
    return false;
}
