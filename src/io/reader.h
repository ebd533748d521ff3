/* An input between its header and its pixels. */
#ifndef PIXWEFT_IO_READER_H
#define PIXWEFT_IO_READER_H

#include "io/input.h"
#include "io/metadata.h"
#include "io/row_sink.h"
#include <pixweft/io.h>

#define MAX_TEXT_HEADER ((int64_t)1 << 20) /* Bytes, in .npy, Netpbm, PFM and HDR. */
#define MAX_METADATA ((int64_t)32 << 20)   /* Bytes, in PNG, JPEG and OpenEXR. */

typedef struct reader {
    pxw_io *io;
    report *report;
    input input;
    pxw_load_params params;
    const struct decoder *decoder; /* NULL when nothing is open. */
    void *state;                   /* The decoder's, zeroed. */

    /* What a decoder finds in the header. */
    pxw_format format;
    pxw_image stored; /* A shape. */
    orientation orientation;
    pxw_axes axes;
    pxw_metadata metadata; /* Outlives the rest. */
    const char *unread;    /* For pxw_input_unread(). */
} reader;

/* Records the stored size, or refuses it. Decoders call this before they allocate by it. */
pxw_status reader_set_size(reader *reader, int64_t width, int64_t height);

/* Takes the orientation from an EXIF block, with or without its "Exif" prefix. */
pxw_status reader_orient(reader *reader, const uint8_t *exif, size_t size);

pxw_status reader_refuse_header(reader *reader, int64_t limit);

void reader_close(reader *reader);

#define DAMAGED(reader, ...) FAIL((reader)->report, PXW_ERROR_DAMAGED, __VA_ARGS__)
#define UNSUPPORTED(reader, ...) FAIL((reader)->report, PXW_ERROR_UNSUPPORTED, __VA_ARGS__)

#endif
