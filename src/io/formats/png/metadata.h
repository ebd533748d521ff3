/* The chunks of a PNG that hold metadata, but for iCCP, which is left to libpng. */
#ifndef PIXWEFT_IO_FORMATS_PNG_METADATA_H
#define PIXWEFT_IO_FORMATS_PNG_METADATA_H

#include "io/reader.h"
#include <png.h>

/* What is gathered from chunk to chunk. */
typedef struct png_metadata_scan {
    bool past_pixels, has_profile;
    uint8_t depth, kind, palette[3 * PNG_MAX_PALETTE_LENGTH];
    pxw_metadata from_text; /* Its EXIF counts only where there is no chunk for that. */
    size_t inflated;        /* Bytes so far. */
} png_metadata_scan;

/* A note's label is the name of its chunk. */
static inline uint32_t png_label(const void *name)
{
    return little_endian(name, 4);
}

/* Takes what it can use from a chunk, at whose data the input stands. */
pxw_status png_metadata_read(reader *reader, png_metadata_scan *scan, const uint8_t name[4],
                             uint32_t size);

/* After the last chunk, or a failure. */
pxw_status png_metadata_finish(reader *reader, png_metadata_scan *scan);

/* Before the pixels. */
void png_metadata_write(png_structp png, const pxw_metadata *metadata, const pxw_image *shape);

#endif
