/* Hands libjpeg the input's bytes. A file that stops short gets an end marker, so that libjpeg
 * itself finds out whether pixels are missing. */
#ifndef PIXWEFT_IO_FORMATS_JPEG_SOURCE_H
#define PIXWEFT_IO_FORMATS_JPEG_SOURCE_H

#include "io/formats/jpeg/errors.h"
#include "io/reader.h"

#define JPEG_PIECE (1 << 16)

typedef struct jpeg_source {
    struct jpeg_source_mgr manager;
    reader *reader;
    bool in_pixels;    /* The first scan has begun. */
    bool end_supplied; /* The input has run out. */
    uint8_t last_byte;
    /* Zeros may be the padding of a cut file, so they wait until another byte has been seen. */
    size_t zeros_held;
    size_t ready,
        zeros_after; /* In `piece`: bytes that wait behind those, and the zeros at its end. */
    uint8_t piece[JPEG_PIECE];
} jpeg_source;

void jpeg_source_attach(jpeg_source *source, j_decompress_ptr jpeg, reader *reader);

/* Of the first byte that libjpeg has not used, in an input that is no pipe. */
int64_t jpeg_source_position(const jpeg_source *source);

/* Moves the input back to that byte. */
void jpeg_source_give_back(const jpeg_source *source);

#endif
