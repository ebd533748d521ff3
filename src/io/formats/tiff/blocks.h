/* Whether a TIFF's strips or tiles are really there. */
#ifndef PIXWEFT_IO_FORMATS_TIFF_BLOCKS_H
#define PIXWEFT_IO_FORMATS_TIFF_BLOCKS_H

#include "io/formats/tiff/library.h"
#include "io/reader.h"

/* Refuses a page whose blocks lie outside the file, and moves `*end` up to the end of the last. */
pxw_status tiff_find_blocks(reader *reader, tiff_file *file, uint64_t *end);

/* A writer may leave out those that hold nothing. */
bool tiff_block_is_left_out(const tiff_file *file, uint32_t index);

/* Gives zeros for one that is left out. */
pxw_status tiff_decode_block(tiff_file *file, uint32_t index, uint8_t *to, size_t size);

#endif
