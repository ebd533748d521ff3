/* Filters and deflates a strip of a PNG's rows. The strips in order are one deflate stream. */
#ifndef PIXWEFT_IO_FORMATS_PNG_STRIP_H
#define PIXWEFT_IO_FORMATS_PNG_STRIP_H

#include "io/formats/deflate.h"
#include "io/strips.h"
#define ZLIB_CONST
#include <zlib.h>

#define PNG_MAX_PIECE ((size_t)1 << 24) /* zlib and chunks count in 32 bits. */

typedef struct png_strip {
    deflate_scratch scratch;
    z_stream zlib;
    uint8_t *rows; /* In PNG's byte order, after the row above the strip. */
    uint8_t *filtered;
    size_t filtered_size;
    uLong checksum; /* The Adler-32 of what was deflated. */
} png_strip;

int32_t png_strip_rows(const pxw_image *shape);
pxw_status png_strip_compress(strip *strip, const void *unused);
void png_strip_release(void *state);

#endif
