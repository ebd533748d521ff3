/* A plain JPEG is one flawless baseline scan of gray or YCbCr, with its tables and nothing else. It
 * is all that passes to and from a codec on the GPU: metadata, flaws and every verdict on a file
 * stay with libjpeg. */
#ifndef PIXWEFT_IO_FORMATS_JPEG_PLAIN_H
#define PIXWEFT_IO_FORMATS_JPEG_PLAIN_H

#include "io/formats/jpeg/errors.h"
#include "io/reader.h"

/* From this quality on, chroma is written at full size; below it, as 4:2:0. */
#define FULL_CHROMA_QUALITY 90

#define PLAIN_HEADER_ROOM 2048

enum jpeg_marker {
    START_OF_FRAME = 0xC0,
    START_OF_EXTENDED_FRAME = 0xC1, /* In place of that, where a quantiser passes 255. */
    HUFFMAN_TABLES = 0xC4,
    START_OF_IMAGE = 0xD8,
    START_OF_SCAN = 0xDA,
    QUANTISERS = 0xDB,
    RESTART_INTERVAL = 0xDD
};

typedef struct plain_jpeg {
    blob file;   /* Empty if the input is not plain. */
    int64_t end; /* Of the image in the input. */
} plain_jpeg;

/* Of an open JPEG, whose pixels can still be read afterwards. */
pxw_status jpeg_read_plain(reader *reader, plain_jpeg *plain);

/* For that function: after decompression has started, with the scan's data at `start`. */
plain_jpeg jpeg_make_plain(j_decompress_ptr jpeg, input *input, int64_t start);

#endif
