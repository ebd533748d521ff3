/* Paints a GIF's frames, each over what those before it have left. */
#ifndef PIXWEFT_IO_FORMATS_GIF_CANVAS_H
#define PIXWEFT_IO_FORMATS_GIF_CANVAS_H

#include "io/row_sink.h"

typedef struct gif_area {
    int32_t left, top, width, height;
} gif_area;

typedef struct gif_frame {
    gif_area area;
    uint8_t *indices;
    uint8_t colours[256][4];
    int transparent; /* An index, or NO_TRANSPARENT_COLOR. */
    int disposal;    /* What becomes of the area once the frame has been shown. */
} gif_frame;

typedef struct gif_canvas {
    uint8_t background[4];
    uint8_t *pixels; /* What the next frame is painted over; NULL before the first. */
} gif_canvas;

/* The first frame, with no memory spent on later ones. */
pxw_status gif_paint_alone(const gif_canvas *canvas, const gif_frame *frame, row_sink *sink);

/* The next frame of an animation. What lies outside the canvas is cut off. */
pxw_status gif_compose(gif_canvas *canvas, const gif_frame *frame, row_sink *sink);

void gif_canvas_free(gif_canvas *canvas);

#endif
