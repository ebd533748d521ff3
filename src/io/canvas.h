/* Takes a decoder's rows, as they are stored, to their place in the caller's view. */
#ifndef PIXWEFT_IO_CANVAS_H
#define PIXWEFT_IO_CANVAS_H

#include "io/report.h"

/* From the stored rows to the upright picture: first the flips, then the exchange of the axes. */
typedef struct turn {
    bool flip_x, flip_y, transpose;
} turn;

typedef struct canvas {
    pxw_context *context;
    report *report;
    pxw_image whole;  /* The caller's view, addressed by stored column and row. */
    pxw_image target; /* The part of it that is being filled. */
    pxw_image stored; /* That part's shape, with the file's channels and type. */
    bool transposed;
    uint8_t *band;     /* Holds rows that cannot be decoded in place. */
    int32_t band_rows; /* 0 if they can. */
    int32_t band_top;  /* -1 while it is empty. */
    void *converted;   /* Holds rows with the caller's channels. */
    size_t converted_size;
} canvas;

canvas canvas_make(pxw_context *context, report *report, const pxw_image *destination,
                   const pxw_image *stored, turn turn);
void canvas_free(canvas *canvas);

/* Gives the place to decode row `y` to, as interleaved samples. Rows come top down or bottom up,
 * each once, and none is left out. */
pxw_status canvas_row(canvas *canvas, int32_t y, uint8_t **row);

/* Delivers the rows that are still waiting. */
pxw_status canvas_flush(canvas *canvas);

/* Delivers a rectangle that the decoder holds, with the file's channels and type. */
pxw_status canvas_put(canvas *canvas, const pxw_image *pixels, int32_t x, int32_t y);

/* Makes later rows fill only every so many columns and rows, as an interlaced pass does. */
pxw_status canvas_interlace(canvas *canvas, int32_t x, int32_t y, int32_t x_step, int32_t y_step);

#endif
