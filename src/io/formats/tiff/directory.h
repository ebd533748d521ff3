/* Walks a TIFF's directories before libtiff sees them. libtiff cannot open most camera raw files
 * to name them, passes over tags that are cut off, and gives EXIF only tag by tag. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_DIRECTORY_H
#define PIXWEFT_IO_FORMATS_TIFF_DIRECTORY_H

#include "io/reader.h"

/* Refuses camera raw, a cut directory and too much metadata. Gives the reader the tags, and notes
 * what goes unread. `*page` is the directory to read: the first that is no preview. `*end` is where
 * the last directory or value that it met ends. `*has_more` tells of later pages. */
pxw_status tiff_walk_directory(reader *reader, uint64_t file_size, uint64_t *page, uint64_t *end,
                               bool *has_more);

/* Moves `*at` from one page's directory to the next page's, and gives the reader its tags. The
 * pages must have been counted, which finds a loop. */
pxw_status tiff_turn_page(reader *reader, uint64_t file_size, uint64_t *at);

/* From the directory at `at` on; 0 if the directories are damaged or form a loop. */
size_t tiff_count_pages(reader *reader, uint64_t file_size, uint64_t at);

#endif
