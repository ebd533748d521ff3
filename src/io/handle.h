/* What a pxw_io holds, and how the rest of the library reports through it. */
#ifndef PIXWEFT_IO_HANDLE_H
#define PIXWEFT_IO_HANDLE_H

#include "io/reader.h"
#include "io/replace.h"

#define MAX_WARNINGS 8

struct pxw_io {
    pxw_context *context; /* On the CPU, for changing the layout and type of rows. */
    report report;
    char warning[MAX_WARNINGS][MESSAGE_SIZE];
    size_t warning_count;
    reader reader;
    replacement output;
};

/* Records a warning, unless it is there already or the list is full. */
void io_warn(pxw_io *io, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Lays the caller's parameters over `ours`, which holds the defaults. */
pxw_status io_read_params(pxw_io *io, void *ours, const void *theirs);

/* Checks a caller's view, and gives it as the CPU context wants it. */
pxw_status io_host_view(pxw_io *io, const char *name, const pxw_image *given, pxw_image *view);

#endif
