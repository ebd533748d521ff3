/* Walks a TIFF's directories before libtiff sees them. libtiff cannot open most camera raw files
 * to name them, passes over tags that are cut off, and gives EXIF only tag by tag. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_DIRECTORY_H
#define PIXWEFT_IO_FORMATS_TIFF_DIRECTORY_H

#include "io/reader.h"

/* Refuses camera raw, a cut directory and too much metadata. Gives the reader the tags, and notes
 * what goes unread. `*page` is the directory to read: the first that is no preview. `*end` is where
 * the last directory or value that it met ends. */
pxw_status tiff_walk_directory(reader *reader, uint64_t file_size, uint64_t *page, uint64_t *end);

#endif
