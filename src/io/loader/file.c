#include "io/loader/file.h"

#include "base/names.h"
#include "io/handle.h"
#include <stdlib.h>

void file_fail(batch_file *file, pxw_status status, const char *error)
{
    file->status = status;
    file->error = error ? strdup(error) : NULL;
    file->image = (pxw_image){0};
}

static bool add_warning(batch_file *file, const char *warning)
{
    char **grown =
        (char **)realloc((void *)file->warnings, (file->warning_count + 1) * sizeof *grown);
    if (!grown)
        return false;
    file->warnings = grown;
    grown[file->warning_count] = strdup(warning);
    return grown[file->warning_count++];
}

static bool describe(batch_file *file, const pxw_colour *colour)
{
    void *profile = colour->profile_size ? malloc(colour->profile_size) : NULL;
    if (colour->profile_size && !profile)
        return false;
    free((void *)file->colour.profile);
    file->colour = *colour;
    file->colour.profile = profile ? memcpy(profile, colour->profile, colour->profile_size) : NULL;
    return file->is_described = true;
}

pxw_status source_open(const pxw_source *source, pxw_io *io, const pxw_load_params *params,
                       pxw_image *shape)
{
    return source->path ? pxw_open(io, source->path, params, shape)
                        : pxw_open_memory(io, source->data, source->size, params, shape);
}

static pxw_status open_file(const batch_file *file, pxw_io *io, pxw_load_params *params,
                            pxw_image *shape)
{
    if (file->draft.width || file->draft.height) {
        params->draft_width = file->draft.width;
        params->draft_height = file->draft.height;
    }
    return source_open(&file->source, io, params, shape);
}

void file_read_header(batch_file *file, pxw_io *io, pxw_load_params params)
{
    struct stat found;
    pxw_status status =
        file->source.path && stat(file->source.path, &found) == 0 && S_ISFIFO(found.st_mode)
            ? REFUSE(&io->fault, "this is a pipe, whose content must be given in place of its path")
            : open_file(file, io, &params, &file->image);
    if (status != PXW_OK)
        file_fail(file, status, pxw_io_error(io));
    else if (!describe(file, pxw_input_colour(io)))
        file_fail(file, PXW_ERROR_MEMORY, NULL);
    reader_close(&io->reader);
}

static void warn_of_loss(pxw_io *io, pxw_type type, bool type_made_alike, bool channels_made_alike)
{
    const pxw_image *stored = &io->reader.stored;
    bool widened = stored->type == PXW_U8 || type == PXW_F32;
    if (type_made_alike && type != stored->type && !widened)
        warnings_add(&io->warnings, "its %s samples are read as %s, like most of its batch",
                     type_name(stored->type), type_name(type));
    if (channels_made_alike && has_alpha(stored->channels))
        warnings_add(&io->warnings, "its alpha is left out, since the files differ in channels");
}

void file_queue_pixels(batch_file *file, pxw_io *io, pxw_load_params params, bool type_made_alike,
                       bool channels_made_alike)
{
    pxw_status status = open_file(file, io, &params, &(pxw_image){0});
    if (status == PXW_OK) {
        warn_of_loss(io, file->image.type, type_made_alike, channels_made_alike);
        status = pxw_narrow_input(io, &file->needed);
    }
    if (status == PXW_OK)
        status = pxw_queue_pixels(io, &file->image);
    if (status != PXW_OK)
        file_fail(file, status, pxw_io_error(io));
    for (size_t i = 0; file->status == PXW_OK && pxw_io_warning(io, i); i++)
        if (!add_warning(file, pxw_io_warning(io, i)))
            file_fail(file, PXW_ERROR_MEMORY, NULL);
}

void file_free(batch_file *file)
{
    while (file->warning_count > 0)
        free(file->warnings[--file->warning_count]);
    free((void *)file->warnings);
    free(file->error);
    free((void *)file->colour.profile);
}
