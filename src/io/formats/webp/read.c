/* Reads WebP: a still, or an animation's first frame on its empty canvas. */
#include "io/exif.h"
#include "io/reader.h"
#include <errno.h>
#include <stdlib.h>
#include <webp/demux.h>

#define RIFF_HEADER_SIZE 8
#define START_SIZE 30 /* Bytes that hold the canvas's size, in every kind. */

typedef struct webp_state {
    uint8_t *file, *pixels;
    WebPDemuxer *chunks;
    WebPIterator frame;
} webp_state;

/* libwebp hands out chunks only by name. */
static void survey_chunks(reader *reader, WebPData file)
{
    static const char known[][4] = {"VP8X", "VP8 ", "VP8L", "ALPH", "ICCP", "EXIF", "XMP "};
    bool seen[sizeof known / sizeof *known + 1] = {false};
    for (size_t at = RIFF_HEADER_SIZE + 4, size; at + RIFF_HEADER_SIZE <= file.size;
         at += RIFF_HEADER_SIZE + size + size % 2) {
        size_t kind = 0;
        size = little_endian(file.bytes + at + 4, 4);
        while (kind < sizeof known / sizeof *known && memcmp(file.bytes + at, known[kind], 4) != 0)
            kind++;
        if (kind == sizeof known / sizeof *known || seen[kind])
            reader_pass_over(reader, "a chunk that is unknown or repeated");
        seen[kind] = true;
        if (memcmp(file.bytes + at, "VP8 ", 4) == 0)
            reader->metadata.origin.lossy_size = size;
    }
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
    survey_chunks(reader, *file);
    return PXW_OK;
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

static pxw_status read_header(reader *reader)
{
    webp_state *state = reader->state;
    WebPData file;
    TRY(read_file(reader, state, &file));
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
    if (state->frame.num_frames > 1)
        reader_warn_of_animation(reader);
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

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    webp_state *state = reader->state;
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

static void close_webp(reader *reader)
{
    webp_state *state = reader->state;
    WebPDemuxReleaseIterator(&state->frame);
    WebPDemuxDelete(state->chunks);
    free(state->file);
    free(state->pixels);
}

const decoder webp_decoder = {.state_size = sizeof(webp_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .close = close_webp};
