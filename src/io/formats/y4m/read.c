/* Reads the frames of a Y4M stream. */
#include "io/formats/y4m/header.h"
#include "io/frames.h"
#include <stdlib.h>

typedef struct y4m_state {
    y4m_header header;
    uint8_t *frame, *band;
} y4m_state;

static pxw_status read_line(reader *reader, char line[Y4M_LINE_SIZE])
{
    for (size_t length = 0; length < Y4M_LINE_SIZE; length++) {
        int byte = input_byte(&reader->input);
        if (byte == EOF)
            return input_ended(&reader->input, reader->fault);
        if (byte == 0)
            return DAMAGED(reader, "damaged Y4M: a header holds a NUL");
        line[length] = (char)(byte == '\n' ? 0 : byte);
        if (byte == '\n')
            return PXW_OK;
    }
    return FAIL(reader->fault, PXW_ERROR_LIMIT, "a Y4M header is past the limit of %d bytes",
                Y4M_LINE_SIZE);
}

static pxw_status read_frame_mark(reader *reader)
{
    char mark[sizeof Y4M_FRAME_MARK - 1], parameters[Y4M_LINE_SIZE];
    TRY(input_need(&reader->input, mark, sizeof mark, reader->fault));
    if (memcmp(mark, Y4M_FRAME_MARK, sizeof mark) != 0)
        return DAMAGED(reader, "damaged Y4M: a frame does not start with " Y4M_FRAME_MARK);
    return read_line(reader, parameters);
}

static pxw_status read_frame_header(reader *reader)
{
    const y4m_header *header = &((y4m_state *)reader->state)->header;
    if (header->rate.top)
        reader->time.duration = (double)header->rate.bottom / (double)header->rate.top;
    reader_pass_over(reader, "video, which is encoded anew");
    TRY(read_frame_mark(reader));
    input_stop_buffering(&reader->input);
    return input_has(&reader->input, (int64_t)y4m_frame_size(header))
               ? PXW_OK
               : input_ended(&reader->input, reader->fault);
}

static pxw_status read_header(reader *reader)
{
    y4m_header *header = &((y4m_state *)reader->state)->header;
    char line[Y4M_LINE_SIZE] = "";
    TRY(read_line(reader, line));
    TRY(y4m_parse(line, header, reader->fault));
    TRY(reader_set_size(reader, header->width, header->height));
    y4m_set_samples(header, &reader->stored);
    memcpy(reader->metadata.y4m_header, line, sizeof line);
    return read_frame_header(reader);
}

static pxw_sequel look_ahead(FILE *stream, const void *state)
{
    (void)state;
    return frames_find_mark(stream, Y4M_FRAME_MARK[0], "R", true);
}

/* From the first frame's pixels on. A frame's parameters make its mark of any length. */
static size_t count_frames(FILE *stream, size_t frame_size)
{
    off_t start = ftello(stream);
    size_t count = 1;
    for (; fseeko(stream, (off_t)frame_size, SEEK_CUR) == 0 && !ferror(stream) &&
           look_ahead(stream, NULL) == PXW_SEQUEL_FRAME;
         count++)
        for (int byte = 0; byte != '\n' && byte != EOF;)
            byte = getc(stream);
    return fseeko(stream, start, SEEK_SET) == 0 ? count : 0;
}

static void describe(reader *reader, pxw_clip *clip)
{
    const y4m_header *header = &((y4m_state *)reader->state)->header;
    clip->rate = header->rate;
    clip->aspect = header->aspect;
    if (reader->input.size >= 0)
        clip->count = count_frames(reader->input.stream, y4m_frame_size(header));
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    y4m_state *state = reader->state;
    pxw_image shape = reader->stored;
    size_t size = y4m_frame_size(&state->header);
    int32_t most = y4m_band_rows(&shape);
    if (!state->frame) {
        state->frame = malloc(size);
        state->band = malloc(rows_row_size(&shape) * (size_t)most);
    }
    if (!state->frame || !state->band)
        return OUT_OF_MEMORY(reader->fault);
    TRY(input_need(&reader->input, state->frame, size, reader->fault));
    pxw_image frame = y4m_view(&state->header, state->frame, reader->params.yuv_matrix);
    bool in_place = sink->target.channels == shape.channels && sink->target.type == shape.type;
    for (int32_t top = 0; top < frame.height; top += shape.height) {
        shape.height = frame.height - top < most ? frame.height - top : most;
        pxw_image rows = pxw_view_crop(&frame, 0, top, shape.width, shape.height);
        pxw_image band = in_place ? pxw_view_crop(&sink->target, 0, top, shape.width, shape.height)
                                  : rows_dense(state->band, &shape);
        TRY(with_error_of(reader->fault, reader->context,
                          pxw_convert(reader->context, &rows, &band)));
        TRY(in_place ? row_sink_count(sink, shape.height) : row_sink_put(sink, &band, 0, top));
    }
    reader_note_later_frames(reader, Y4M_FRAME_MARK[0]);
    return PXW_OK;
}

/* Frames have one size, unless they have parameters, which pixweft never writes. */
static bool is_whole(reader *reader)
{
    const y4m_state *state = reader->state;
    int64_t mark = sizeof Y4M_FRAME_MARK, rest = reader->input.size - reader->input.position;
    return (rest + mark) % (mark + (int64_t)y4m_frame_size(&state->header)) == 0;
}

static void close_y4m(reader *reader)
{
    y4m_state *state = reader->state;
    free(state->frame);
    free(state->band);
}

static const framing y4m_framing = {
    .describe = describe, .look_ahead = look_ahead, .read_later_header = read_frame_header};

const decoder y4m_decoder = {.state_size = sizeof(y4m_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .framing = &y4m_framing,
                             .close = close_y4m,
                             .is_whole = is_whole,
                             .streams = true};
