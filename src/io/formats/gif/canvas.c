#include "io/formats/gif/canvas.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

/* How many pixels of a row of the canvas the frame covers. */
static size_t covered(const gif_frame *frame, int32_t y, int32_t width)
{
    gif_area area = frame->area;
    if (y < area.top || y >= area.top + area.height || area.left >= width)
        return 0;
    return (size_t)(area.width < width - area.left ? area.width : width - area.left);
}

static void clear(const gif_canvas *canvas, uint8_t *pixels, size_t count, size_t channels)
{
    for (size_t i = 0; i < count * channels; i += channels)
        for (size_t c = 0; c < channels; c++)
            pixels[i + c] = canvas->background[c];
}

/* Always inlined, so that `channels` is a constant. */
static inline __attribute__((always_inline)) void paint_pixels(const gif_frame *frame,
                                                               const uint8_t *indices, int unseen,
                                                               uint8_t *pixels, size_t count,
                                                               size_t channels)
{
    for (size_t x = 0; x < count; x++)
        if (indices[x] != unseen)
            memcpy(pixels + x * channels, frame->colours[indices[x]], channels);
}

/* Pixels of the index `unseen` stay as they are. */
static void paint(const gif_frame *frame, int unseen, const pxw_image *shape, int32_t y,
                  uint8_t *row)
{
    size_t count = covered(frame, y, shape->width), left = (size_t)frame->area.left;
    if (count == 0)
        return;
    const uint8_t *indices = frame->indices + (ptrdiff_t)(y - frame->area.top) * frame->area.width;
    if (shape->channels == 3)
        paint_pixels(frame, indices, unseen, row + 3 * left, count, 3);
    else
        paint_pixels(frame, indices, unseen, row + 4 * left, count, 4);
}

pxw_status gif_paint_alone(const gif_canvas *canvas, const gif_frame *frame, row_sink *sink)
{
    const pxw_image *shape = &sink->stored;
    for (int32_t y = 0; y < shape->height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        if (covered(frame, y, shape->width) < (size_t)shape->width)
            clear(canvas, row, (size_t)shape->width, (size_t)shape->channels);
        paint(frame, NO_TRANSPARENT_COLOR, shape, y, row);
    }
    return PXW_OK;
}

pxw_status gif_compose(gif_canvas *canvas, const gif_frame *frame, row_sink *sink)
{
    const pxw_image *shape = &sink->stored;
    size_t row_size = rows_row_size(shape), channels = (size_t)shape->channels;
    /* The first frame's clear pixels keep their colour, as they do when it is read alone. */
    int unseen = canvas->pixels ? frame->transparent : NO_TRANSPARENT_COLOR;
    if (!canvas->pixels) {
        canvas->pixels = calloc((size_t)shape->height, row_size);
        if (!canvas->pixels)
            return OUT_OF_MEMORY(sink->fault);
        clear(canvas, canvas->pixels, (size_t)shape->width * (size_t)shape->height, channels);
    }
    for (int32_t y = 0; y < shape->height; y++) {
        uint8_t *row, *kept = canvas->pixels + (size_t)y * row_size;
        TRY(row_sink_get(sink, y, &row));
        memcpy(row, kept, row_size);
        paint(frame, unseen, shape, y, row);
        size_t count = covered(frame, y, shape->width);
        if (count > 0 && frame->disposal == DISPOSE_BACKGROUND)
            clear(canvas, kept + (size_t)frame->area.left * channels, count, channels);
        else if (count > 0 && frame->disposal != DISPOSE_PREVIOUS)
            memcpy(kept, row, row_size);
    }
    return PXW_OK;
}

void gif_canvas_free(gif_canvas *canvas)
{
    free(canvas->pixels);
}
