/* TGA. */
#include "io/formats/stb/stb.h"
#include <string.h>

/* Offsets in the header. */
enum field {
    ID_SIZE = 0,
    HAS_PALETTE = 1,
    KIND = 2,
    FIRST_INDEX = 3,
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
    INTERLEAVED_ROWS = 0xC0
};

#define TGA_HEADER_SIZE 18
#define EXTENSION_SIZE 495
#define FOOTER_SIZE 26
#define LONGEST_RUN 128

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
    stb_state *state = reader->state;
    uint8_t *header = state->header;
    state->header_size = TGA_HEADER_SIZE;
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
    state->alpha_is_undeclared = !(header[DESCRIPTOR] & ALPHA_BITS);
    if (header[DESCRIPTOR] & ALPHA_BITS && header[BITS] == 16 && kind == COLOUR) {
        reader->unread = "a one-bit alpha";
        warnings_add(reader->warnings, "the one-bit alpha of a 16-bit TGA is not read");
    }
    uint8_t id[UINT8_MAX];
    size_t id_size = input_peek(&reader->input, id, header[ID_SIZE]);
    TRY(metadata_add_comment(&reader->metadata, id, id_size, reader->fault));
    if (!is_zeros(id + reader->metadata.comment.size, id_size - reader->metadata.comment.size))
        reader_pass_over(reader, "an identification that is not text");

    int64_t pixels = (int64_t)reader->stored.width * reader->stored.height;
    int64_t pixel_size = (header[BITS] + 7) / 8;
    return stb_check(reader, header[KIND] & RUN_LENGTH ? pixels / LONGEST_RUN * (1 + pixel_size)
                                                       : pixels * pixel_size);
}

/* A footer, with or without the extension area, is part of an ordinary file. */
static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    TRY(stb_read_pixels(reader, sink));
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

static pxw_status write_tga(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    TRY(stb_check_size(writer->fault, shape));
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
    return stb_write_rows(writer, sizeof header);
}

const decoder tga_decoder = {.state_size = sizeof(stb_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .is_plausible = is_plausible};
const encoder tga_encoder = {.types = HOLDS(PXW_U8),
                             .channels = {1, 2, 3, 4},
                             .max_side = UINT16_MAX,
                             .holds_comment = true,
                             .write = write_tga};
