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
    (void)pxw_wait_for_pixels(io);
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

/* Asking for no percentiles checks a source, and planning a destination, with no pixel touched. */
static pxw_status validate(pxw_io *io, view_use use, const pxw_image *view)
{
    pxw_plan *plan = NULL;
    pxw_status status = use == TO_READ ? pxw_quantiles(io->context, view, NULL, 0, NULL)
                                       : pxw_plan_create(io->context, view, view, NULL, &plan);
    pxw_plan_destroy(plan);
    return status == PXW_OK ? PXW_OK
                            : FAIL(&io->fault, status, "%s%s",
                                   use == TO_READ ? "" : "destination: ", pxw_error(io->context));
}

pxw_status io_check_view(pxw_io *io, view_use use, const pxw_image *given, pxw_image *view)
{
    const char *name = use == TO_READ ? "image" : "destination";
    if (!given)
        return REFUSE(&io->fault, "%s is NULL", name);
    bool on_gpu = given->memory == PXW_CUDA && io->cuda.codec;
    if (given->memory != PXW_HOST && given->memory != PXW_PINNED && !on_gpu)
        return REFUSE(&io->fault,
                      "%s must be in host or pinned memory, or the handle needs a "
                      "pxw_cuda_codec",
                      name);
    if (on_gpu && given->gpu != cuda_codec_gpu(io->cuda.codec))
        return REFUSE(&io->fault, "%s is on gpu %d, but the codec is on gpu %d", name, given->gpu,
                      cuda_codec_gpu(io->cuda.codec));
    if (given->count > 1 || given->images)
        return REFUSE(&io->fault, "%s is a batch, not one image", name);
    if (given->yuv.matrix)
        return REFUSE(&io->fault, "%s is a YUV view; go through RGB with pxw_convert()", name);
    *view = *given;
    view->memory = PXW_HOST;
    view->gpu = 0;
    TRY(validate(io, use, view));
    if (on_gpu)
        *view = *given;
    /* Samples pass as they are stored, whatever their alpha means. */
    view->alpha = PXW_ALPHA_STRAIGHT;
    return PXW_OK;
}
