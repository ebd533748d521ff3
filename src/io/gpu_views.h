/* Files to and from views on a GPU: through nvJPEG where it can, and else by way of the host. */
#ifndef PIXWEFT_IO_GPU_VIEWS_H
#define PIXWEFT_IO_GPU_VIEWS_H

#include "io/handle.h"
#include "io/writer.h"

typedef pxw_status host_reading(pxw_io *io, const pxw_image *view);

/* Reads or queues the open input, with `read_on_host` as the usual codec. */
pxw_status gpu_view_queue(pxw_io *io, const pxw_image *view, host_reading *read_on_host);

/* Gives the writer its `coded` file, or else its `downloaded` pixels, which `view` then becomes. */
pxw_status gpu_view_fetch(pxw_io *io, pxw_image *view, writer *writer);

#endif
