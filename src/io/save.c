/* The entry points that write. */
#include "base/float_mode.h"
#include "base/names.h"
#include "base/params.h"
#include "base/threads.h"
#include "base/video.h"
#include "io/carry.h"
#include "io/codecs.h"
#include "io/colour/saving.h"
#include "io/formats/y4m/header.h"
#include "io/gpu_views.h"
#include "io/seekable_output.h"
#include <errno.h>
#include <pixweft/frames.h>
#include <stdlib.h>
#include <string.h>

struct pxw_frame_writer {
    FILE *stream;
    int32_t width, height; /* Of the first frame; 0 until that is written. */
    pxw_format format;     /* Likewise. */
    bool joins;
    joined_file joined;
};

void pxw_save_params_init(pxw_save_params *params, size_t size)
{
    params_init(
        params, size,
        &(pxw_save_params){sizeof *params, .quality = PXW_QUALITY_AUTO, .threads = 1, .fps = 30});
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
    if (!type_is_float(source->image.type) || type == source->image.type)
        return PXW_OK;
    pxw_statistics found;
    TRY(with_error_of(&io->fault, io->context, pxw_measure(io->context, &source->image, &found)));
    const char *name = type_name(type);
    for (int c = 0; c < source->image.channels; c++) {
        const pxw_channel_statistics *channel = &found.channel[c];
        if (!type_is_float(type) && (channel->min < 0 || channel->max > 1 || channel->infinities))
            warnings_add(&io->warnings,
                         "values outside 0 to 1 were clipped, since the format holds %s", name);
        if (channel->nans)
            warnings_add(&io->warnings, "NaNs %s, since the format holds %s",
                         type_is_float(type) ? "lost their sign and payload" : "became 0", name);
    }
    return PXW_OK;
}

static pxw_status read_params(fault *fault, const char *path, const pxw_save_params *given,
                              pxw_save_params *params)
{
    pxw_save_params_init(params, sizeof *params);
    TRY(params_read(fault, "pxw_save_params", params, given));
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (!params->format && dot)
        params->format = pxw_format_from_name(dot + 1);
    if (!params->format)
        return REFUSE(fault, "format is not set%s",
                      path ? ", and the path's extension names none" : "");
    bool has_quality =
        params->quality == PXW_QUALITY_AUTO || (params->quality >= 1 && params->quality <= 100);
    if (params->strip_metadata && params->keep_exif_and_xmp)
        return REFUSE(fault, "strip_metadata cannot be used with keep_exif_and_xmp");
    if (params->colour)
        TRY(colour_check(params->colour, fault));
    const char *wrong = !pxw_format_name(params->format)                       ? "format"
                        : (unsigned)params->axes > PXW_AXES_CHW                ? "axes"
                        : params->type && !pxw_type_size(params->type)         ? "type"
                        : !has_quality                                         ? "quality"
                        : params->threads < 0 || params->threads > MAX_THREADS ? "threads"
                        : params->profile_size && !params->profile             ? "profile_size"
                        : !(params->fps >= MIN_FPS && params->fps <= MAX_FPS)  ? "fps"
                        : params->pixel_width < 0                              ? "pixel_width"
                        : params->pixel_height < 0 || !params->pixel_height != !params->pixel_width
                            ? "pixel_height"
                        : !y4m_takes_matrix(params->yuv_matrix) ? "yuv_matrix"
                                                                : NULL;
    return wrong ? REFUSE(fault, "%s is out of range", wrong) : PXW_OK;
}

/* Finds the shape that a view is stored in, and how its colours get there. It needs no pixels. */
static pxw_status fit_to_format(writer *writer, const encoder *encoder, pxw_image *view,
                                pxw_image *stored)
{
    const pxw_save_params *params = &writer->params;
    colour_take_alpha(writer, encoder, view);
    *stored = (pxw_image){.width = view->width,
                          .height = view->height,
                          .channels = encoder->channels[view->channels - 1],
                          .type = type_to_store(encoder, params->type ? params->type : view->type)};
    if (encoder->fit)
        encoder->fit(params, stored);
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = colour_choose(writer, encoder, view, stored));
    return status;
}

bool pxw_save_converts(const pxw_image *shape, const pxw_save_params *params)
{
    fault unheard;
    warnings unseen = {0};
    writer writer = {.fault = &unheard, .warnings = &unseen};
    if (!shape || shape->channels < 1 || shape->channels > 4 || !pxw_type_size(shape->type) ||
        read_params(&unheard, NULL, params, &writer.params) != PXW_OK ||
        !pxw_format_writable(writer.params.format))
        return false;
    pxw_image view = *shape, stored;
    (void)fit_to_format(&writer, codec_encoder(writer.params.format), &view, &stored);
    bool converts = writer.conversion != NULL;
    conversion_free(writer.conversion);
    return converts;
}

/* Finds all that is wrong with a request, before any file is touched. It has a path or a stream.
 * `writer` is zeroed, but for its place among frames. End with finish(). */
static pxw_status prepare(pxw_io *io, const char *path, const FILE *stream, const pxw_image *image,
                          const pxw_save_params *params, writer *writer)
{
    io->warnings.count = 0;
    writer->fault = &io->fault;
    writer->warnings = &io->warnings;
    pxw_image view;
    TRY(read_params(&io->fault, path, params, &writer->params));
    TRY(io_check_view(io, TO_READ, image, &view));
    const encoder *encoder = codec_encoder(writer->params.format);
    const char *name = pxw_format_name(writer->params.format);
    if (!encoder)
        return codec_refuse_writing(&io->fault, writer->params.format);
    if (encoder->max_side && (view.width > encoder->max_side || view.height > encoder->max_side))
        return FAIL(&io->fault, PXW_ERROR_LIMIT, "%dx%d is past %s's limit of %d pixels a side",
                    view.width, view.height, name, encoder->max_side);
    carry_find_input(writer, stream && stream == io->output.stream ? io->output.target : path);
    pxw_image stored;
    view.alpha = image->alpha;
    TRY(fit_to_format(writer, encoder, &view, &stored));
    if (view.memory == PXW_CUDA)
        TRY(gpu_view_fetch(io, &view, writer));
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = carry_metadata(writer, encoder, &stored));
    TRY(status);
    /* A resolution counts pixels to a unit, so wide ones are fewer across. */
    if (writer->params.pixel_width)
        writer->metadata.resolution =
            (resolution){writer->params.pixel_height, writer->params.pixel_width, false};
    writer->source = row_source_make(io->context, &io->fault, &view, &stored, writer->conversion);
    sample_count_restart(&io->counted, &stored);
    writer->source.counted = &io->counted;
    colour_warn_of_alpha(writer, encoder, &view);
    return warn_of_lost_values(io, &writer->source);
}

static pxw_status encode(pxw_io *io, writer *writer, FILE *stream)
{
    writer->stream = stream;
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = codec_encoder(writer->params.format)->write(writer));
    row_source_free(&writer->source);
    if (writer->source.laid_on_white)
        warnings_add(writer->warnings,
                     "transparent pixels were laid on white, since %s holds no alpha",
                     pxw_format_name(writer->params.format));
    if (status == PXW_OK && stream == io->output.stream)
        carry_protect(writer, &io->output);
    if (!writer->error && fflush(stream) != 0)
        writer->error = errno;
    return status == PXW_OK ? writer_check(writer) : status;
}

static pxw_status finish(pxw_io *io, writer *writer, pxw_status status)
{
    free(writer->coded.bytes);
    free(writer->own_exif.bytes);
    free(writer->own_xmp.bytes);
    free(writer->own_profile.bytes);
    conversion_free(writer->conversion);
    pxw_image_free(io->context, &writer->downloaded);
    return status;
}

static pxw_status encode_as_file(pxw_io *io, writer *writer, const char *path)
{
    FILE *stream;
    TRY(pxw_begin_file(io, path, &stream));
    pxw_status status = encode(io, writer, stream);
    pxw_status ending = pxw_end_file(io, status == PXW_OK);
    return status == PXW_OK ? ending : status;
}

pxw_status pxw_save_stream(pxw_io *io, FILE *stream, const pxw_image *image,
                           const pxw_save_params *params)
{
    if (!io || !stream)
        return io ? REFUSE(&io->fault, "stream is NULL") : PXW_ERROR_ARGUMENT;
    writer writer = {0};
    pxw_status status = prepare(io, NULL, stream, image, params, &writer);
    return finish(io, &writer, status == PXW_OK ? encode(io, &writer, stream) : status);
}

pxw_status pxw_save(pxw_io *io, const char *path, const pxw_image *image,
                    const pxw_save_params *params)
{
    if (!io || !path)
        return io ? REFUSE(&io->fault, "path is NULL") : PXW_ERROR_ARGUMENT;
    writer writer = {0};
    pxw_status status = prepare(io, path, NULL, image, params, &writer);
    return finish(io, &writer, status == PXW_OK ? encode_as_file(io, &writer, path) : status);
}

pxw_status pxw_save_memory(pxw_io *io, void **data, size_t *size, const pxw_image *image,
                           const pxw_save_params *params)
{
    if (!io || !data || !size)
        return io ? REFUSE(&io->fault, "data or size is NULL") : PXW_ERROR_ARGUMENT;
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    pxw_status status =
        stream ? pxw_save_stream(io, stream, image, params) : OUT_OF_MEMORY(&io->fault);
    if (stream && (fclose(stream) != 0 || !bytes) && status == PXW_OK)
        status = OUT_OF_MEMORY(&io->fault);
    *data = status == PXW_OK ? bytes : NULL;
    if (status != PXW_OK) {
        free(bytes);
        *size = 0;
    }
    return status;
}

pxw_status pxw_frame_writer_create(pxw_io *io, FILE *stream, pxw_frame_writer **frames)
{
    if (frames)
        *frames = NULL;
    if (!io || !stream || !frames)
        return io ? REFUSE(&io->fault, "stream or frames is NULL") : PXW_ERROR_ARGUMENT;
    *frames = calloc(1, sizeof **frames);
    if (!*frames)
        return OUT_OF_MEMORY(&io->fault);
    (*frames)->stream = stream;
    return PXW_OK;
}

pxw_status pxw_frame_writer_join(pxw_io *io, pxw_frame_writer *frames, const pxw_clip *clip)
{
    if (!io || !frames || !clip)
        return io ? REFUSE(&io->fault, "frames or clip is NULL") : PXW_ERROR_ARGUMENT;
    if (frames->width || clip->plays < 0)
        return REFUSE(&io->fault, "%s",
                      frames->width ? "a frame has been written" : "plays is out of range");
    frames->joined = (joined_file){.clip = *clip, .origin = seekable_position(frames->stream)};
    frames->joins = frames->joined.origin >= 0;
    return frames->joins ? PXW_OK
                         : REFUSE(&io->fault, "frames are joined only in a file that can seek");
}

static pxw_status encode_as_frame(pxw_io *io, writer *writer, pxw_frame_writer *frames,
                                  pxw_frame_time time)
{
    const pxw_image *shape = &writer->source.stored;
    const encoder *encoder = codec_encoder(writer->params.format);
    if (writer->continues && writer->joined && writer->params.format != frames->format)
        return REFUSE(&io->fault, "frames that are joined must have one format");
    frames->joined.time = time;
    if (writer->continues && (encoder->one_frame_size || (writer->joined && encoder->one_canvas)) &&
        (shape->width != frames->width || shape->height != frames->height))
        return REFUSE(&io->fault, "this frame is %dx%d, but all frames of this %s are %dx%d",
                      shape->width, shape->height, pxw_format_name(writer->params.format),
                      frames->width, frames->height);
    /* Rounded, so that a thirtieth of a second gives a whole rate. */
    if (time.duration > 0)
        writer->params.fps = fmin(fmax(rint(MAX_FPS / time.duration) / MAX_FPS, MIN_FPS), MAX_FPS);
    TRY(encode(io, writer, frames->stream));
    if (!writer->continues) {
        frames->width = shape->width;
        frames->height = shape->height;
        frames->format = writer->params.format;
    }
    return PXW_OK;
}

pxw_status pxw_save_frame(pxw_io *io, pxw_frame_writer *frames, const pxw_image *image,
                          pxw_frame_time time, const pxw_save_params *params)
{
    if (!io || !frames)
        return io ? REFUSE(&io->fault, "frames is NULL") : PXW_ERROR_ARGUMENT;
    writer writer = {.continues = frames->width > 0,
                     .joined = frames->joins ? &frames->joined : NULL};
    pxw_status status = prepare(io, NULL, frames->stream, image, params, &writer);
    return finish(io, &writer,
                  status == PXW_OK ? encode_as_frame(io, &writer, frames, time) : status);
}

void pxw_frame_writer_destroy(pxw_frame_writer *frames)
{
    free(frames);
}

pxw_status pxw_begin_file(pxw_io *io, const char *path, FILE **stream)
{
    if (!io || !path || !stream)
        return io ? REFUSE(&io->fault, "path or stream is NULL") : PXW_ERROR_ARGUMENT;
    *stream = NULL;
    if (io->output.stream)
        return REFUSE(&io->fault, "another file is unfinished");
    TRY(replacement_begin(&io->output, path, &io->fault, &io->warnings));
    *stream = io->output.stream;
    return PXW_OK;
}

void pxw_protect_file(pxw_io *io, bool backup)
{
    if (io) {
        io->output.durable = true;
        io->output.wants_backup |= backup;
    }
}

pxw_status pxw_end_file(pxw_io *io, bool keep)
{
    if (!io || !io->output.stream)
        return io ? REFUSE(&io->fault, "no file was begun") : PXW_ERROR_ARGUMENT;
    TRY(replacement_end(&io->output, keep, &io->fault));
    if (io->output.loss && pxw_backup_path(io))
        warnings_add(&io->warnings, "it held %s, so the original is kept as %s", io->output.loss,
                     pxw_backup_path(io));
    return PXW_OK;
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
