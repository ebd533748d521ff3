/* Reads and edits EXIF and XMP where they lie, so that the offsets in a maker's note stay true. */
#ifndef PIXWEFT_IO_EXIF_H
#define PIXWEFT_IO_EXIF_H

#include "io/metadata.h"
#include "io/row_sink.h"

/* Makes an input's metadata fit to be carried to an output: drops the thumbnails, and takes the
 * resolution from EXIF if the format gave none. If `orient` is set, returns EXIF's orientation and
 * leaves the metadata describing the upright picture. */
orientation exif_apply(pxw_metadata *metadata, bool orient);

/* A value in the first directory; 0 or NULL if it is missing or of another type. */
uint32_t exif_integer(blob exif, uint32_t tag);
const char *exif_text(blob exif, uint32_t tag);

#endif
