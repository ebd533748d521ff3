/* What a pxw_io holds. Only the entry points see it. */
#ifndef PIXWEFT_IO_HANDLE_H
#define PIXWEFT_IO_HANDLE_H

#include "io/reader.h"
#include "io/replace.h"

struct pxw_io {
    pxw_context *context; /* On the CPU, for changing the layout and type of rows. */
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

/* Checks a caller's view, and gives it as the CPU context wants it. */
pxw_status io_host_view(pxw_io *io, view_use use, const pxw_image *given, pxw_image *view);

#endif
