/* The pixels are pairs of bytes: a count and the index to repeat, or 0 and an escape. A byte holds
 * two indices of 4 bits, which a run repeats in turn. */
#include "io/formats/bmp/runs.h"

/* Any larger escape counts the plain indices that follow, padded to a pair of bytes. */
enum escape {
    END_OF_ROW,
    END_OF_PICTURE,
    JUMP
};

typedef struct cursor {
    row_sink *sink;
    const uint8_t *palette;
    int bits;
    int64_t x, y;
    uint8_t *row;  /* NULL past the last. */
    int64_t drawn; /* Pixels so far. */
} cursor;

static void set_pixel(const cursor *at, int64_t x, size_t index)
{
    for (size_t c = 0; c < 3; c++)
        at->row[3 * (size_t)x + c] = at->palette[4 * index + 2 - c];
}

/* Pixels that are never drawn have the palette's first colour. */
static pxw_status move_down(cursor *at, int64_t rows)
{
    const pxw_image *shape = &at->sink->stored;
    for (; rows > 0 && at->y < shape->height; rows--) {
        at->row = NULL;
        if (++at->y < shape->height)
            TRY(row_sink_get(at->sink, (int32_t)at->y, &at->row));
        for (int64_t x = 0; at->row && x < shape->width; x++)
            set_pixel(at, x, 0);
    }
    return PXW_OK;
}

/* Some programs code a row's padding too, so what lies outside the picture is passed over. */
static void draw(cursor *at, const uint8_t *indices, int count, bool repeat)
{
    for (int i = 0; i < count; i++, at->x++) {
        uint8_t byte = indices[repeat ? 0 : i * at->bits / 8];
        if (at->row && at->x < at->sink->stored.width) {
            set_pixel(at, at->x, at->bits == 8 ? byte : (byte >> (i % 2 ? 0 : 4) & 0xF));
            at->drawn++;
        }
    }
}

static pxw_status follow_escape(reader *reader, cursor *at, int escape)
{
    uint8_t bytes[UINT8_MAX + 1];
    if (escape == END_OF_ROW) {
        at->x = 0;
        return move_down(at, 1);
    }
    size_t size = escape == JUMP ? 2 : (size_t)(escape * at->bits + 15) / 16 * 2;
    TRY(input_need(&reader->input, bytes, size, reader->fault));
    if (escape == JUMP) {
        at->x += bytes[0];
        return move_down(at, bytes[1]);
    }
    draw(at, bytes, escape, false);
    return PXW_OK;
}

pxw_status bmp_read_runs(reader *reader, row_sink *sink, const uint8_t *palette, int bits)
{
    const pxw_image *shape = &sink->stored;
    cursor at = {.sink = sink, .palette = palette, .bits = bits, .y = -1};
    TRY(move_down(&at, 1));
    uint8_t pair[2];
    while (input_read(&reader->input, pair, sizeof pair) == sizeof pair) {
        if (pair[0] == 0 && pair[1] == END_OF_PICTURE)
            return move_down(&at, shape->height);
        if (!at.row) {
            input_seek(&reader->input, reader->input.position - 2);
            break;
        }
        if (pair[0] > 0)
            draw(&at, pair + 1, pair[0], true);
        else
            TRY(follow_escape(reader, &at, pair[1]));
    }
    /* Zeros that pad a cut file would pass for empty rows. */
    if (at.drawn < (int64_t)shape->width * shape->height || reader->input.error)
        return input_ended(&reader->input, reader->fault);
    reader_warn_of_end_marker(reader);
    return PXW_OK;
}
