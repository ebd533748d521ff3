/* BMP. stb misreads OS/2 palettes, 56-byte headers and gaps before the pixels, and shows
 * uninitialised memory for an index past the palette. So it always gets a version 4 header and a
 * full palette. */
#include "io/formats/stb/bmp_runs.h"
#include "io/formats/stb/stb.h"
#include <string.h>

/* Offsets in the file. */
enum field {
    FILE_SIZE = 2,
    PIXELS_OFFSET = 10,
    INFO_SIZE = 14,
    WIDTH = 18,
    HEIGHT = 22,
    PLANES = 26,
    BITS = 28,
    COMPRESSION = 30,
    DENSITY = 38, /* Pixels a metre, across and then down. */
    MASKS = 54,
    ALPHA_MASK = 66,
    COLOUR_SPACE = 70, /* Then the primaries and the gammas. */
    V4_END = 122
};

enum info_size {
    OS2_INFO = 12,
    V1_INFO = 40,
    V2_INFO = 52,
    V3_INFO = 56,
    V4_INFO = 108,
    V5_INFO = 124
};

enum compression {
    PLAIN = 0,
    RUNS_OF_8 = 1,
    RUNS_OF_4 = 2,
    BIT_FIELDS = 3
};

#define PALETTE_SIZE 256

static void set(uint8_t *header, enum field field, uint32_t value, size_t size)
{
    memcpy(header + field, &value, size);
}

static bool has_runs(const uint8_t *header)
{
    uint32_t compression = little_endian(header + COMPRESSION, 4);
    return compression == RUNS_OF_8 || compression == RUNS_OF_4;
}

static int64_t padded_row_size(int64_t width, int64_t bits)
{
    return (width * bits + 31) / 32 * 4;
}

static pxw_status read_info(reader *reader, uint8_t *header, uint32_t size)
{
    input *input = &reader->input;
    if (size == OS2_INFO) {
        uint8_t info[OS2_INFO - 4];
        TRY(input_need(input, info, sizeof info, reader->fault));
        set(header, WIDTH, little_endian(info, 2), 4);
        set(header, HEIGHT, little_endian(info + 2, 2), 4);
        memcpy(header + PLANES, info + 4, 4);
        return PXW_OK;
    }
    if (size != V1_INFO && size != V2_INFO && size != V3_INFO && size != V4_INFO && size != V5_INFO)
        return UNSUPPORTED(reader, "BMP with a header of %u bytes%s is not supported", size,
                           size == 16 || size == 64 ? " (OS/2 version 2)" : "");
    TRY(input_need(input, header + WIDTH, size - 4, reader->fault));
    if (size == V1_INFO && little_endian(header + COMPRESSION, 4) == BIT_FIELDS)
        return input_need(input, header + MASKS, ALPHA_MASK - MASKS, reader->fault);
    return PXW_OK;
}

static pxw_status check_kind(reader *reader, const uint8_t *header)
{
    static const char *const compressions[] = {[4] = "JPEG", "PNG", "alpha bit field"};
    uint32_t compression = little_endian(header + COMPRESSION, 4);
    uint32_t bits = little_endian(header + BITS, 2);
    if (compression > BIT_FIELDS)
        return UNSUPPORTED(reader, "BMP with %s compression is not supported",
                           compression <= 6 ? compressions[compression] : "an unknown");
    if (bits != 1 && bits != 4 && bits != 8 && bits != 16 && bits != 24 && bits != 32)
        return UNSUPPORTED(reader, "BMP with %u bits a pixel is not supported", bits);
    if ((compression == RUNS_OF_8 && bits != 8) || (compression == RUNS_OF_4 && bits != 4))
        return DAMAGED(reader, "damaged BMP: its run-length coding does not fit %u bits a pixel",
                       bits);
    for (size_t c = 0; c < 4 && compression == BIT_FIELDS; c++)
        if (__builtin_popcount(little_endian(header + MASKS + 4 * c, 4)) > 8)
            return UNSUPPORTED(reader, "BMP with more than 8 bits a channel is not supported");
    return PXW_OK;
}

/* Zeros, "sRGB" and "Win " all mean the usual colours. */
static bool describes_colours(const uint8_t *header)
{
    const uint8_t *space = header + COLOUR_SPACE;
    return memcmp(space, "BGRs", 4) != 0 && memcmp(space, " niW", 4) != 0 &&
           !is_zeros(space, V4_END - COLOUR_SPACE);
}

static pxw_status read_palette(reader *reader, uint8_t *palette, size_t entry_size, int64_t end)
{
    for (size_t i = 0; i < PALETTE_SIZE && reader->input.position + (int64_t)entry_size <= end; i++)
        TRY(input_need(&reader->input, palette + 4 * i, entry_size, reader->fault));
    return PXW_OK;
}

static pxw_status read_header(reader *reader)
{
    stb_state *state = reader->state;
    uint8_t *header = state->header;
    TRY(input_need(&reader->input, header, WIDTH, reader->fault));
    uint32_t pixels = little_endian(header + PIXELS_OFFSET, 4);
    uint32_t info_size = little_endian(header + INFO_SIZE, 4);
    TRY(read_info(reader, header, info_size));
    TRY(check_kind(reader, header));
    if (describes_colours(header))
        reader_pass_over(reader, "a description of its colours");
    int64_t width = (int32_t)little_endian(header + WIDTH, 4);
    int64_t height = (int32_t)little_endian(header + HEIGHT, 4);
    TRY(reader_set_size(reader, width, height < 0 ? -height : height));

    int64_t bits = little_endian(header + BITS, 2);
    if (pixels < reader->input.position + (bits <= 8 ? 3 : 0))
        return DAMAGED(reader, "damaged BMP: its pixels start inside its header or palette");
    memset(header + V4_END, 0, V5_INFO - V4_INFO);
    if (bits <= 8)
        TRY(read_palette(reader, header + V4_END, info_size == OS2_INFO ? 3 : 4, pixels));
    state->header_size = V4_END + (bits <= 8 ? 4 * PALETTE_SIZE : 0);
    set(header, PIXELS_OFFSET, (uint32_t)state->header_size, 4);
    set(header, INFO_SIZE, V4_INFO, 4);
    bool plain = little_endian(header + COMPRESSION, 4) != BIT_FIELDS;
    if (plain)
        set(header, ALPHA_MASK, 0, 4);
    reader->stored.channels = (plain ? bits == 32 : little_endian(header + ALPHA_MASK, 4)) ? 4 : 3;
    reader->stored.type = PXW_U8;
    reader->metadata.resolution = resolution_of((int32_t)little_endian(header + DENSITY, 4),
                                                (int32_t)little_endian(header + DENSITY + 4, 4), 1);
    input_seek(&reader->input, pixels);
    if (has_runs(header)) {
        reader->orientation.flip_y = height > 0;
        return PXW_OK;
    }
    /* Some programs leave out the last row's padding. */
    return stb_check(reader, padded_row_size(width, bits) * (reader->stored.height - 1) +
                                 (width * bits + 7) / 8);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    const uint8_t *header = ((stb_state *)reader->state)->header;
    return has_runs(header) ? bmp_read_runs(reader, sink, header + V4_END, header[BITS])
                            : stb_read_pixels(reader, sink);
}

/* Alpha needs bit fields, and those the longer header. */
static pxw_status write_bmp(writer *writer)
{
    static const uint32_t masks[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    const pxw_image *shape = &writer->source.stored;
    TRY(stb_check_size(writer->fault, shape));
    bool alpha = has_alpha(shape->channels);
    uint32_t size = alpha ? V4_END : MASKS, bits = 8 * (uint32_t)shape->channels;
    uint8_t header[V4_END] = {'B', 'M', [PLANES] = 1, [COMPRESSION] = alpha ? BIT_FIELDS : PLAIN};
    set(header, FILE_SIZE, size + (uint32_t)(padded_row_size(shape->width, bits) * shape->height),
        4);
    set(header, PIXELS_OFFSET, size, 4);
    set(header, INFO_SIZE, size - INFO_SIZE, 4);
    set(header, WIDTH, (uint32_t)shape->width, 4);
    set(header, HEIGHT, (uint32_t)shape->height, 4);
    set(header, BITS, bits, 2);
    resolution density = writer->metadata.resolution;
    if (density.per_metre && fmax(density.x, density.y) <= INT32_MAX)
        memcpy(header + DENSITY, (int32_t[]){(int32_t)rint(density.x), (int32_t)rint(density.y)},
               8);
    memcpy(header + MASKS, masks, sizeof masks);
    writer_put(writer, header, size);
    return stb_write_rows(writer, size);
}

const decoder bmp_decoder = {.state_size = sizeof(stb_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .header_finds_cut = true};
const encoder bmp_encoder = {.types = HOLDS(PXW_U8), .channels = {3, 4, 3, 4}, .write = write_bmp};
