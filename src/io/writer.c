/* The entry points that write. */
#include "io/codec.h"
#include "io/handle.h"
#include "io/rows.h"
#include <errno.h>
#include <fenv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_THREADS 1024
#define ICC_HEADER_SIZE 132
#define ICC_COLOUR_SPACE 16
#define MAX_PROFILE_SIZE ((size_t)255 * 65519) /* What JPEG's segments can hold. */

void writer_put(writer *writer, const void *bytes, size_t size)
{
    if (!writer->error && fwrite(bytes, 1, size, writer->stream) != size)
        writer->error = errno ? errno : EIO;
}

void writer_print(writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!writer->error && vfprintf(writer->stream, format, arguments) < 0)
        writer->error = errno ? errno : EIO;
    va_end(arguments);
}

pxw_status writer_check(writer *writer)
{
    return writer->error ? report_errno(writer->report, "cannot write", writer->error) : PXW_OK;
}

pxw_status writer_put_rows(writer *writer, row_source *source, row_order order)
{
    const pxw_image *shape = &source->stored;
    size_t size = rows_row_size(shape), sample = pxw_type_size(shape->type);
    bool swap = order == BIG_ENDIAN_SAMPLES && sample > 1;
    /* Rows that follow each other in memory go out in one write. */
    bool joined = !swap && order != BOTTOM_UP &&
                  (source->band_rows || source->image.channel[0].row_stride == (ptrdiff_t)size);
    int32_t most = !joined ? 1 : source->band_rows ? source->band_rows : shape->height;
    uint8_t *swapped = swap ? malloc(size) : NULL;
    pxw_status status = swap && !swapped ? OUT_OF_MEMORY(writer->report) : PXW_OK;
    for (int32_t y = 0, rows; y < shape->height && status == PXW_OK && !writer->error; y += rows) {
        rows = shape->height - y < most ? shape->height - y : most;
        const uint8_t *row;
        status = row_source_get(source, order == BOTTOM_UP ? shape->height - 1 - y : y, &row);
        if (status == PXW_OK && swap)
            rows_swap_bytes(swapped, row, size / sample, sample);
        if (status == PXW_OK)
            writer_put(writer, swap ? swapped : row, size * (size_t)rows);
    }
    free(swapped);
    return status;
}

static pxw_type type_to_store(const encoder *encoder, pxw_type type)
{
    if (encoder->types & HOLDS(type))
        return type;
    return encoder->types & HOLDS(PXW_F32)   ? PXW_F32
           : encoder->types & HOLDS(PXW_U16) ? PXW_U16
                                             : PXW_U8;
}

static pxw_status warn_of_lost_values(pxw_io *io, const row_source *source)
{
    pxw_type type = source->stored.type;
    if (!is_float(source->image.type) || type == source->image.type)
        return PXW_OK;
    pxw_statistics found;
    TRY(report_call(&io->report, io->context, pxw_measure(io->context, &source->image, &found)));
    const char *name = type == PXW_U8 ? "u8" : type == PXW_U16 ? "u16" : "f32";
    for (int c = 0; c < source->image.channels; c++) {
        const pxw_channel_statistics *channel = &found.channel[c];
        if (!is_float(type) && (channel->min < 0 || channel->max > 1 || channel->infinities))
            io_warn(io, "values outside 0 to 1 were clipped, since the format holds %s", name);
        if (channel->nans)
            io_warn(io, "NaNs %s, since the format holds %s",
                    is_float(type) ? "lost their sign and payload" : "became 0", name);
    }
    return PXW_OK;
}

/* The size that the profile states, since some cameras pad it; 0 if it cannot be carried. */
static size_t fitting_profile_size(const pxw_save_params *params, int32_t channels)
{
    const uint8_t *profile = params->profile;
    if (params->profile_size < ICC_HEADER_SIZE ||
        memcmp(profile + ICC_COLOUR_SPACE, channels < 3 ? "GRAY" : "RGB ", 4) != 0)
        return 0;
    size_t size = __builtin_bswap32(little_endian(profile, 4));
    return size >= ICC_HEADER_SIZE && size <= params->profile_size && size <= MAX_PROFILE_SIZE
               ? size
               : 0;
}

static pxw_status read_params(pxw_io *io, const char *path, const pxw_save_params *given,
                              pxw_save_params *params)
{
    pxw_save_params_init(params, sizeof *params);
    TRY(io_read_params(io, params, given));
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (!params->format && dot)
        params->format = pxw_format_from_name(dot + 1);
    if (!params->format)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT, "format is not set%s",
                    path ? ", and the path's extension names none" : "");
    const char *wrong = !pxw_format_name(params->format)                       ? "format"
                        : (unsigned)params->axes > PXW_AXES_CHW                ? "axes"
                        : params->quality < 1 || params->quality > 100         ? "quality"
                        : params->threads < 0 || params->threads > MAX_THREADS ? "threads"
                        : params->profile_size && !params->profile             ? "profile_size"
                                                                               : NULL;
    return wrong ? FAIL(&io->report, PXW_ERROR_ARGUMENT, "%s is out of range", wrong) : PXW_OK;
}

/* Finds all that is wrong with a request, before any file is touched. */
static pxw_status prepare(pxw_io *io, const char *path, const pxw_image *image,
                          const pxw_save_params *params, writer *writer)
{
    io->warning_count = 0;
    *writer = (struct writer){.io = io, .report = &io->report};
    pxw_image view;
    TRY(read_params(io, path, params, &writer->params));
    TRY(io_host_view(io, "image", image, &view));
    const encoder *encoder = codec_encoder(writer->params.format);
    const char *name = pxw_format_name(writer->params.format);
    if (!encoder)
        return FAIL(&io->report, PXW_ERROR_UNSUPPORTED, "%s is not written by this build", name);
    if (encoder->max_side && (view.width > encoder->max_side || view.height > encoder->max_side))
        return FAIL(&io->report, PXW_ERROR_LIMIT, "%dx%d is past %s's limit of %d pixels a side",
                    view.width, view.height, name, encoder->max_side);
    pxw_image stored = {.width = view.width,
                        .height = view.height,
                        .channels = encoder->channels[view.channels - 1],
                        .type = type_to_store(encoder, view.type)};
    if (writer->params.metadata && !writer->params.profile) {
        writer->params.profile = writer->params.metadata->profile;
        writer->params.profile_size = writer->params.metadata->profile_size;
    }
    writer->params.profile_size = fitting_profile_size(&writer->params, stored.channels);
    writer->source = row_source_make(io->context, &io->report, &view, &stored);
    return warn_of_lost_values(io, &writer->source);
}

static pxw_status encode(writer *writer, FILE *stream)
{
    /* The bytes must not depend on the caller's rounding mode. New threads inherit this one. */
    fenv_t callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    writer->stream = stream;
    replacement *output = &writer->io->output;
    if (stream == output->stream) {
        output->durable |= writer->params.durable;
        output->wants_backup |= writer->params.backup;
    }
    pxw_status status = codec_encoder(writer->params.format)->write(writer);
    (void)fesetenv(&callers);
    row_source_free(&writer->source);
    if (writer->source.laid_on_white)
        io_warn(writer->io, "transparent pixels were laid on white, since %s holds no alpha",
                pxw_format_name(writer->params.format));
    if (!writer->error && fflush(stream) != 0)
        writer->error = errno;
    return status == PXW_OK ? writer_check(writer) : status;
}

pxw_status pxw_save_stream(pxw_io *io, FILE *stream, const pxw_image *image,
                           const pxw_save_params *params)
{
    if (!io || !stream)
        return io ? FAIL(&io->report, PXW_ERROR_ARGUMENT, "stream is NULL") : PXW_ERROR_ARGUMENT;
    writer writer;
    TRY(prepare(io, NULL, image, params, &writer));
    return encode(&writer, stream);
}

pxw_status pxw_save(pxw_io *io, const char *path, const pxw_image *image,
                    const pxw_save_params *params)
{
    if (!io || !path)
        return io ? FAIL(&io->report, PXW_ERROR_ARGUMENT, "path is NULL") : PXW_ERROR_ARGUMENT;
    writer writer;
    FILE *stream;
    TRY(prepare(io, path, image, params, &writer));
    TRY(pxw_begin_file(io, path, &stream));
    pxw_status status = encode(&writer, stream);
    pxw_status ending = pxw_end_file(io, status == PXW_OK);
    return status == PXW_OK ? ending : status;
}

pxw_status pxw_save_memory(pxw_io *io, void **data, size_t *size, const pxw_image *image,
                           const pxw_save_params *params)
{
    if (!io || !data || !size)
        return io ? FAIL(&io->report, PXW_ERROR_ARGUMENT, "data or size is NULL")
                  : PXW_ERROR_ARGUMENT;
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    pxw_status status =
        stream ? pxw_save_stream(io, stream, image, params) : OUT_OF_MEMORY(&io->report);
    if (stream && (fclose(stream) != 0 || !bytes) && status == PXW_OK)
        status = OUT_OF_MEMORY(&io->report);
    *data = status == PXW_OK ? bytes : NULL;
    if (status != PXW_OK) {
        free(bytes);
        *size = 0;
    }
    return status;
}

pxw_status pxw_begin_file(pxw_io *io, const char *path, FILE **stream)
{
    if (!io || !path || !stream)
        return io ? FAIL(&io->report, PXW_ERROR_ARGUMENT, "path or stream is NULL")
                  : PXW_ERROR_ARGUMENT;
    *stream = NULL;
    if (io->output.stream)
        return FAIL(&io->report, PXW_ERROR_ARGUMENT, "another file is unfinished");
    TRY(replacement_begin(&io->output, path, &io->report));
    *stream = io->output.stream;
    return PXW_OK;
}

pxw_status pxw_end_file(pxw_io *io, bool keep)
{
    if (!io || !io->output.stream)
        return io ? FAIL(&io->report, PXW_ERROR_ARGUMENT, "no file was begun") : PXW_ERROR_ARGUMENT;
    return replacement_end(&io->output, keep, &io->report);
}

const char *pxw_backup_path(const pxw_io *io)
{
    return io && io->output.backup[0] ? io->output.backup : NULL;
}

void pxw_abandon_files(pxw_io *io)
{
    if (io)
        replacement_abandon(&io->output);
}
