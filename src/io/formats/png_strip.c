#include "io/formats/png_strip.h"

#include "io/rows.h"
#include <stdlib.h>
#include <string.h>

#define STRIP_BYTES ((size_t)384 << 10)
#define ROWS_PER_CHOICE 8
/* A strip that shrinks by this factor is a drawing: there zlib's search is quick, and pays. So it
 * does on one too small for the tables of our own blocks. */
#define DRAWING_RATIO 6
#define SMALL_STRIP 16384

typedef enum filter {
    NONE,
    SUB,
    UP,
    AVERAGE,
    PAETH
} filter;

/* In 16 bits, so that the compiler makes vectors of it. */
static inline uint8_t paeth(int16_t left, int16_t up, int16_t corner)
{
    int16_t across = (int16_t)(up - corner), down = (int16_t)(left - corner);
    int16_t both = (int16_t)(across + down);
    int16_t from_left = (int16_t)(across < 0 ? -across : across);
    int16_t from_up = (int16_t)(down < 0 ? -down : down);
    int16_t from_corner = (int16_t)(both < 0 ? -both : both);
    int16_t other = from_up <= from_corner ? up : corner;
    int16_t from_other = from_up <= from_corner ? from_up : from_corner;
    return (uint8_t)(from_left <= from_other ? left : other);
}

static inline uint8_t predict(filter filter, uint8_t left, uint8_t up, uint8_t corner)
{
    return filter == SUB       ? left
           : filter == UP      ? up
           : filter == AVERAGE ? (uint8_t)((left + up) / 2)
                               : paeth(left, up, corner);
}

static inline __attribute__((always_inline)) void
subtract(filter filter, uint8_t *restrict out, const uint8_t *row, size_t size, size_t pixel)
{
    const uint8_t *above = row - size;
    for (size_t i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - predict(filter, 0, above[i], 0));
    for (size_t i = pixel; i < size; i++)
        out[i] = (uint8_t)(row[i] - predict(filter, row[i - pixel], above[i], above[i - pixel]));
}

static void filter_row(filter filter, uint8_t *out, const uint8_t *row, size_t size, size_t pixel)
{
    *out++ = (uint8_t)filter;
    if (filter == NONE)
        memcpy(out, row, size);
    else if (filter == SUB)
        subtract(SUB, out, row, size, pixel);
    else if (filter == UP)
        subtract(UP, out, row, size, pixel);
    else if (filter == AVERAGE)
        subtract(AVERAGE, out, row, size, pixel);
    else
        subtract(PAETH, out, row, size, pixel);
}

/* The one that leaves the smallest differences. The two that mix neighbours must win clearly,
 * since they break up the repeats that deflate lives on. */
static filter choose_filter(uint8_t *out, const uint8_t *row, size_t size, size_t pixel)
{
    filter best = SUB;
    uint64_t least = UINT64_MAX;
    for (filter filter = SUB; filter <= PAETH; filter++) {
        filter_row(filter, out, row, size, pixel);
        uint64_t sum = 0;
        for (size_t i = 1; i <= size; i++)
            sum += out[i] < 128 ? out[i] : (uint8_t)-out[i];
        sum += filter >= AVERAGE ? sum / 8 : 0;
        best = sum < least ? filter : best;
        least = sum < least ? sum : least;
    }
    return best;
}

static void filter_rows(const strip *strip, bool plain)
{
    const png_strip *state = strip->state;
    size_t size = rows_row_size(&strip->feed.stored);
    size_t pixel = size / (size_t)strip->feed.stored.width;
    filter filter = NONE;
    for (size_t y = 0; y < (size_t)strip->rows; y++) {
        uint8_t *out = state->filtered + y * (size + 1);
        const uint8_t *row = state->rows + (y + 1) * size;
        if (!plain && y % ROWS_PER_CHOICE == 0)
            filter = choose_filter(out, row, size, pixel);
        filter_row(filter, out, row, size, pixel);
    }
}

static pxw_status gather_rows(strip *strip)
{
    png_strip *state = strip->state;
    const pxw_image *shape = &strip->feed.stored;
    size_t size = rows_row_size(shape), sample = pxw_type_size(shape->type);
    if (!state->rows) {
        size_t most = (size_t)png_strip_rows(shape);
        state->rows = malloc(size * (most + 1) + (size + 1) * most + DEFLATE_OVERREAD);
        if (!state->rows)
            return OUT_OF_MEMORY(&strip->report);
        state->filtered = state->rows + size * (most + 1);
    }
    state->filtered_size = (size + 1) * (size_t)strip->rows;
    memset(state->filtered + state->filtered_size, 0, DEFLATE_OVERREAD);
    memset(state->rows, 0, size);
    for (int32_t y = strip->top > 0 ? -1 : 0; y < strip->rows; y++) {
        const uint8_t *row;
        TRY(feed_row(&strip->feed, strip->top + y, &row));
        rows_swap_bytes(state->rows + (size_t)(y + 1) * size, row, size / sample, sample);
    }
    return PXW_OK;
}

static pxw_status deflate_quickly(strip *strip, bool plain)
{
    png_strip *state = strip->state;
    size_t size = rows_row_size(&strip->feed.stored);
    deflate_input input = {state->filtered, state->filtered_size, size + 1,
                           size / (size_t)strip->feed.stored.width, strip->last};
    filter_rows(strip, plain);
    strip->size = 0;
    TRY(strip_reserve(strip, deflate_bound(input.size)));
    strip->size = deflate_pixels(&input, &state->scratch, strip->bytes);
    return PXW_OK;
}

static pxw_status deflate_thoroughly(strip *strip)
{
    png_strip *state = strip->state;
    z_stream *zlib = &state->zlib;
    if ((zlib->state
             ? deflateReset(zlib)
             : deflateInit2(zlib, 6, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY)) != Z_OK)
        return OUT_OF_MEMORY(&strip->report);
    strip->size = 0;
    for (size_t at = 0; at < state->filtered_size; at += PNG_MAX_PIECE) {
        size_t left = state->filtered_size - at;
        zlib->next_in = state->filtered + at;
        zlib->avail_in = (uInt)(left < PNG_MAX_PIECE ? left : PNG_MAX_PIECE);
        /* With this much room, one call takes all and flushes. */
        uInt room = zlib->avail_out = zlib->avail_in + zlib->avail_in / 8 + 1024;
        TRY(strip_reserve(strip, room));
        zlib->next_out = strip->bytes + strip->size;
        deflate(zlib, strip->last && left <= PNG_MAX_PIECE ? Z_FINISH : Z_SYNC_FLUSH);
        strip->size += room - zlib->avail_out;
    }
    return PXW_OK;
}

int32_t png_strip_rows(const pxw_image *shape)
{
    size_t rows = STRIP_BYTES / rows_row_size(shape) + 1;
    return rows < (size_t)shape->height ? (int32_t)rows : shape->height;
}

pxw_status png_strip_compress(strip *strip, const void *unused)
{
    (void)unused;
    png_strip *state = strip->state;
    TRY(gather_rows(strip));
    TRY(deflate_quickly(strip, false));
    size_t size = strip->size;
    if (size * DRAWING_RATIO < state->filtered_size || state->filtered_size < SMALL_STRIP) {
        /* Flat colours and text often do best with no filter. */
        TRY(deflate_quickly(strip, true));
        if (strip->size > size)
            filter_rows(strip, false);
        TRY(deflate_thoroughly(strip));
    }
    state->checksum = adler32_z(1, state->filtered, state->filtered_size);
    return PXW_OK;
}

void png_strip_release(void *state)
{
    png_strip *strip = state;
    deflateEnd(&strip->zlib);
    free(strip->rows);
}
