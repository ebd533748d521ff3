/* Writes the header and the directory of a TIFF. libtiff would write only the tags that it knows.
 */
#ifndef PIXWEFT_IO_FORMATS_TIFF_PAGE_H
#define PIXWEFT_IO_FORMATS_TIFF_PAGE_H

#include "io/seekable_output.h"

typedef struct tiff_page {
    seekable_output output;
    bool big_endian;
    size_t word;  /* The bytes of an offset: 4, or 8 in BigTIFF. */
    size_t link;  /* Where its directory is pointed to; afterwards, where it points to the next. */
    blob entries; /* So far. */
    pxw_status status; /* Of the first failure. The calls after it do nothing. */
} tiff_page;

/* The EXIF block follows the header unchanged, where its offsets are true. So the page must have
 * that block's byte order, and be no BigTIFF. */
void tiff_page_begin(tiff_page *page, blob exif);

/* Adds to the file, and returns where. */
uint64_t tiff_page_append(tiff_page *page, const void *bytes, size_t size);

/* Of these calls, the first that has a tag counts. `values` are in the page's byte order. */
void tiff_page_add(tiff_page *page, uint32_t tag, uint32_t type, blob values);
void tiff_page_add_numbers(tiff_page *page, uint32_t tag, uint32_t type, const uint64_t *numbers,
                           size_t count);

/* Writes the directory, and frees the page. */
pxw_status tiff_page_end(tiff_page *page);

#endif
