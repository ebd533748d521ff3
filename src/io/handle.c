#include "io/handle.h"

#include "io/rows.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Far more than either struct will hold: a larger size is uninitialised memory. */
#define MAX_PARAMS_SIZE 4096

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
    replacement_end(&io->output, false, &io->report);
    pxw_context_destroy(io->context);
    free(io);
}

const char *pxw_io_error(const pxw_io *io)
{
    return io ? io->report.message : "io is NULL";
}

const char *pxw_io_warning(const pxw_io *io, size_t index)
{
    return io && index < io->warning_count ? io->warning[index] : NULL;
}

void io_warn(pxw_io *io, const char *format, ...)
{
    if (io->warning_count == MAX_WARNINGS)
        return;
    char *text = io->warning[io->warning_count];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, MESSAGE_SIZE, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < io->warning_count; i++)
        if (strcmp(io->warning[i], text) == 0)
            return;
    io->warning_count++;
}

static void set_defaults(void *params, size_t size, const void *defaults, size_t known)
{
    if (params && size >= sizeof size) {
        memcpy(memset(params, 0, size), defaults, size < known ? size : known);
        memcpy(params, &size, sizeof size);
    }
}

void pxw_load_params_init(pxw_load_params *params, size_t size)
{
    static const pxw_load_params defaults = {.max_pixels = 500000000};
    set_defaults(params, size, &defaults, sizeof defaults);
}

void pxw_save_params_init(pxw_save_params *params, size_t size)
{
    static const pxw_save_params defaults = {.quality = 90, .threads = 1};
    set_defaults(params, size, &defaults, sizeof defaults);
}

pxw_status io_read_params(pxw_io *io, void *ours, const void *theirs)
{
    if (!theirs)
        return PXW_OK;
    size_t known = *(const size_t *)ours, given = *(const size_t *)theirs;
    if (given < sizeof given || given > MAX_PARAMS_SIZE)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT,
                    "params: the size is %zu; set the struct up with its initialiser", given);
    while (given > known && ((const char *)theirs)[given - 1] == 0)
        given--;
    if (given > known)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT, "params sets a field that pixweft %s lacks",
                    pxw_version());
    memcpy(ours, theirs, given);
    return PXW_OK;
}

pxw_status io_host_view(pxw_io *io, const char *name, const pxw_image *given, pxw_image *view)
{
    if (!given)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT, "%s is NULL", name);
    if (given->memory != PXW_HOST && given->memory != PXW_PINNED)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT, "%s must be in host or pinned memory", name);
    if (given->count > 1)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT, "%s is a batch, not one image", name);
    *view = *given;
    view->memory = PXW_HOST;
    view->gpu = 0;
    /* Planning validates a view without touching its pixels. */
    pxw_plan *plan;
    pxw_status status = pxw_plan_create(io->context, view, view, NULL, &plan);
    pxw_plan_destroy(plan);
    return status == PXW_OK ? PXW_OK
                            : FAIL(&io->report, status, "%s: %s", name, pxw_error(io->context));
}
