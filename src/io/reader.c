#include "io/reader.h"

#include "base/sizes.h"
#include "io/frames.h"
#include <inttypes.h>
#include <stdlib.h>

pxw_status reader_set_size(reader *reader, int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return DAMAGED(reader, "a size of %" PRId64 "x%" PRId64 " holds no pixels", width, height);
    int64_t most = reader->params.max_pixels < INT32_MAX ? reader->params.max_pixels : INT32_MAX;
    if (width > most / height)
        return FAIL(reader->fault, PXW_ERROR_LIMIT,
                    "%" PRId64 "x%" PRId64 " is more than the %" PRId64
                    " pixels that max_pixels allows%s",
                    width, height, most,
                    width > INT32_MAX / height ? ", and no image can have over 2147483647" : "");
    reader->stored.width = (int32_t)width;
    reader->stored.height = (int32_t)height;
    return PXW_OK;
}

pxw_status reader_refuse_header(reader *reader, int64_t limit)
{
    return FAIL(reader->fault, PXW_ERROR_LIMIT,
                "its header and metadata are past the limit of %" PRId64 " MiB", limit >> 20);
}

/* It is the caller's, but for what has been taken from a pipe. */
static bool rest_is_callers(const reader *reader)
{
    return reader->input.stream && !reader->input.owns_stream && reader->decoder->streams;
}

int reader_check_rest(reader *reader)
{
    input *input = &reader->input;
    /* A pipe may never end, so that much padding counts as data. */
    int64_t limit = input->position + MAX_METADATA,
            end = rest_is_callers(reader) ? (int64_t)input->byte_count : limit;
    int found = EOF;
    uint8_t piece[4096];
    for (size_t got = 1; found == EOF && got > 0 && input->position < end;) {
        got = input_read(input, piece, smaller(sizeof piece, (size_t)(end - input->position)));
        for (size_t i = got; i-- > 0;)
            found = piece[i] && !is_space(piece[i]) ? piece[i] : found;
    }
    if (!reader->unread && (found != EOF || input->position >= limit || input->error))
        reader->unread = DATA_AFTER_END;
    return found;
}

/* Zeros may stand before the first. */
static void skip_previews(reader *reader)
{
    input *input = &reader->input;
    int64_t end_of_image = input->position;
    int byte;
    do
        byte = input_byte(input);
    while (byte == 0);
    bool is_jpeg = byte == 0xFF && input_byte(input) == 0xD8;
    input_seek(input, is_jpeg ? input->position - 2 + reader->previews_size : end_of_image);
}

void reader_finish(reader *reader)
{
    if (reader->frames)
        reader->frames->in_step = true;
    if (reader->frames && !reader->decoder->streams)
        return;
    if (reader->previews_size && reader->input.size >= 0 && !rest_is_callers(reader))
        skip_previews(reader);
    reader_check_rest(reader);
    reader->metadata.origin.unread = reader->unread;
    reader->metadata.origin.read_to_end = !rest_is_callers(reader);
}

void reader_note_later_frames(reader *reader, char first)
{
    if (reader_check_rest(reader) != first)
        return;
    warnings_add(reader->warnings,
                 "only the first of its frames was read; a stream gives them all");
    reader->unread = "later frames";
}

void reader_warn_of_end_marker(reader *reader)
{
    reader->lacks_end_marker = true;
    warnings_add(reader->warnings,
                 "its end marker is missing or damaged, but every pixel is there");
}

void reader_warn_of_animation(reader *reader)
{
    warnings_add(reader->warnings, "only the first frame of the animation was read");
    reader->unread = "later frames";
}

pxw_status reader_use_inks(reader *reader)
{
    blob *icc = &reader->metadata.profile;
    reader->unread = "CMYK inks";
    profile_close(reader->inks);
    reader->inks = NULL;
    if (profile_channels(icc->bytes, icc->size) == INK_CHANNELS)
        TRY(profile_open(icc->bytes, icc->size, &reader->inks, reader->warnings, reader->fault));
    free(icc->bytes);
    *icc = (blob){0};
    if (!reader->inks)
        warnings_add(reader->warnings,
                     "CMYK was turned into RGB by plain arithmetic, without a profile");
    return PXW_OK;
}

void reader_warn_of_float64(reader *reader)
{
    warnings_add(reader->warnings, "float64 was narrowed to f32");
    reader->unread = "float64 samples";
}

void reader_close(reader *reader)
{
    if (reader->frames)
        frames_take_back(reader);
    if (reader->decoder && reader->decoder->close)
        reader->decoder->close(reader);
    profile_close(reader->inks);
    reader->inks = NULL;
    free(reader->state);
    reader->state = NULL;
    reader->decoder = NULL;
    input_close(&reader->input);
}
