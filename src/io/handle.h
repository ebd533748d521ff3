/* What a pxw_io holds. Only the entry points see it. */
#ifndef PIXWEFT_IO_HANDLE_H
#define PIXWEFT_IO_HANDLE_H

#include "io/reader.h"
#include "io/replace.h"

struct pxw_io {
    pxw_context *context; /* On the CPU, for changing the layout and type of rows. */
    fault fault;
    warnings warnings;
    reader reader;
    replacement output;
};

/* Checks a caller's view, and gives it as the CPU context wants it. */
pxw_status io_host_view(pxw_io *io, const char *name, const pxw_image *given, pxw_image *view);

#endif
