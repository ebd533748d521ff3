/* Reads WebP: a still, an animation's first frame on its empty canvas, or all its frames. */
#include "io/exif.h"
#include "io/frames.h"
#include <errno.h>
#include <stdlib.h>
#include <webp/demux.h>

#define RIFF_HEADER_SIZE 8
#define START_SIZE 30 /* Bytes that hold the canvas's size, in every kind. */
/* Browsers show a frame of up to so many milliseconds for the usual time. */
#define TOO_SHORT 10
#define USUAL_DURATION 100
/* An encoder writes fewer bytes than this beyond what its decoder needs. */
#define SLACK ((size_t)16)

typedef struct webp_state {
    uint8_t *file, *pixels;
    WebPDemuxer *chunks;
    size_t size;
    WebPIterator frame;
    WebPAnimDecoder *player;
} webp_state;

/* libwebp hands out chunks only by name. */
static pxw_status survey_chunks(reader *reader, WebPData file)
{
    static const char known[][4] = {"VP8X", "VP8 ", "VP8L", "ALPH", "ICCP", "EXIF", "XMP "};
    bool seen[sizeof known / sizeof *known + 1] = {false}, is_animation = false;
    for (size_t at = RIFF_HEADER_SIZE + 4, size; at + RIFF_HEADER_SIZE <= file.size;
         at += RIFF_HEADER_SIZE + size + size % 2) {
        size_t kind = 0;
        size = little_endian(file.bytes + at + 4, 4);
        is_animation |= memcmp(file.bytes + at, "ANMF", 4) == 0;
        /* libwebp would pass over them as unknown chunks, and give only the frames before. */
        if (is_animation && is_zeros(file.bytes + at, RIFF_HEADER_SIZE))
            return DAMAGED(reader, "damaged WebP: zeros stand for some of its frames");
        while (kind < sizeof known / sizeof *known && memcmp(file.bytes + at, known[kind], 4) != 0)
            kind++;
        if (kind == sizeof known / sizeof *known || seen[kind])
            reader_pass_over(reader, "a chunk that is unknown or repeated");
        seen[kind] = true;
        if (memcmp(file.bytes + at, "VP8 ", 4) == 0)
            reader->metadata.origin.lossy_size = size;
    }
    return PXW_OK;
}

static pxw_status read_file(reader *reader, webp_state *state, WebPData *file)
{
    uint8_t start[START_SIZE] = {0};
    int width, height;
    if (WebPGetInfo(start, input_peek(&reader->input, start, sizeof start), &width, &height))
        TRY(reader_set_size(reader, width, height));
    file->size = RIFF_HEADER_SIZE + (size_t)little_endian(start + 4, 4);
    if (!input_has(&reader->input, (int64_t)file->size))
        return input_ended(&reader->input, reader->fault);
    file->bytes = state->file = malloc(file->size);
    if (!state->file)
        return OUT_OF_MEMORY(reader->fault);
    TRY(input_need(&reader->input, state->file, file->size, reader->fault));
    return survey_chunks(reader, *file);
}

/* Empty if there is none. */
static WebPData find_chunk(const webp_state *state, const char *name)
{
    WebPChunkIterator found;
    WebPData data = WebPDemuxGetChunk(state->chunks, name, 1, &found) ? found.chunk : (WebPData){0};
    WebPDemuxReleaseChunkIterator(&found);
    return data;
}

static pxw_status read_metadata(reader *reader, const webp_state *state)
{
    pxw_metadata *metadata = &reader->metadata;
    WebPData profile = find_chunk(state, "ICCP"), exif = find_chunk(state, "EXIF"),
             xmp = find_chunk(state, "XMP ");
    if (profile.size + exif.size + xmp.size > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    TRY(blob_fill_once(&metadata->profile, profile.bytes, profile.size, reader->fault));
    TRY(blob_fill_once(&metadata->xmp, xmp.bytes, xmp.size, reader->fault));
    if (exif.size)
        TRY(metadata_add_exif(metadata, exif.bytes, exif.size, reader->fault));
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
    return PXW_OK;
}

static bool fills_canvas(const WebPIterator *frame, const pxw_image *canvas)
{
    return frame->width == canvas->width && frame->height == canvas->height;
}

static double seconds_of(const WebPIterator *frame)
{
    return (frame->duration > TOO_SHORT ? frame->duration : USUAL_DURATION) / 1000.0;
}

static pxw_status read_header(reader *reader)
{
    webp_state *state = reader->state;
    WebPData file;
    TRY(read_file(reader, state, &file));
    state->size = file.size;
    errno = 0;
    state->chunks = WebPDemux(&file);
    if (!state->chunks || !WebPDemuxGetFrame(state->chunks, 1, &state->frame))
        return errno == ENOMEM ? OUT_OF_MEMORY(reader->fault)
                               : DAMAGED(reader, "damaged WebP: its chunks hold no valid image");
    TRY(reader_set_size(reader, WebPDemuxGetI(state->chunks, WEBP_FF_CANVAS_WIDTH),
                        WebPDemuxGetI(state->chunks, WEBP_FF_CANVAS_HEIGHT)));
    reader->stored.channels =
        state->frame.has_alpha || !fills_canvas(&state->frame, &reader->stored) ? 4 : 3;
    reader->stored.type = PXW_U8;
    if (state->frame.num_frames > 1) {
        reader->unread = "later frames";
        reader->time.duration = seconds_of(&state->frame);
    }
    return read_metadata(reader, state);
}

static pxw_status read_later_header(reader *reader)
{
    webp_state *state = reader->state;
    if (!WebPDemuxNextFrame(&state->frame))
        return DAMAGED(reader, "damaged WebP: a frame is missing");
    reader->time.duration = seconds_of(&state->frame);
    return read_metadata(reader, state);
}

static pxw_status decode(reader *reader, const WebPIterator *frame, const pxw_image *canvas)
{
    pxw_image view =
        pxw_view_crop(canvas, frame->x_offset, frame->y_offset, frame->width, frame->height);
    ptrdiff_t stride = view.channel[0].row_stride;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return UNSUPPORTED(reader, "this libwebp is not the one that pixweft was built for");
    config.output.colorspace = view.channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){view.channel[0].data, (int)stride,
                         (size_t)(stride * (view.height - 1)) + rows_row_size(&view)};
    errno = 0;
    VP8StatusCode code = WebPDecode(frame->fragment.bytes, frame->fragment.size, &config);
    if (code == VP8_STATUS_OK)
        return PXW_OK;
    return code == VP8_STATUS_OUT_OF_MEMORY || errno == ENOMEM
               ? OUT_OF_MEMORY(reader->fault)
               : DAMAGED(reader, "damaged WebP: its pixel data %s",
                         code == VP8_STATUS_NOT_ENOUGH_DATA ? "ends early" : "is not valid");
}

/* What follows the header of a frame's VP8 or VP8L chunk, which comes after any alpha. */
static WebPData coded_colours(WebPData frame)
{
    for (size_t at = 0, size; at + RIFF_HEADER_SIZE <= frame.size;
         at += RIFF_HEADER_SIZE + size + size % 2) {
        size = little_endian(frame.bytes + at + 4, 4);
        if (memcmp(frame.bytes + at, "VP8", 3) == 0 && size <= frame.size - at - RIFF_HEADER_SIZE)
            return (WebPData){frame.bytes + at + RIFF_HEADER_SIZE, size};
    }
    return (WebPData){0};
}

static VP8StatusCode try_decoding(const uint8_t *bytes, size_t size)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return VP8_STATUS_INVALID_PARAM;
    config.options.use_scaling = config.options.scaled_width = config.options.scaled_height = 1;
    VP8StatusCode code = WebPDecode(bytes, size, &config);
    WebPFreeDecBuffer(&config.output);
    return code;
}

/* A flat picture may end in any number of zeros, but it needs them all, and padding is not needed
 * at all. Only zeros that stand for lost bytes are decoded in part. */
static pxw_status check_ending(reader *reader, const WebPIterator *frame)
{
    WebPData data = coded_colours(frame->fragment);
    size_t end = data.size;
    while (end > 0 && !data.bytes[end - 1])
        end--;
    if (data.size - end <= 2 * SLACK ||
        try_decoding(data.bytes, data.size - SLACK) != VP8_STATUS_OK)
        return PXW_OK;
    VP8StatusCode code = try_decoding(data.bytes, end + SLACK);
    return code == VP8_STATUS_OK ? PXW_OK
           : code == VP8_STATUS_OUT_OF_MEMORY
               ? OUT_OF_MEMORY(reader->fault)
               : DAMAGED(reader, "the file ends early, and is padded with zeros");
}

static pxw_status play_frame(reader *reader, webp_state *state, row_sink *sink)
{
    errno = 0;
    if (!state->player)
        state->player = WebPAnimDecoderNew(&(WebPData){state->file, state->size}, NULL);
    uint8_t *pixels;
    int end;
    if (!state->player || !WebPAnimDecoderGetNext(state->player, &pixels, &end))
        return errno == ENOMEM ? OUT_OF_MEMORY(reader->fault)
                               : DAMAGED(reader, "damaged WebP: its pixel data is not valid");
    pxw_image shape = reader->stored;
    shape.channels = 4;
    pxw_image canvas = rows_dense(pixels, &shape);
    if (reader->stored.channels == 3) {
        size_t size = rows_row_size(&shape) * (size_t)shape.height, at = 3;
        while (at < size && pixels[at] == UINT8_MAX)
            at += 4;
        if (at < size)
            warnings_add(reader->warnings, "transparency was lost, since the first frame has none");
        canvas.channel[--canvas.channels] = (pxw_channel){0};
    }
    return row_sink_put(sink, &canvas, 0, 0);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    webp_state *state = reader->state;
    TRY(check_ending(reader, &state->frame));
    if (reader->frames)
        return play_frame(reader, state, sink);
    if (state->frame.num_frames > 1)
        reader_warn_of_animation(reader);
    ptrdiff_t stride = sink->target.channel[0].row_stride;
    if (sink->band_rows == 0 && stride >= (ptrdiff_t)rows_row_size(&reader->stored) &&
        stride <= INT32_MAX && fills_canvas(&state->frame, &reader->stored)) {
        TRY(decode(reader, &state->frame, &sink->target));
        return row_sink_count(sink, reader->stored.height);
    }
    state->pixels = calloc(rows_row_size(&reader->stored), (size_t)reader->stored.height);
    if (!state->pixels)
        return OUT_OF_MEMORY(reader->fault);
    pxw_image canvas = rows_dense(state->pixels, &reader->stored);
    TRY(decode(reader, &state->frame, &canvas));
    return row_sink_put(sink, &canvas, 0, 0);
}

static bool has_several(const void *state)
{
    return ((const webp_state *)state)->frame.num_frames > 1;
}

static void describe(reader *reader, pxw_clip *clip)
{
    const webp_state *state = reader->state;
    clip->count = (size_t)state->frame.num_frames;
    WebPIterator last;
    if (!WebPDemuxGetFrame(state->chunks, 0, &last))
        return;
    clip->plays = (int32_t)WebPDemuxGetI(state->chunks, WEBP_FF_LOOP_COUNT);
    clip->last_duration = seconds_of(&last);
    WebPDemuxReleaseIterator(&last);
}

static pxw_sequel look_ahead(FILE *stream, const void *state)
{
    (void)stream;
    const WebPIterator *frame = &((const webp_state *)state)->frame;
    return frame->frame_num < frame->num_frames ? PXW_SEQUEL_FRAME : PXW_SEQUEL_END;
}

static void close_webp(reader *reader)
{
    webp_state *state = reader->state;
    WebPAnimDecoderDelete(state->player);
    WebPDemuxReleaseIterator(&state->frame);
    WebPDemuxDelete(state->chunks);
    free(state->file);
    free(state->pixels);
}

static const framing webp_framing = {.describe = describe,
                                     .look_ahead = look_ahead,
                                     .read_later_header = read_later_header,
                                     .has_several = has_several};

const decoder webp_decoder = {.state_size = sizeof(webp_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .framing = &webp_framing,
                              .close = close_webp};
