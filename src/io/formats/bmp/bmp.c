/* BMP of 1 to 32 bits, with bit fields or runs, under a Windows header or OS/2's first. A fourth
 * byte that is not declared as alpha, and is 0 in every pixel, is read as opaque. */
#include "io/bands.h"
#include "io/formats/bmp/runs.h"
#include "io/formats/scanlines.h"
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

/* Where a channel lies in a pixel of 16 or 32 bits, and what its values stand for. */
typedef struct bit_field {
    uint32_t mask;
    int shift;
    uint8_t levels[256];
} bit_field;

typedef struct bmp_state {
    uint8_t header[INFO_SIZE + V5_INFO]; /* Zeros stand for what a shorter one lacks. */
    uint8_t palette[4 * PALETTE_SIZE];   /* An index past the file's is black. */
    bit_field fields[4];
    int32_t rows_read;
} bmp_state;

static const uint32_t usual_masks[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};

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
    if (little_endian(header + PLANES, 2) != 1)
        return DAMAGED(reader, "damaged BMP: it does not have one plane");
    if ((compression == RUNS_OF_8 && bits != 8) || (compression == RUNS_OF_4 && bits != 4))
        return DAMAGED(reader, "damaged BMP: its run-length coding does not fit %u bits a pixel",
                       bits);
    if (compression == BIT_FIELDS && bits != 16 && bits != 32)
        return DAMAGED(reader, "damaged BMP: bit fields do not fit %u bits a pixel", bits);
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
    bmp_state *state = reader->state;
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
    if (bits <= 8)
        TRY(read_palette(reader, state->palette, info_size == OS2_INFO ? 3 : 4, pixels));
    bool plain = little_endian(header + COMPRESSION, 4) != BIT_FIELDS;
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
    return scanlines_check_input(reader,
                                 padded_row_size(width, bits) * (reader->stored.height - 1) +
                                     (width * bits + 7) / 8);
}

/* Fewer than eight bits are repeated, so that all ones stay white. */
static void set_field(bit_field *field, uint32_t mask)
{
    int count = __builtin_popcount(mask);
    field->mask = mask;
    field->shift = 32 - __builtin_clz(mask) - count;
    for (unsigned value = 0; value < 1U << count; value++)
        for (int at = 8 - count; at > -count; at -= count)
            field->levels[value] |= (uint8_t)(at >= 0 ? value << at : value >> -at);
}

static pxw_status set_fields(reader *reader, bmp_state *state, bool plain)
{
    static const uint32_t masks_of_16[4] = {0x7C00, 0x3E0, 0x1F};
    const uint32_t *implied = state->header[BITS] == 16 ? masks_of_16 : usual_masks;
    for (size_t c = 0; c < (size_t)reader->stored.channels; c++) {
        uint32_t mask = plain ? implied[c] : little_endian(state->header + MASKS + 4 * c, 4);
        if (!mask)
            return DAMAGED(reader, "damaged BMP: a colour has no bits");
        set_field(&state->fields[c], mask);
    }
    return PXW_OK;
}

static void unpack_fields(const bmp_state *state, const uint8_t *stored, uint8_t *row, size_t width,
                          size_t channels)
{
    bool is_short = state->header[BITS] == 16;
    for (size_t x = 0; x < width; x++) {
        uint32_t pixel = is_short ? ((const uint16_t *)stored)[x] : ((const uint32_t *)stored)[x];
        for (const bit_field *field = state->fields; field < state->fields + channels; field++)
            *row++ = field->levels[(pixel & field->mask) >> field->shift];
    }
}

/* Of pixels that are blue, green and red, or indices of those. */
static void unpack_colours(const bmp_state *state, const uint8_t *stored, uint8_t *row,
                           size_t width)
{
    size_t bits = state->header[BITS];
    for (size_t x = 0; x < width; x++, row += 3) {
        const uint8_t *colour = stored + x * bits / 8;
        if (bits <= 8)
            colour =
                state->palette + 4 * (size_t)((uint8_t)(*colour << x * bits % 8) >> (8 - bits));
        for (size_t c = 0; c < 3; c++)
            row[c] = colour[2 - c];
    }
}

static bool has_fields(const uint8_t *header)
{
    return header[BITS] == 16 || header[BITS] == 32;
}

static pxw_status read_row(reader *reader, uint8_t *scratch, uint8_t *row)
{
    bmp_state *state = reader->state;
    size_t width = (size_t)reader->stored.width, bits = state->header[BITS];
    size_t padded = (size_t)padded_row_size((int64_t)width, (int64_t)bits);
    bool last = ++state->rows_read == reader->stored.height;
    if (input_read(&reader->input, scratch, padded) < (last ? (width * bits + 7) / 8 : padded))
        return input_ended(&reader->input, reader->fault);
    if (has_fields(state->header))
        unpack_fields(state, scratch, row, width, (size_t)reader->stored.channels);
    else
        unpack_colours(state, scratch, row, width);
    return PXW_OK;
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    bmp_state *state = reader->state;
    const uint8_t *header = state->header;
    if (has_runs(header))
        return bmp_read_runs(reader, sink, state->palette, header[BITS]);
    bool plain = header[COMPRESSION] == PLAIN;
    if (has_fields(header))
        TRY(set_fields(reader, state, plain));
    return scanlines_read(reader, sink,
                          &(scanlines){read_row,
                                       .bottom_up = (int32_t)little_endian(header + HEIGHT, 4) > 0,
                                       .alpha_is_undeclared = plain});
}

/* Alpha needs bit fields, and those the longer header. */
static pxw_status pack_band(band *band, const void *unused)
{
    (void)unused;
    row_source *source = &band->source;
    const pxw_image *shape = &source->stored;
    size_t stride = (size_t)padded_row_size(shape->width, 8 * (uint32_t)shape->channels);
    size_t used = rows_row_size(shape);
    TRY(band_reserve(band, stride * (size_t)band->rows));
    size_t channels = (size_t)shape->channels;
    for (int32_t y = band->top; y < band->top + band->rows; y++, band->size += stride) {
        const uint8_t *row;
        TRY(row_source_get(source, y, &row));
        uint8_t *to = memcpy(band->bytes + band->size, row, used);
        for (size_t at = 0; at < used; at += channels) {
            to[at] = row[at + 2];
            to[at + 2] = row[at];
        }
        memset(to + used, 0, stride - used);
    }
    return PXW_OK;
}

static void write_band(const band *band, void *writer)
{
    writer_put(writer, band->bytes, band->size);
}

static pxw_status write_bmp(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    TRY(scanlines_check_size(writer->fault, shape));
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
    memcpy(header + MASKS, usual_masks, sizeof usual_masks);
    writer_put(writer, header, size);
    /* The rows go bottom up, and in bands so that threads share any conversion of their colours. */
    writer->source.image = view_as_stored(&writer->source.image, (orientation){.flip_y = true});
    return bands_write(writer, &(band_coder){.rows = rows_per_band(shape),
                                             .shared = writer,
                                             .compress = pack_band,
                                             .write = write_band});
}

const decoder bmp_decoder = {.state_size = sizeof(bmp_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .header_finds_cut = true};
const encoder bmp_encoder = {.types = HOLDS(PXW_U8), .channels = {3, 4, 3, 4}, .write = write_bmp};
