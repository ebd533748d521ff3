/* What a pxw_io holds. Only the entry points see it. */
#ifndef PIXWEFT_IO_HANDLE_H
#define PIXWEFT_IO_HANDLE_H

#include "io/cuda/codec.h"
#include "io/reader.h"
#include "io/replace.h"

/* As many as one thread needs to keep a card's engines busy. */
#define MOST_QUEUED 16

/* A JPEG that a GPU's codec has yet to decode. */
typedef struct queued_jpeg {
    blob file;
    pxw_image view; /* As stored. */
    cuda_picture *picture;
} queued_jpeg;

typedef struct jpeg_queue {
    queued_jpeg ring[MOST_QUEUED];
    unsigned next;
    pxw_status status; /* The first failure since the last wait. */
    fault fault;
} jpeg_queue;

struct pxw_io {
    pxw_context *context; /* On the CPU, for changing the layout and type of rows. */
    cuda_client cuda;
    jpeg_queue queued;
    fault fault;
    warnings warnings;
    sample_count counted;
    reader reader;
    replacement output;
};

typedef enum view_use {
    TO_READ,
    TO_WRITE
} view_use;

/* Checks a caller's view, and gives it with pinned memory as the host's. */
pxw_status io_check_view(pxw_io *io, view_use use, const pxw_image *given, pxw_image *view);

#endif
