/* Filters and deflates a band of a PNG's rows. The bands in order are one deflate stream. */
#ifndef PIXWEFT_IO_FORMATS_PNG_BAND_H
#define PIXWEFT_IO_FORMATS_PNG_BAND_H

#include "io/bands.h"
#include "io/formats/png/deflate.h"
#define ZLIB_CONST
#include <zlib.h>

#define PNG_MAX_PIECE ((size_t)1 << 24) /* zlib and chunks count in 32 bits. */

typedef struct png_band {
    deflate_scratch scratch;
    z_stream zlib;
    uint8_t *rows; /* In PNG's byte order, after the row above the band. */
    uint8_t *filtered;
    size_t filtered_size;
    uLong checksum; /* The Adler-32 of what was deflated. */
} png_band;

int32_t png_band_rows(const pxw_image *shape);
pxw_status png_band_compress(band *band, const void *unused);
void png_band_release(void *state);

#endif
