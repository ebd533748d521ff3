#include "io/formats/stb/stb.h"

#include "base/sizes.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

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
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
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

pxw_status stb_check_size(fault *fault, const pxw_image *shape)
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
    TRY(stb_check_size(reader->fault, &reader->stored));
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

/* stb's public functions wrap these two, but hide how far it has read ahead. */
static void *decode(stbi__context *context, const pxw_image *shape)
{
#ifdef __clang_analyzer__ /* It finds leaks inside stb that cannot happen. */
    return (void)context, (void)shape, NULL;
#else
    int width, height, channels;
    if (type_is_float(shape->type))
        return stbi__loadf_main(context, &width, &height, &channels, shape->channels);
    return stbi__load_and_postprocess_8bit(context, &width, &height, &channels, shape->channels);
#endif
}

pxw_status stb_read_pixels(reader *reader, row_sink *sink)
{
    stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    const pxw_image *shape = &reader->stored;
    stb_stream stream = {.reader = reader};
    stbi__context context;
    stbi__start_callbacks(&context, &callbacks, &stream);
    void *pixels = decode(&context, shape);
    pxw_status status;
    if (!pixels || stream.past_end) {
        status = explain_failure(reader, &stream);
    } else {
        if (((stb_state *)reader->state)->alpha_is_undeclared && has_alpha(shape->channels))
            make_opaque_if_all_zero(pixels, rows_row_size(shape) * (size_t)shape->height,
                                    (size_t)shape->channels);
        input_seek(&reader->input,
                   reader->input.position - (context.img_buffer_end - context.img_buffer));
        pxw_image view = rows_dense(pixels, shape);
        status = row_sink_put(sink, &view, 0, 0);
    }
    stbi_image_free(pixels);
    return status;
}

typedef struct stb_output {
    writer *writer;
    size_t to_skip;
} stb_output;

static void write_bytes(void *user, void *bytes, int size)
{
    stb_output *output = user;
    size_t skipped = smaller(output->to_skip, (size_t)size);
    output->to_skip -= skipped;
    writer_put(output->writer, (uint8_t *)bytes + skipped, (size_t)size - skipped);
}

/* stb wants all pixels at once, so each row is a picture to it, whose header is left out. */
pxw_status stb_write_rows(writer *writer, size_t header_size)
{
    const pxw_image *shape = &writer->source.stored;
    for (int32_t y = shape->height; y-- > 0 && !writer->error;) {
        const uint8_t *row;
        TRY(row_source_get(&writer->source, y, &row));
        (writer->params.format == PXW_FORMAT_BMP ? stbi_write_bmp_to_func : stbi_write_tga_to_func)(
            write_bytes, &(stb_output){writer, header_size}, shape->width, 1, shape->channels, row);
    }
    return PXW_OK;
}

void stb_write_hdr_row(writer *writer, float *row, uint8_t *scratch)
{
    stbi__write_context context = {0};
    stb_output output = {writer, 0};
    stbi__start_write_callbacks(&context, write_bytes, &output);
    stbiw__write_hdr_scanline(&context, writer->source.stored.width, 3, scratch, row);
}
