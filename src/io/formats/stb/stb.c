#include "io/formats/stb/stb.h"

#include "base/sizes.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* stb's only allocation on these paths is a row for HDR, whose failure it does not check. */
static _Thread_local void *hdr_row;

/* Compiled in from the system's headers rather than linked: the shared library keeps its settings
 * in globals, which an application may change, and holds decoders that we do not want to reach. */
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_ASSERT(condition) ((void)0)
#define STBIW_ASSERT(condition) ((void)0)
#define STBIW_MALLOC(size) hdr_row
#define STBIW_REALLOC(memory, size) NULL
#define STBIW_FREE(memory) ((void)0)
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>
#include <stb_image_write.h>

/* What stb may add to the pixels' bytes, in a header and at the end of each row. */
#define HEADER_ALLOWANCE 2048
#define ROW_ALLOWANCE 3

typedef struct stb_stream {
    reader *reader;
    size_t header_read;
    const char *refill_buffer;
    bool past_end;
} stb_stream;

static pxw_status check_size(fault *fault, const pxw_image *shape)
{
    size_t size = (rows_row_size(shape) + ROW_ALLOWANCE) * (size_t)shape->height;
    if (size > INT_MAX - HEADER_ALLOWANCE || shape->width > STB_MAX_SIDE ||
        shape->height > STB_MAX_SIDE)
        return FAIL(fault, PXW_ERROR_LIMIT,
                    "%dx%d is past the limits of BMP, TGA and HDR: 2 GiB of pixels, %d a side",
                    shape->width, shape->height, STB_MAX_SIDE);
    return PXW_OK;
}

pxw_status stb_check(reader *reader, int64_t least_size)
{
    TRY(check_size(reader->fault, &reader->stored));
    return input_has(&reader->input, least_size) ? PXW_OK
                                                 : input_ended(&reader->input, reader->fault);
}

/* stb does not notice the end of a file, so that is noted here. It then gets ones, since zeros
 * would be endless HDR runs of no length. A short read is no fault when stb is only refilling its
 * own buffer, whose address its first call shows. */
static int read_bytes(void *user, char *data, int count)
{
    stb_stream *stream = user;
    const stb_state *state = stream->reader->state;
    if (!stream->refill_buffer)
        stream->refill_buffer = data;
    size_t size = (size_t)count, got = smaller(state->header_size - stream->header_read, size);
    memcpy(data, state->header + stream->header_read, got);
    stream->header_read += got;
    got += input_read(&stream->reader->input, data + got, size - got);
    if (got == size || (got > 0 && data == stream->refill_buffer))
        return (int)got;
    stream->past_end = true;
    memset(data + got, 1, size - got);
    return count;
}

static void skip_bytes(void *user, int count)
{
    input *input = &((stb_stream *)user)->reader->input;
    input_seek(input, input->position + count);
}

static int at_end(void *user)
{
    return ((stb_stream *)user)->past_end;
}

static void make_opaque_if_all_zero(uint8_t *pixels, size_t size, size_t channels)
{
    for (size_t i = channels - 1; i < size; i += channels)
        if (pixels[i])
            return;
    for (size_t i = channels - 1; i < size; i += channels)
        pixels[i] = UINT8_MAX;
}

static pxw_status explain_failure(reader *reader, const stb_stream *stream)
{
    if (stream->past_end && reader->format == PXW_FORMAT_HDR && !reader->input.error)
        return DAMAGED(reader, "the file ends early, or has HDR's old run-length coding, which is "
                               "not supported");
    if (stream->past_end)
        return input_ended(&reader->input, reader->fault);
    if (strcmp(stbi_failure_reason(), "outofmem") == 0)
        return OUT_OF_MEMORY(reader->fault);
    return DAMAGED(reader, "damaged pixel data: %s", stbi_failure_reason());
}

pxw_status stb_read_pixels(reader *reader, row_sink *sink)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    const pxw_image *shape = &reader->stored;
    stb_stream stream = {.reader = reader};
    int width, height, channels;
    void *pixels = shape->type == PXW_F32
                       ? (void *)stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height,
                                                           &channels, shape->channels)
                       : (void *)stbi_load_from_callbacks(&callbacks, &stream, &width, &height,
                                                          &channels, shape->channels);
    pxw_status status;
    if (!pixels || stream.past_end) {
        status = explain_failure(reader, &stream);
    } else {
        if (((stb_state *)reader->state)->alpha_is_undeclared && has_alpha(shape->channels))
            make_opaque_if_all_zero(pixels, rows_row_size(shape) * (size_t)height,
                                    (size_t)shape->channels);
        pxw_image view = rows_dense(pixels, shape);
        status = row_sink_put(sink, &view, 0, 0);
    }
    stbi_image_free(pixels);
    return status;
}

static void write_bytes(void *writer, void *bytes, int size)
{
    writer_put(writer, bytes, (size_t)size);
}

pxw_status stb_write(writer *writer, void (*adjust)(struct writer *writer, void *pixels))
{
    const pxw_image *shape = &writer->source.stored;
    int width = shape->width, height = shape->height, channels = shape->channels;
    uint8_t *pixels;
    TRY(check_size(writer->fault, shape));
    TRY(row_source_whole(&writer->source, adjust, &pixels));
    if (adjust)
        adjust(writer, pixels);
    if (writer->params.format == PXW_FORMAT_BMP) {
        stbi_write_bmp_to_func(write_bytes, writer, width, height, channels, pixels);
    } else if (writer->params.format == PXW_FORMAT_TGA) {
        stbi_write_tga_to_func(write_bytes, writer, width, height, channels, pixels);
    } else {
        hdr_row = malloc((size_t)width * 4);
        if (!hdr_row)
            return OUT_OF_MEMORY(writer->fault);
        stbi_write_hdr_to_func(write_bytes, writer, width, height, channels, (float *)pixels);
        free(hdr_row);
    }
    return PXW_OK;
}
