#include "io/formats/stb.h"

#include "base/sizes.h"
#include "io/rows.h"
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

typedef struct stb_input {
    reader *reader;
    size_t header_read;
    const char *refill_buffer;
    bool past_end;
} stb_input;

static pxw_status check_size(report *report, const pxw_image *shape)
{
    size_t size = (rows_row_size(shape) + ROW_ALLOWANCE) * (size_t)shape->height;
    if (size > INT_MAX - HEADER_ALLOWANCE || shape->width > STB_MAX_SIDE ||
        shape->height > STB_MAX_SIDE)
        return FAIL(report, PXW_ERROR_LIMIT,
                    "%dx%d is past the limits of BMP, TGA and HDR: 2 GiB of pixels, %d a side",
                    shape->width, shape->height, STB_MAX_SIDE);
    return PXW_OK;
}

pxw_status stb_check(reader *reader, int64_t least_size)
{
    TRY(check_size(reader->report, &reader->stored));
    return source_has(&reader->source, least_size) ? PXW_OK
                                                   : source_ended(&reader->source, reader->report);
}

/* stb does not notice the end of a file, and zeros after it would be HDR runs of no length for
 * ever. It may ask for too much only to refill its buffer, which its first call does. */
static int read_bytes(void *user, char *data, int count)
{
    stb_input *input = user;
    const stb_state *state = input->reader->state;
    if (!input->refill_buffer)
        input->refill_buffer = data;
    size_t size = (size_t)count, got = smaller(state->header_size - input->header_read, size);
    memcpy(data, state->header + input->header_read, got);
    input->header_read += got;
    got += source_read(&input->reader->source, data + got, size - got);
    if (got == size || (got > 0 && data == input->refill_buffer))
        return (int)got;
    input->past_end = true;
    memset(data + got, 1, size - got);
    return count;
}

static void skip_bytes(void *user, int count)
{
    source *source = &((stb_input *)user)->reader->source;
    source_seek(source, source->position + count);
}

static int at_end(void *user)
{
    return ((stb_input *)user)->past_end;
}

static void mend_alpha(uint8_t *pixels, size_t size, size_t channels)
{
    for (size_t i = channels - 1; i < size; i += channels)
        if (pixels[i])
            return;
    for (size_t i = channels - 1; i < size; i += channels)
        pixels[i] = UINT8_MAX;
}

static pxw_status explain_failure(reader *reader, const stb_input *input)
{
    if (input->past_end && reader->format == PXW_FORMAT_HDR && !reader->source.error)
        return DAMAGED(reader, "the file ends early, or has HDR's old run-length coding, which is "
                               "not supported");
    if (input->past_end)
        return source_ended(&reader->source, reader->report);
    if (strcmp(stbi_failure_reason(), "outofmem") == 0)
        return OUT_OF_MEMORY(reader->report);
    return DAMAGED(reader, "damaged pixel data: %s", stbi_failure_reason());
}

pxw_status stb_read_pixels(reader *reader, canvas *canvas)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    const pxw_image *shape = &reader->stored;
    stb_input input = {.reader = reader};
    int width, height, channels;
    void *pixels = shape->type == PXW_F32
                       ? (void *)stbi_loadf_from_callbacks(&callbacks, &input, &width, &height,
                                                           &channels, shape->channels)
                       : (void *)stbi_load_from_callbacks(&callbacks, &input, &width, &height,
                                                          &channels, shape->channels);
    pxw_status status;
    if (!pixels || input.past_end) {
        status = explain_failure(reader, &input);
    } else {
        if (((stb_state *)reader->state)->alpha_is_doubtful && has_alpha(shape->channels))
            mend_alpha(pixels, rows_row_size(shape) * (size_t)height, (size_t)shape->channels);
        pxw_image view = rows_dense(pixels, shape);
        status = canvas_put(canvas, &view, 0, 0);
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
    const pxw_image *shape = &writer->feed.stored;
    int width = shape->width, height = shape->height, channels = shape->channels;
    uint8_t *pixels;
    TRY(check_size(writer->report, shape));
    TRY(feed_whole(&writer->feed, adjust, &pixels));
    if (adjust)
        adjust(writer, pixels);
    if (writer->params.format == PXW_FORMAT_BMP) {
        stbi_write_bmp_to_func(write_bytes, writer, width, height, channels, pixels);
    } else if (writer->params.format == PXW_FORMAT_TGA) {
        stbi_write_tga_to_func(write_bytes, writer, width, height, channels, pixels);
    } else {
        hdr_row = malloc((size_t)width * 4);
        if (!hdr_row)
            return OUT_OF_MEMORY(writer->report);
        stbi_write_hdr_to_func(write_bytes, writer, width, height, channels, (float *)pixels);
        free(hdr_row);
    }
    return PXW_OK;
}
