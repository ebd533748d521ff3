/* Reads and edits EXIF and XMP where they lie, so that the offsets in a maker's note stay true. */
#ifndef PIXWEFT_IO_EXIF_H
#define PIXWEFT_IO_EXIF_H

#include "io/metadata.h"
#include "io/row_sink.h"

/* Makes an input's EXIF fit to be carried to an output: drops the thumbnail, and takes the
 * resolution from EXIF if the format gave none. If `orient` is set, returns EXIF's orientation and
 * leaves the metadata describing the upright picture. */
orientation exif_apply(pxw_metadata *metadata, bool orient);

/* From a JPEG's index of its further pictures, which has the form of EXIF: how many bytes they
 * span, if they are all previews. Else 0. */
int64_t exif_size_of_previews(blob index);

/* Of the first directory. */
typedef struct exif_entry {
    uint64_t at;
    uint32_t tag, type, count;
} exif_entry;

/* False past the last. */
bool exif_entry_at(blob exif, size_t index, exif_entry *entry);

/* Given their size. Empty if they do not lie in the block. */
blob exif_values(blob exif, const exif_entry *entry, uint64_t size);

/* NULL if it has none. */
char *exif_description(blob exif);

void exif_set_size(blob exif, int32_t width, int32_t height);

#endif
