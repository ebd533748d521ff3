/* A frame reader lends its input to one handle for each frame, and takes it back. */
#include "io/frames.h"

#include "io/handle.h"
#include <stdlib.h>

/* Frames that follow each other are found through stdio, so memory becomes a stream for them. */
static pxw_status take_stream(pxw_frame_reader *frames, reader *reader)
{
    input *input = &reader->input;
    if (!input->stream && reader->decoder->streams) {
        FILE *stream = fmemopen((void *)input->bytes, input->byte_count, "r");
        if (!stream)
            return OUT_OF_MEMORY(reader->fault);
        (void)fseeko(stream, input->position, SEEK_SET);
        *input = (struct input){.stream = stream,
                                .owns_stream = true,
                                .size = input->size,
                                .position = input->position};
    }
    frames->own_stream = input->owns_stream ? input->stream : NULL;
    input->owns_stream = false;
    return PXW_OK;
}

static pxw_status take_over(pxw_frame_reader *frames, reader *reader)
{
    pxw_metadata *kept = &frames->resting.metadata;
    blob profile = reader->metadata.profile;
    frames->resting = *reader;
    frames->resting.input = (input){0};
    frames->resting.state = NULL;
    frames->resting.decoder = NULL;
    *kept = (pxw_metadata){0};
    memcpy(kept->y4m_header, reader->metadata.y4m_header, Y4M_LINE_SIZE);
    TRY(blob_fill_once(&kept->profile, profile.bytes, profile.size, reader->fault));
    TRY(take_stream(frames, reader));
    if (frames->framing->describe)
        frames->framing->describe(reader, &frames->clip);
    reader->frames = frames;
    frames->open = reader;
    frames_count_time(frames, reader);
    return PXW_OK;
}

pxw_status pxw_frame_reader_create(pxw_io *io, pxw_frame_reader **frames)
{
    if (!io || !frames)
        return io ? REFUSE(&io->fault, "frames is NULL") : PXW_ERROR_ARGUMENT;
    *frames = NULL;
    reader *reader = &io->reader;
    if (!reader->decoder || reader->frames)
        return REFUSE(&io->fault, "%s",
                      reader->frames ? "this input has a frame reader" : "no input is open");
    pxw_frame_reader *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(&io->fault);
    const framing *framing = reader->decoder->framing;
    bool is_still = framing && framing->has_several && !framing->has_several(reader->state);
    made->framing = is_still ? NULL : framing;
    made->clip = (pxw_clip){.count = made->framing ? 0 : 1, .plays = 1};
    pxw_status status = made->framing ? take_over(made, reader) : PXW_OK;
    if (status == PXW_OK)
        *frames = made;
    else
        pxw_frame_reader_destroy(made);
    return status;
}

void pxw_frame_reader_destroy(pxw_frame_reader *frames)
{
    if (!frames)
        return;
    if (frames->open)
        reader_close(frames->open);
    reader_close(&frames->resting);
    metadata_free(&frames->resting.metadata);
    if (frames->own_stream)
        (void)fclose(frames->own_stream);
    free(frames);
}

const pxw_clip *pxw_frame_reader_clip(const pxw_frame_reader *frames)
{
    return frames ? &frames->clip : NULL;
}

pxw_sequel pxw_frame_reader_sequel(pxw_frame_reader *frames)
{
    if (!frames || !frames->framing)
        return PXW_SEQUEL_END;
    return frames->in_step
               ? frames->framing->look_ahead(frames->resting.input.stream, frames->resting.state)
               : PXW_SEQUEL_FRAME;
}

void frames_take_back(reader *reader)
{
    pxw_frame_reader *frames = reader->frames;
    frames->open = NULL;
    reader->frames = NULL;
    frames->resting.input = reader->input;
    frames->resting.input.meter = NULL;
    reader->input = (input){0};
    if (!frames->framing->read_later_header)
        return;
    frames->resting.decoder = reader->decoder;
    frames->resting.state = reader->state;
    reader->decoder = NULL;
    reader->state = NULL;
}

pxw_status frames_lend(pxw_frame_reader *frames, reader *reader)
{
    struct reader *resting = &frames->resting;
    if (pxw_frame_reader_sequel(frames) != PXW_SEQUEL_FRAME)
        return REFUSE(reader->fault, "no frame follows");
    if (!frames->in_step)
        return REFUSE(reader->fault, "the pixels of the frame before have not been read");
    blob profile = resting->metadata.profile;
    TRY(blob_fill_once(&reader->metadata.profile, profile.bytes, profile.size, reader->fault));
    memcpy(reader->metadata.y4m_header, resting->metadata.y4m_header, Y4M_LINE_SIZE);
    /* A look ahead has moved the stream, and a pipe's earlier bytes are of no more use. */
    if (!resting->decoder || resting->decoder->streams) {
        FILE *stream = resting->input.stream;
        input_close(&resting->input);
        resting->input = input_of_stream(stream, false);
    }
    if (resting->decoder) {
        reader->format = resting->format;
        reader->stored = resting->stored;
    }
    reader->input = resting->input;
    reader->decoder = resting->decoder;
    reader->state = resting->state;
    reader->frames = frames;
    resting->input = (input){0};
    resting->decoder = NULL;
    resting->state = NULL;
    frames->open = reader;
    frames->in_step = false;
    return PXW_OK;
}

void frames_count_time(pxw_frame_reader *frames, reader *reader)
{
    reader->time.start = frames->passed;
    frames->passed += reader->time.duration;
}

pxw_sequel frames_find_mark(FILE *stream, char first, const char *seconds, bool zeros_pad)
{
    int byte;
    do
        byte = getc(stream);
    while (is_space(byte) || (zeros_pad && byte == 0));
    /* Reading the frame will report an error, or a mark that is cut short. */
    if (byte == EOF)
        return ferror(stream) ? PXW_SEQUEL_FRAME : PXW_SEQUEL_END;
    int second = byte == first ? ungetc(getc(stream), stream) : 0;
    (void)ungetc(byte, stream);
    return second == EOF || (second && strchr(seconds, second)) ? PXW_SEQUEL_FRAME
                                                                : PXW_SEQUEL_OTHER;
}
