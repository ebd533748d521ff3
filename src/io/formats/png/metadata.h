/* The chunks of a PNG that hold metadata, but for iCCP, which is left to libpng. */
#ifndef PIXWEFT_IO_FORMATS_PNG_METADATA_H
#define PIXWEFT_IO_FORMATS_PNG_METADATA_H

#include "io/reader.h"
#include <png.h>

/* What is gathered from chunk to chunk. */
typedef struct png_metadata_scan {
    bool past_pixels;
    pxw_metadata from_text; /* Counts only where no chunk of its own says the same. */
    size_t inflated;        /* Bytes so far. */
} png_metadata_scan;

/* Takes what it can use from a chunk, at whose data the input stands. */
pxw_status png_metadata_read(reader *reader, png_metadata_scan *scan, const uint8_t name[4],
                             uint32_t size);

/* After the last chunk, or a failure. */
void png_metadata_finish(reader *reader, png_metadata_scan *scan);

/* Before the pixels. */
void png_metadata_write(png_structp png, const pxw_metadata *metadata);

#endif
