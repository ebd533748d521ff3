/* Reads and writes the portable float map. */
#include "io/codec.h"
#include "io/formats/words.h"
#include "io/rows.h"
#include <string.h>

typedef struct pfm_state {
    bool big_endian;
} pfm_state;

static pxw_status read_header(reader *reader)
{
    words words;
    int kind;
    int64_t width, height;
    char scale[WORD_SIZE];
    TRY(words_begin(&words, reader, &kind));
    TRY(words_number(&words, "the width", &width));
    TRY(words_number(&words, "the height", &height));
    TRY(reader_set_size(reader, width, height));
    /* Only the scale's sign counts: stored values are used as they are. */
    TRY(words_next(&words, scale));
    if (scale[strspn(scale, "+-.0123456789eE")] || !strpbrk(scale, "123456789"))
        return DAMAGED(reader, "damaged PFM: its scale '%s' gives no byte order", scale);
    ((pfm_state *)reader->state)->big_endian = scale[0] != '-';
    reader->stored.channels = kind == 'F' ? 3 : 1;
    reader->stored.type = PXW_F32;
    reader->turn.flip_y = true;
    return words_end(&words, (int64_t)rows_row_size(&reader->stored) * height);
}

static pxw_status read_pixels(reader *reader, canvas *canvas)
{
    size_t size = rows_row_size(&reader->stored);
    for (int32_t y = 0; y < reader->stored.height; y++) {
        uint8_t *row;
        TRY(canvas_row(canvas, y, &row));
        TRY(source_need(&reader->source, row, size, reader->report));
        if (((pfm_state *)reader->state)->big_endian)
            rows_swap_bytes(row, row, size / sizeof(float), sizeof(float));
    }
    return PXW_OK;
}

static pxw_status write_pfm(writer *writer)
{
    const pxw_image *shape = &writer->feed.stored;
    writer_print(writer, "P%c\n%d %d\n-1.0\n", shape->channels == 1 ? 'f' : 'F', shape->width,
                 shape->height);
    return writer_put_rows(writer, &writer->feed, BOTTOM_UP);
}

const decoder pfm_decoder = {sizeof(pfm_state), read_header, read_pixels, NULL};
const encoder pfm_encoder = {HOLDS(PXW_F32), {1, 1, 3, 3}, 0, write_pfm};
