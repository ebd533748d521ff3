/* Reads and writes the portable float map. */
#include "io/formats/netpbm/tokenizer.h"
#include "io/frames.h"
#include "io/writer.h"
#include <string.h>

typedef struct pfm_state {
    bool big_endian;
} pfm_state;

static pxw_status read_header(reader *reader)
{
    tokenizer tokens;
    int kind;
    int64_t width, height;
    char scale[TOKEN_SIZE];
    TRY(tokenizer_begin(&tokens, reader, &kind));
    TRY(tokenizer_number(&tokens, "the width", &width));
    TRY(tokenizer_number(&tokens, "the height", &height));
    TRY(reader_set_size(reader, width, height));
    /* Only the scale's sign counts: stored values are used as they are. */
    TRY(tokenizer_next(&tokens, scale));
    if (scale[strspn(scale, "+-.0123456789eE")] || !strpbrk(scale, "123456789"))
        return DAMAGED(reader, "damaged PFM: its scale '%s' gives no byte order", scale);
    ((pfm_state *)reader->state)->big_endian = scale[0] != '-';
    const char *digits = scale + strspn(scale, "+-");
    if (*digits != '1' || (digits[1] && (digits[1] != '.' || digits[2 + strspn(digits + 2, "0")])))
        reader_pass_over(reader, "a scale other than 1");
    reader->stored.channels = kind == 'F' ? 3 : 1;
    reader->stored.type = PXW_F32;
    reader->orientation.flip_y = true;
    return tokenizer_end(&tokens, (int64_t)rows_row_size(&reader->stored) * height);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    size_t size = rows_row_size(&reader->stored);
    for (int32_t y = 0; y < reader->stored.height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        TRY(input_need(&reader->input, row, size, reader->fault));
        if (((pfm_state *)reader->state)->big_endian)
            rows_swap_bytes(row, row, size / sizeof(float), sizeof(float));
    }
    reader_note_later_frames(reader, 'P');
    return PXW_OK;
}

static pxw_status write_pfm(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    writer_print(writer, "P%c\n%d %d\n-1.0\n", shape->channels == 1 ? 'f' : 'F', shape->width,
                 shape->height);
    return writer_put_rows(writer, &writer->source, BOTTOM_UP);
}

const decoder pfm_decoder = {.state_size = sizeof(pfm_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .framing = &netpbm_framing,
                             .streams = true,
                             .header_finds_cut = true};
const encoder pfm_encoder = {.types = HOLDS(PXW_F32),
                             .channels = {1, 1, 3, 3},
                             .colours = HOLDS_NUMBERS,
                             .write = write_pfm};
