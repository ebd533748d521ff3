/* Checks the Huffman codes of a JPEG's scan without decoding them, several times as fast as libjpeg
 * could. nvJPEG makes up what is missing from a scan, and reports success. */
#ifndef PIXWEFT_IO_FORMATS_JPEG_SCAN_H
#define PIXWEFT_IO_FORMATS_JPEG_SCAN_H

#include "io/formats/jpeg/errors.h"

/* The bytes up to and with the end marker, if `data` starts with exactly the blocks and restart
 * markers that the header promises, and then that marker. Else 0. Decompression must have started,
 * of a sequential scan that uses only Huffman tables 0 and 1. */
size_t jpeg_flawless_scan_size(j_decompress_ptr jpeg, const uint8_t *data, size_t size);

#endif
