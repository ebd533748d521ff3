/* The entry points that read. */
#include "base/float_mode.h"
#include "base/params.h"
#include "io/codecs.h"
#include "io/colour/loading.h"
#include "io/formats/y4m/header.h"
#include "io/frames.h"
#include "io/gpu_views.h"
#include <errno.h>
#include <stdlib.h>

/* A decoder shrinks coarsely, so a proper filter must be left this much to work with. */
#define DRAFT_MARGIN 2

void pxw_load_params_init(pxw_load_params *params, size_t size)
{
    params_init(params, size, &(pxw_load_params){sizeof *params, .max_pixels = 500000000});
}

static pxw_image upright_shape(const reader *reader)
{
    const pxw_image *stored = &reader->stored;
    int32_t channels = reader->params.channels ? reader->params.channels : stored->channels;
    return (pxw_image){
        .width = reader->orientation.transpose ? stored->height : stored->width,
        .height = reader->orientation.transpose ? stored->width : stored->height,
        .channels = channels,
        .type = stored->type,
        .alpha = has_alpha(channels) ? reader->metadata.alpha : PXW_ALPHA_STRAIGHT,
    };
}

static pxw_status begin(pxw_io *io, const char *name, bool given, const pxw_load_params *params,
                        pxw_image *shape)
{
    if (shape)
        *shape = (pxw_image){0};
    if (!io)
        return PXW_ERROR_ARGUMENT;
    reader next = {.context = io->context, .fault = &io->fault, .warnings = &io->warnings};
    pxw_load_params *ours = &next.params;
    pxw_load_params_init(ours, sizeof *ours);
    pxw_status status = params_read(&io->fault, "pxw_load_params", ours, params);
    reader_close(&io->reader);
    metadata_free(&io->reader.metadata);
    io->reader = next;
    io->warnings.count = 0;

    TRY(status);
    if (!given || !shape)
        return REFUSE(&io->fault, "%s is NULL", given ? "the image" : name);
    TRY(colour_check(&ours->colour, &io->fault));
    const char *wrong = ours->max_pixels < 1                        ? "max_pixels"
                        : (unsigned)ours->channels > 4              ? "channels"
                        : (unsigned)ours->layout > PXW_PLANAR       ? "layout"
                        : (unsigned)ours->input_axes > PXW_AXES_CHW ? "input_axes"
                        : ours->draft_width < 0                     ? "draft_width"
                        : ours->draft_height < 0                    ? "draft_height"
                        : !y4m_takes_matrix(ours->yuv_matrix)       ? "yuv_matrix"
                                                                    : NULL;
    return wrong ? REFUSE(&io->fault, "%s is out of range", wrong) : PXW_OK;
}

static pxw_status start_decoder(reader *reader)
{
    const decoder *decoder;
    TRY(codec_recognise(reader, &decoder));
    reader->state = calloc(1, decoder->state_size);
    if (!reader->state)
        return OUT_OF_MEMORY(reader->fault);
    reader->decoder = decoder;
    return decoder->read_header(reader);
}

/* A later frame comes with its decoder. */
static pxw_status describe(reader *reader)
{
    TRY(reader->decoder ? reader->decoder->framing->read_later_header(reader)
                        : start_decoder(reader));
    if (!has_alpha(reader->stored.channels))
        reader->metadata.alpha = PXW_ALPHA_STRAIGHT;
    return colour_describe(reader);
}

static void note_origin(reader *reader)
{
    origin *origin = &reader->metadata.origin;
    orientation turn = reader->orientation;
    origin->file = reader->input.file;
    origin->format = reader->format;
    origin->params = reader->params;
    origin->shape = upright_shape(reader);
    origin->shape.channels = reader->stored.channels;
    origin->turned = turn.flip_x || turn.flip_y || turn.transpose;
}

static pxw_status draft(reader *reader, int64_t width, int64_t height)
{
    if (!reader->decoder->draft || reader->is_draft || (width == 0 && height == 0))
        return PXW_OK;
    bool transposed = reader->orientation.transpose;
    reader->needed = (pxw_box){0};
    return reader->decoder->draft(reader, DRAFT_MARGIN * (transposed ? height : width),
                                  DRAFT_MARGIN * (transposed ? width : height));
}

static pxw_status give_shape(reader *reader, pxw_status status, pxw_image *shape)
{
    if (status == PXW_OK)
        *shape = upright_shape(reader);
    else
        reader_close(reader);
    return status;
}

static pxw_status read_header(reader *reader, input input, pxw_image *shape)
{
    reader->input = input;
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = describe(reader));
    note_origin(reader);
    if (status == PXW_OK)
        status = draft(reader, reader->params.draft_width, reader->params.draft_height);
    return give_shape(reader, status, shape);
}

pxw_status pxw_open(pxw_io *io, const char *path, const pxw_load_params *params, pxw_image *shape)
{
    TRY(begin(io, "path", path, params, shape));
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_with_errno(&io->fault, NULL, errno);
    return read_header(&io->reader, input_of_stream(stream, true), shape);
}

pxw_status pxw_open_stream(pxw_io *io, FILE *stream, const pxw_load_params *params,
                           pxw_image *shape)
{
    TRY(begin(io, "stream", stream, params, shape));
    return read_header(&io->reader, input_of_stream(stream, false), shape);
}

pxw_status pxw_open_memory(pxw_io *io, const void *data, size_t size, const pxw_load_params *params,
                           pxw_image *shape)
{
    TRY(begin(io, "data", data || size == 0, params, shape));
    return read_header(&io->reader, input_of_memory(data, size), shape);
}

pxw_status pxw_open_frame(pxw_io *io, pxw_frame_reader *frames, pxw_image *shape)
{
    TRY(begin(io, "frames", frames, frames && frames->framing ? &frames->resting.params : NULL,
              shape));
    TRY(frames_lend(frames, &io->reader));
    TRY(read_header(&io->reader, io->reader.input, shape));
    frames_count_time(frames, &io->reader);
    return PXW_OK;
}

pxw_status pxw_draft_input(pxw_io *io, int32_t width, int32_t height, pxw_image *shape)
{
    if (!io || !shape)
        return io ? REFUSE(&io->fault, "shape is NULL") : PXW_ERROR_ARGUMENT;
    if (!io->reader.decoder)
        return REFUSE(&io->fault, "no input is open");
    if (width < 0 || height < 0)
        return REFUSE(&io->fault, "a draft cannot be for a size of %dx%d", width, height);
    return give_shape(&io->reader, draft(&io->reader, width, height), shape);
}

pxw_status pxw_narrow_input(pxw_io *io, const pxw_box *needed)
{
    if (!io || !needed)
        return io ? REFUSE(&io->fault, "needed is NULL") : PXW_ERROR_ARGUMENT;
    if (!io->reader.decoder)
        return REFUSE(&io->fault, "no input is open");
    pxw_image shape = upright_shape(&io->reader);
    pxw_box box = needed->width == 0 || needed->height == 0 ? (pxw_box){0, 0, 1, 1} : *needed;
    if ((box.x | box.y | box.width | box.height) < 0 || box.width > shape.width - box.x ||
        box.height > shape.height - box.y)
        return REFUSE(&io->fault, "a box of %dx%d at %d,%d does not lie inside %dx%d", box.width,
                      box.height, box.x, box.y, shape.width, shape.height);
    /* Colours are converted in the whole picture. */
    if (!io->reader.to_convert.transfer)
        io->reader.needed = box;
    return PXW_OK;
}

static pxw_status read_on_host(pxw_io *io, const pxw_image *view)
{
    reader *reader = &io->reader;
    row_sink sink =
        row_sink_make(io->context, &io->fault, view, &reader->stored, reader->orientation);
    sample_count_restart(&io->counted, &reader->stored);
    sink.counted = &io->counted;
    reader->input.meter = io->counted.meter.callback ? &io->counted.meter : NULL;
    pxw_status status = colour_read_pixels(reader, &sink);
    if (status == PXW_OK)
        status = row_sink_flush(&sink);
    if (status == PXW_OK)
        reader_finish(reader);
    row_sink_free(&sink);
    /* To a decoder, a cancelled read looks like a file that ends early. */
    return io->counted.meter.cancelled ? CANCELLED(&io->fault) : status;
}

static pxw_status decode(pxw_io *io, const pxw_image *destination)
{
    pxw_image view, shape = upright_shape(&io->reader);
    TRY(io_check_view(io, TO_WRITE, destination, &view));
    if (view.width != shape.width || view.height != shape.height || view.channels != shape.channels)
        return REFUSE(
            &io->fault, "destination is %dx%d with %d channels, but the input is %dx%d with %d",
            view.width, view.height, view.channels, shape.width, shape.height, shape.channels);
    io->reader.view_alpha = destination->alpha;
    return view.memory == PXW_CUDA ? gpu_view_queue(io, &view, read_on_host)
                                   : read_on_host(io, &view);
}

pxw_status pxw_queue_pixels(pxw_io *io, const pxw_image *destination)
{
    if (!io)
        return PXW_ERROR_ARGUMENT;
    if (!io->reader.decoder)
        return REFUSE(&io->fault, "no input is open");
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = decode(io, destination));
    reader_close(&io->reader);
    return status;
}

pxw_status pxw_read_pixels(pxw_io *io, const pxw_image *destination)
{
    TRY(pxw_queue_pixels(io, destination));
    return pxw_wait_for_pixels(io);
}

pxw_status pxw_load(pxw_io *io, const char *path, const pxw_load_params *params, pxw_image *image)
{
    TRY(pxw_open(io, path, params, image));
    pxw_status status = with_error_of(
        &io->fault, io->context, pxw_image_allocate(io->context, image, io->reader.params.layout));
    if (status == PXW_OK)
        status = pxw_read_pixels(io, image);
    if (status != PXW_OK) {
        reader_close(&io->reader);
        pxw_image_free(io->context, image);
        *image = (pxw_image){0};
    }
    return status;
}

pxw_format pxw_input_format(const pxw_io *io)
{
    return io ? io->reader.format : PXW_FORMAT_AUTO;
}

const void *pxw_input_profile(const pxw_io *io, size_t *size)
{
    blob profile = io && io->reader.metadata.tags_hold ? io->reader.metadata.profile : (blob){0};
    if (size)
        *size = profile.size;
    return profile.bytes;
}

const pxw_colour *pxw_input_colour(const pxw_io *io)
{
    return io ? &io->reader.metadata.colour : NULL;
}

const pxw_metadata *pxw_input_metadata(const pxw_io *io)
{
    return io ? &io->reader.metadata : NULL;
}

bool pxw_input_has_exif_or_xmp(const pxw_io *io)
{
    return io && (io->reader.metadata.exif.size || io->reader.metadata.xmp.size);
}

pxw_frame_time pxw_input_time(const pxw_io *io)
{
    return io ? io->reader.time : (pxw_frame_time){0};
}

pxw_axes pxw_input_axes(const pxw_io *io)
{
    return io ? io->reader.metadata.origin.axes : PXW_AXES_AUTO;
}

const char *pxw_input_unread(const pxw_io *io)
{
    return io ? io->reader.unread : NULL;
}
