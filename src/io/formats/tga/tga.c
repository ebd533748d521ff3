/* TGA, plain or run-length coded, from any corner. It has no signature, so a file is tried as one
 * only if nothing else fits. The one-bit alpha of 16-bit pixels is left out, with a warning. */
#include "base/sizes.h"
#include "io/formats/scanlines.h"
#include "io/formats/stb/stb.h"
#include <stdlib.h>
#include <string.h>

/* Offsets in the header. */
enum field {
    ID_SIZE = 0,
    HAS_PALETTE = 1,
    KIND = 2,
    FIRST_INDEX = 3,
    PALETTE_LENGTH = 5,
    PALETTE_BITS = 7,
    WIDTH = 12,
    HEIGHT = 14,
    BITS = 16,
    DESCRIPTOR = 17
};

enum kind {
    INDEXED = 1,
    COLOUR = 2,
    GRAY = 3,
    RUN_LENGTH = 8 /* Added to one of those. */
};

enum descriptor {
    ALPHA_BITS = 0x0F,
    RIGHT_TO_LEFT = 0x10,
    TOP_DOWN = 0x20,
    INTERLEAVED_ROWS = 0xC0
};

#define TGA_HEADER_SIZE 18
#define EXTENSION_SIZE 495
#define FOOTER_SIZE 26
#define LONGEST_RUN 128

typedef struct tga_state {
    uint8_t header[TGA_HEADER_SIZE];
    uint8_t *palette; /* As stored. */
    /* A packet may go on in the next row. */
    size_t left;
    bool repeats;
    uint8_t repeated[4];
} tga_state;

static size_t size_of(int bits)
{
    return (size_t)(bits + 7) / 8;
}

/* 0 for a depth that TGA does not have. */
static int channels_of(int bits, int kind)
{
    if (bits == 16 && kind == GRAY)
        return 2;
    return bits == 8 ? 1 : bits == 15 || bits == 16 || bits == 24 ? 3 : bits == 32 ? 4 : 0;
}

/* TGA has no signature, but few other files start with a valid header. */
static bool is_plausible(const uint8_t *header)
{
    int kind = header[KIND] & ~RUN_LENGTH;
    if (kind == INDEXED && (!header[HAS_PALETTE] || !channels_of(header[PALETTE_BITS], kind) ||
                            (header[BITS] != 8 && header[BITS] != 16)))
        return false;
    return header[HAS_PALETTE] <= 1 && kind >= INDEXED && kind <= GRAY &&
           channels_of(header[BITS], kind) && little_endian(header + WIDTH, 2) &&
           little_endian(header + HEIGHT, 2);
}

static pxw_status read_header(reader *reader)
{
    tga_state *state = reader->state;
    uint8_t *header = state->header;
    TRY(input_need(&reader->input, header, TGA_HEADER_SIZE, reader->fault));
    int kind = header[KIND] & ~RUN_LENGTH;
    if (header[HAS_PALETTE] && kind != INDEXED)
        return UNSUPPORTED(reader, "true-colour TGA with a palette is not supported");
    if (kind == INDEXED && little_endian(header + FIRST_INDEX, 2))
        return UNSUPPORTED(reader, "TGA whose palette does not start at 0 is not supported");
    if (header[DESCRIPTOR] & INTERLEAVED_ROWS)
        return UNSUPPORTED(reader, "TGA with interleaved rows is not supported");
    TRY(reader_set_size(reader, little_endian(header + WIDTH, 2),
                        little_endian(header + HEIGHT, 2)));
    reader->stored.channels = channels_of(header[kind == INDEXED ? PALETTE_BITS : BITS], kind);
    reader->stored.type = PXW_U8;
    reader->orientation.flip_x = header[DESCRIPTOR] & RIGHT_TO_LEFT;
    if (header[DESCRIPTOR] & ALPHA_BITS && header[BITS] == 16 && kind == COLOUR) {
        reader->unread = "a one-bit alpha";
        warnings_add(reader->warnings, "the one-bit alpha of a 16-bit TGA is not read");
    }
    uint8_t id[UINT8_MAX];
    size_t id_size = input_read(&reader->input, id, header[ID_SIZE]);
    TRY(metadata_add_comment(&reader->metadata, id, id_size, reader->fault));
    if (!is_zeros(id + reader->metadata.comment.size, id_size - reader->metadata.comment.size))
        reader_pass_over(reader, "an identification that is not text");

    int64_t pixels = (int64_t)reader->stored.width * reader->stored.height;
    int64_t pixel_size = (int64_t)size_of(header[BITS]);
    return scanlines_check_input(reader, header[KIND] & RUN_LENGTH
                                             ? pixels / LONGEST_RUN * (1 + pixel_size)
                                             : pixels * pixel_size);
}

static pxw_status read_palette(reader *reader, tga_state *state)
{
    size_t size =
        little_endian(state->header + PALETTE_LENGTH, 2) * size_of(state->header[PALETTE_BITS]);
    if (size == 0)
        return DAMAGED(reader, "damaged TGA: its palette is empty");
    state->palette = malloc(size);
    return state->palette ? input_need(&reader->input, state->palette, size, reader->fault)
                          : OUT_OF_MEMORY(reader->fault);
}

static pxw_status read_packets(reader *reader, tga_state *state, uint8_t *pixels, size_t size)
{
    input *input = &reader->input;
    for (size_t x = 0, width = (size_t)reader->stored.width, count; x < width; x += count) {
        if (state->left == 0) {
            uint8_t head;
            TRY(input_need(input, &head, 1, reader->fault));
            state->left = head % LONGEST_RUN + 1U;
            state->repeats = head >= LONGEST_RUN;
            if (state->repeats)
                TRY(input_need(input, state->repeated, size, reader->fault));
        }
        count = smaller(state->left, width - x);
        state->left -= count;
        if (!state->repeats)
            TRY(input_need(input, pixels + x * size, count * size, reader->fault));
        for (size_t i = x; state->repeats && i < x + count; i++)
            memcpy(pixels + i * size, state->repeated, size);
    }
    return PXW_OK;
}

/* Colours are stored blue first, in five bits each if they have two bytes. */
static void unpack(const uint8_t *stored, size_t size, uint8_t *pixel, size_t channels)
{
    for (size_t c = 0; c < channels; c++)
        if (size == 2 && channels == 3)
            pixel[c] = (uint8_t)((little_endian(stored, 2) >> (10 - 5 * c) & 31) * 255 / 31);
        else
            pixel[c] = stored[channels >= 3 && c < 3 ? 2 - c : c];
}

static pxw_status read_row(reader *reader, uint8_t *scratch, uint8_t *row)
{
    tga_state *state = reader->state;
    const uint8_t *header = state->header, *palette = state->palette;
    size_t width = (size_t)reader->stored.width, channels = (size_t)reader->stored.channels;
    size_t size = size_of(header[BITS]), entry_size = size_of(header[PALETTE_BITS]);
    size_t entries = little_endian(header + PALETTE_LENGTH, 2);
    TRY(header[KIND] & RUN_LENGTH
            ? read_packets(reader, state, scratch, size)
            : input_need(&reader->input, scratch, width * size, reader->fault));
    for (size_t x = 0; x < width; x++, scratch += size, row += channels) {
        if (palette) {
            size_t index = little_endian(scratch, (int)size);
            unpack(palette + (index < entries ? index : 0) * entry_size, entry_size, row, channels);
        } else {
            unpack(scratch, size, row, channels);
        }
    }
    return PXW_OK;
}

/* A footer, with or without the extension area, is part of an ordinary file. */
static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    tga_state *state = reader->state;
    uint8_t descriptor = state->header[DESCRIPTOR];
    if (state->header[HAS_PALETTE])
        TRY(read_palette(reader, state));
    TRY(scanlines_read(reader, sink,
                       &(scanlines){read_row, .bottom_up = !(descriptor & TOP_DOWN),
                                    .alpha_is_undeclared = !(descriptor & ALPHA_BITS)}));
    uint8_t rest[EXTENSION_SIZE + FOOTER_SIZE];
    size_t size = input_peek(&reader->input, rest, sizeof rest);
    for (size_t end = FOOTER_SIZE; end <= size; end += EXTENSION_SIZE)
        if (memcmp(rest + end - sizeof signature, signature, sizeof signature) == 0) {
            /* Between its size and the kind of alpha, it names the author, the date and such. */
            if (end > FOOTER_SIZE && !is_zeros(rest + 2, EXTENSION_SIZE - 3))
                reader->metadata.left_out = "TGA's extension area";
            input_seek(&reader->input, reader->input.position + (int64_t)end);
            break;
        }
    return PXW_OK;
}

static void close_tga(reader *reader)
{
    free(((tga_state *)reader->state)->palette);
}

static pxw_status write_tga(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    TRY(scanlines_check_size(writer->fault, shape));
    uint8_t header[TGA_HEADER_SIZE] = {[KIND] = (shape->channels < 3 ? GRAY : COLOUR) + RUN_LENGTH,
                                       [BITS] = (uint8_t)(8 * shape->channels),
                                       [DESCRIPTOR] = has_alpha(shape->channels) ? 8 : 0};
    memcpy(header + WIDTH, &shape->width, 2);
    memcpy(header + HEIGHT, &shape->height, 2);
    blob comment = writer->metadata.comment;
    if (comment.size > UINT8_MAX)
        writer_drop(writer, "a comment of over 255 bytes");
    else
        header[ID_SIZE] = (uint8_t)comment.size;
    writer_put(writer, header, sizeof header);
    if (header[ID_SIZE])
        writer_put(writer, comment.bytes, comment.size);
    return stb_write_tga_rows(writer, sizeof header);
}

const decoder tga_decoder = {.state_size = sizeof(tga_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .close = close_tga,
                             .is_plausible = is_plausible};
const encoder tga_encoder = {.types = HOLDS(PXW_U8),
                             .channels = {1, 2, 3, 4},
                             .max_side = UINT16_MAX,
                             .holds_comment = true,
                             .write = write_tga};
