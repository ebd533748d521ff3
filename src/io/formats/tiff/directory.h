/* Walks a TIFF's first directory before libtiff sees it. libtiff cannot open most camera raw files
 * to name them, passes over tags that are cut off, and gives EXIF only tag by tag. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_DIRECTORY_H
#define PIXWEFT_IO_FORMATS_TIFF_DIRECTORY_H

#include "io/reader.h"

/* Refuses camera raw, a cut directory and too much metadata. Gives the reader the EXIF, and notes
 * what goes unread. `*end` is where the last directory or value that it met ends. */
pxw_status tiff_walk_directory(reader *reader, uint64_t file_size, uint64_t *end);

/* Whether a tag of the first directory is text that EXIF has too, such as the camera and date. */
bool tiff_is_exif_text(uint32_t tag);

#endif
