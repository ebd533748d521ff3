/* Takes a decoder's rows as they are stored, and writes them to the caller's view, changing their
 * orientation, layout, type and channels on the way. It holds a band of under 1 MiB, so a format
 * needs more only where its decoder does: for a JPEG's coefficients if it has several scans, a
 * TIFF's strip, the planes of HEIC and AVIF, or a file that comes through a pipe. */
#ifndef PIXWEFT_IO_ROW_SINK_H
#define PIXWEFT_IO_ROW_SINK_H

#include "io/rows.h"
#include "io/sample_count.h"
#include <pixweft/geometry.h>

/* From the stored rows to the upright picture: first the flips, then the exchange of the axes. */
typedef struct orientation {
    bool flip_x, flip_y, transpose;
} orientation;

/* An upright view, addressed by stored column and row. */
pxw_image view_as_stored(const pxw_image *upright, orientation orientation);

/* The same for a box of an upright picture that is stored with this shape. */
pxw_box box_as_stored(pxw_box upright, const pxw_image *stored, orientation orientation);

typedef struct row_sink {
    pxw_context *context;
    fault *fault;
    sample_count *counted; /* Or NULL. */
    pxw_image whole;       /* The caller's view, as stored. */
    pxw_image target;      /* The part of it that is being filled. */
    pxw_image stored;      /* That part's shape, with the file's channels and type. */
    bool transposed;
    uint8_t *band;     /* Holds rows that cannot be decoded in place. */
    int32_t band_rows; /* 0 if they can. */
    int32_t band_top;  /* -1 while it is empty. */
    void *converted;   /* Holds rows with the caller's channels. */
    size_t converted_size;
} row_sink;

row_sink row_sink_make(pxw_context *context, fault *fault, const pxw_image *destination,
                       const pxw_image *stored, orientation orientation);
void row_sink_free(row_sink *sink);

/* Gives the memory to decode row `y` into, as interleaved samples. Rows come top down or bottom up,
 * each once, and none is left out. */
pxw_status row_sink_get(row_sink *sink, int32_t y, uint8_t **row);

/* Delivers the rows that are still waiting. */
pxw_status row_sink_flush(row_sink *sink);

/* Delivers a rectangle that the decoder holds, with the file's channels and type. */
pxw_status row_sink_put(row_sink *sink, const pxw_image *pixels, int32_t x, int32_t y);

/* Counts rows that the decoder has written to the target itself. */
static inline pxw_status row_sink_count(row_sink *sink, int32_t rows)
{
    return sample_count_add(sink->counted, samples_in_rows(&sink->stored, rows), sink->fault);
}

/* Before the first row: makes the rows those of this box of the stored picture. */
void row_sink_narrow(row_sink *sink, pxw_box box);

/* Makes later rows fill only every so many columns and rows, as an interlaced pass does. */
pxw_status row_sink_interlace(row_sink *sink, int32_t x, int32_t y, int32_t x_step, int32_t y_step);

#endif
