/* libwebp would hold all frames until the last. */
#include "io/formats/webp/animation.h"

#include "io/seekable_output.h"
#include <webp/mux_types.h>

#define CHUNK_HEAD 8
#define FILE_HEAD 12
#define CANVAS_SIZE 10 /* Of what the chunks VP8X, ANIM and ANMF hold beside pixels. */
#define ANIMATION_SIZE 6
#define FRAME_SIZE 16
#define DURATION_AT 12 /* In that. */
#define LONGEST 0xFFFFFF
#define DO_NOT_BLEND 2

static void put_number(seekable_output *output, size_t at, uint64_t number, size_t size)
{
    (void)seekable_output_put(output, at, &number, size);
}

static void add_number(seekable_output *output, uint64_t number, size_t size)
{
    put_number(output, output->size, number, size);
}

static void add_bytes(seekable_output *output, const void *bytes, size_t size)
{
    (void)seekable_output_put(output, output->size, bytes, size);
}

static void begin_chunk(seekable_output *output, const char *name, size_t size)
{
    add_bytes(output, name, 4);
    add_number(output, size, 4);
}

static void add_metadata(seekable_output *output, const char *name, blob block, unsigned flag)
{
    if (!block.size)
        return;
    begin_chunk(output, name, block.size);
    add_bytes(output, block.bytes, block.size);
    add_number(output, 0, block.size % 2);
    output->writer->joined->flags |= flag;
}

static void add_size(seekable_output *output)
{
    const pxw_image *shape = &output->writer->source.stored;
    add_number(output, (uint64_t)shape->width - 1, 3);
    add_number(output, (uint64_t)shape->height - 1, 3);
}

static void add_header(seekable_output *output)
{
    const writer *writer = output->writer;
    begin_chunk(output, "RIFF", 0);
    add_bytes(output, "WEBP", 4);
    begin_chunk(output, "VP8X", CANVAS_SIZE);
    add_number(output, 0, 4);
    add_size(output);
    add_metadata(output, "ICCP", writer->metadata.profile, ICCP_FLAG);
    begin_chunk(output, "ANIM", ANIMATION_SIZE);
    add_number(output, 0, 4); /* The background is transparent. */
    add_number(output, (uint64_t)fmin(writer->joined->clip.plays, UINT16_MAX), 2);
    add_metadata(output, "EXIF", writer->metadata.exif, EXIF_FLAG);
    add_metadata(output, "XMP ", writer->metadata.xmp, XMP_FLAG);
}

/* The ends are rounded, and not the duration, so that no error adds up. */
static uint64_t milliseconds(double start, double end)
{
    return (uint64_t)fmin(fmax(rint(end * 1000) - rint(start * 1000), 1), LONGEST);
}

pxw_status webp_append_frame(writer *writer, blob still)
{
    joined_file *joined = writer->joined;
    seekable_output output = seekable_output_of(writer);
    pxw_frame_time time = joined->time;
    if (writer->continues)
        put_number(&output, joined->link, milliseconds(joined->last_start, time.start), 3);
    else
        add_header(&output);
    bool has_canvas = memcmp(still.bytes + FILE_HEAD, "VP8X", 4) == 0;
    size_t skipped = FILE_HEAD + (has_canvas ? CHUNK_HEAD + CANVAS_SIZE : 0);
    if (output.size + still.size + FRAME_SIZE >= UINT32_MAX)
        return FAIL(writer->fault, PXW_ERROR_LIMIT, "the animation is past webp's limit of 4 GiB");
    begin_chunk(&output, "ANMF", FRAME_SIZE + still.size - skipped);
    joined->link = output.size + DURATION_AT;
    joined->last_start = time.start;
    add_number(&output, 0, 6); /* It lies at the top left. */
    add_size(&output);
    add_number(&output, milliseconds(time.start, time.start + time.duration), 3);
    add_number(&output, DO_NOT_BLEND, 1);
    add_bytes(&output, still.bytes + skipped, still.size - skipped);
    joined->flags |= ANIMATION_FLAG | (writer->source.stored.channels == 4 ? ALPHA_FLAG : 0);
    put_number(&output, 4, output.size - CHUNK_HEAD, 4);
    put_number(&output, FILE_HEAD + CHUNK_HEAD, joined->flags, 1);
    seekable_output_finish(&output);
    return PXW_OK;
}
