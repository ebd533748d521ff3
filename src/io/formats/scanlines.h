/* What BMP, TGA and HDR share: pixels that are only rows, one after another. */
#ifndef PIXWEFT_IO_FORMATS_SCANLINES_H
#define PIXWEFT_IO_FORMATS_SCANLINES_H

#include "io/reader.h"

typedef struct scanlines {
    /* Gives the file's next row. `scratch` has four bytes for each of its pixels. */
    pxw_status (*read_row)(reader *reader, uint8_t *scratch, uint8_t *row);
    bool bottom_up;
    bool alpha_is_undeclared; /* Zero in every pixel means that there is none. */
} scanlines;

/* Refuses an image that the ints of other programs, and of stb's writers, cannot count. */
pxw_status scanlines_check_size(fault *fault, const pxw_image *shape);

/* The same, and an input of under `least_size` more bytes. */
pxw_status scanlines_check_input(reader *reader, int64_t least_size);

pxw_status scanlines_read(reader *reader, row_sink *sink, const scanlines *lines);

#endif
