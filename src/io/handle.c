#include "io/handle.h"

#include <stdlib.h>

pxw_io *pxw_io_create(void)
{
    pxw_io *io = calloc(1, sizeof *io);
    if (!io)
        return NULL;
    io->output.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    io->context = rows_context();
    if (io->context)
        return io;
    free(io);
    return NULL;
}

void pxw_io_destroy(pxw_io *io)
{
    if (!io)
        return;
    reader_close(&io->reader);
    free(io->reader.metadata.profile);
    replacement_end(&io->output, false, &io->fault);
    pxw_context_destroy(io->context);
    free(io);
}

const char *pxw_io_error(const pxw_io *io)
{
    return io ? io->fault.message : "io is NULL";
}

const char *pxw_io_warning(const pxw_io *io, size_t index)
{
    return io && index < io->warnings.count ? io->warnings.text[index] : NULL;
}

pxw_status io_host_view(pxw_io *io, const char *name, const pxw_image *given, pxw_image *view)
{
    if (!given)
        return REFUSE(&io->fault, "%s is NULL", name);
    if (given->memory != PXW_HOST && given->memory != PXW_PINNED)
        return REFUSE(&io->fault, "%s must be in host or pinned memory", name);
    if (given->count > 1)
        return REFUSE(&io->fault, "%s is a batch, not one image", name);
    *view = *given;
    view->memory = PXW_HOST;
    view->gpu = 0;
    /* Planning validates a view without touching its pixels. */
    pxw_plan *plan;
    pxw_status status = pxw_plan_create(io->context, view, view, NULL, &plan);
    pxw_plan_destroy(plan);
    return status == PXW_OK ? PXW_OK
                            : FAIL(&io->fault, status, "%s: %s", name, pxw_error(io->context));
}
