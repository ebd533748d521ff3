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
    metadata_free(&io->reader.metadata);
    replacement_end(&io->output, false, &io->fault);
    pxw_context_destroy(io->context);
    free(io);
}

void pxw_io_set_progress(pxw_io *io, pxw_progress *callback, void *user)
{
    if (io)
        io->counted.meter = (meter){.callback = callback, .user = user};
}

const char *pxw_io_error(const pxw_io *io)
{
    return io ? io->fault.message : "io is NULL";
}

const char *pxw_io_warning(const pxw_io *io, size_t index)
{
    return io && index < io->warnings.count ? io->warnings.text[index] : NULL;
}

/* Planning validates a view, as a source and as a destination, without touching its pixels. */
static pxw_status validate(pxw_io *io, const char *name, const pxw_image *view)
{
    pxw_plan *plan;
    pxw_status status = pxw_plan_create(io->context, view, view, NULL, &plan);
    pxw_plan_destroy(plan);
    return status == PXW_OK ? PXW_OK
                            : FAIL(&io->fault, status, "%s: %s", name, pxw_error(io->context));
}

pxw_status io_host_view(pxw_io *io, view_use use, const pxw_image *given, pxw_image *view)
{
    const char *name = use == TO_READ ? "image" : "destination";
    if (!given)
        return REFUSE(&io->fault, "%s is NULL", name);
    if (given->memory != PXW_HOST && given->memory != PXW_PINNED)
        return REFUSE(&io->fault, "%s must be in host or pinned memory", name);
    if (given->count > 1 || given->images)
        return REFUSE(&io->fault, "%s is a batch, not one image", name);
    if (given->yuv.matrix)
        return REFUSE(&io->fault, "%s is a YUV view; go through RGB with pxw_convert()", name);
    *view = *given;
    view->memory = PXW_HOST;
    view->gpu = 0;
    if (use == TO_WRITE || view->padding || view->channels < 2 || view->channels > 4)
        return validate(io, name, view);
    /* Channels that are only read may share their samples, so each stands alone. */
    for (int c = 0; c < view->channels; c++) {
        pxw_image alone = *view;
        alone.channels = 1;
        alone.channel[0] = view->channel[c];
        pxw_status status = validate(io, name, &alone);
        /* The whole view's message names the right channel. */
        if (status != PXW_OK)
            return status == PXW_ERROR_ARGUMENT ? validate(io, name, view) : status;
    }
    return PXW_OK;
}
