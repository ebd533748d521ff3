#include "io/formats/png/band.h"

#include "base/sizes.h"
#include <stdlib.h>
#include <string.h>

#define PNG_BAND_BYTES ((size_t)384 << 10)
#define ROWS_PER_CHOICE 8
/* Two kinds of band go through zlib instead: one that shrinks by this factor, as drawings do,
 * where its search is quick and gains much; and a small one, where our code tables cost too much.
 */
#define DRAWING_RATIO 6
#define SMALL_BAND 16384
#define SAMPLE_BYTES 12000 /* Enough rows to show whether a band is dithered. */
#define SPARSE_STEP 23     /* Bytes; a prime, so as to meet every channel. */
/* Of a band's filtered size. Unfiltered, our deflate must come below the first for zlib to be
 * tried, and zlib below the second to be worth its time. */
#define HOPELESS_PERCENT 110
#define WORTHWHILE_PERCENT 92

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

static void filter_rows(const band *band)
{
    const png_band *state = band->state;
    size_t size = rows_row_size(&band->source.stored);
    size_t pixel = size / (size_t)band->source.stored.width;
    filter filter = NONE;
    for (size_t y = 0; y < (size_t)band->rows; y++) {
        uint8_t *out = state->filtered + y * (size + 1);
        const uint8_t *row = state->rows + (y + 1) * size;
        if (y % ROWS_PER_CHOICE == 0)
            filter = choose_filter(out, row, size, pixel);
        filter_row(filter, out, row, size, pixel);
    }
}

/* Takes one row in `step`, with no filter. Returns their size. */
static size_t copy_rows(const band *band, size_t step)
{
    const png_band *state = band->state;
    size_t size = rows_row_size(&band->source.stored), rows = (size_t)band->rows, filled = 0;
    for (size_t y = smaller(step, rows) / 2; y < rows; y += step, filled += size + 1)
        filter_row(NONE, state->filtered + filled, state->rows + (y + 1) * size, size, 0);
    return filled;
}

static pxw_status gather_rows(band *band)
{
    png_band *state = band->state;
    const pxw_image *shape = &band->source.stored;
    size_t size = rows_row_size(shape), sample = pxw_type_size(shape->type);
    if (!state->rows) {
        size_t most = (size_t)png_band_rows(shape);
        state->rows = malloc(size * (most + 1) + (size + 1) * most + DEFLATE_OVERREAD);
        if (!state->rows)
            return OUT_OF_MEMORY(&band->fault);
        state->filtered = state->rows + size * (most + 1);
    }
    state->filtered_size = (size + 1) * (size_t)band->rows;
    memset(state->filtered + state->filtered_size, 0, DEFLATE_OVERREAD);
    memset(state->rows, 0, size);
    for (int32_t y = band->top > 0 ? -1 : 0; y < band->rows; y++) {
        const uint8_t *row;
        TRY(row_source_get(&band->source, band->top + y, &row));
        rows_swap_bytes(state->rows + (size_t)(y + 1) * size, row, size / sample, sample);
    }
    return PXW_OK;
}

/* Appends the deflated form of the first `size` filtered bytes to the band's. */
typedef pxw_status deflater(band *band, size_t size);

static pxw_status deflate_quickly(band *band, size_t size)
{
    png_band *state = band->state;
    size_t row_size = rows_row_size(&band->source.stored);
    deflate_input input = {state->filtered, size, row_size + 1,
                           row_size / (size_t)band->source.stored.width, band->last};
    TRY(band_reserve(band, deflate_bound(size)));
    band->size += deflate_pixels(&input, &state->scratch, band->bytes + band->size);
    return PXW_OK;
}

static pxw_status deflate_thoroughly(band *band, size_t size)
{
    png_band *state = band->state;
    z_stream *zlib = &state->zlib;
    if ((zlib->state
             ? deflateReset(zlib)
             : deflateInit2(zlib, 6, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY)) != Z_OK)
        return OUT_OF_MEMORY(&band->fault);
    for (size_t at = 0; at < size; at += PNG_MAX_PIECE) {
        size_t left = size - at;
        zlib->next_in = state->filtered + at;
        zlib->avail_in = (uInt)(left < PNG_MAX_PIECE ? left : PNG_MAX_PIECE);
        /* With this much room, one call takes all and flushes. */
        uInt room = zlib->avail_out = zlib->avail_in + zlib->avail_in / 8 + 1024;
        TRY(band_reserve(band, room));
        zlib->next_out = band->bytes + band->size;
        deflate(zlib, band->last && left <= PNG_MAX_PIECE ? Z_FINISH : Z_SYNC_FLUSH);
        band->size += room - zlib->avail_out;
    }
    return PXW_OK;
}

/* Makes the band's bytes anew. */
static pxw_status compress_with(band *band, deflater *deflater, bool filtered)
{
    png_band *state = band->state;
    if (filtered)
        filter_rows(band);
    else
        copy_rows(band, 1);
    state->checksum = adler32_z(1, state->filtered, state->filtered_size);
    band->size = 0;
    return deflater(band, state->filtered_size);
}

/* How large the band would be with no filter, in percent of its present size, judged from one row
 * in `step`. Its bytes stay as they are. */
static pxw_status try_unfiltered(band *band, deflater *deflater, size_t step, double *percent)
{
    size_t present = band->size, whole = ((png_band *)band->state)->filtered_size,
           sample = copy_rows(band, step);
    TRY(deflater(band, sample));
    *percent =
        100.0 * (double)(band->size - present) / (double)sample * (double)whole / (double)present;
    band->size = present;
    return PXW_OK;
}

/* Of the bytes that differ from the one above: a gradient moves by one level, and a dither jumps.
 */
static double percent_of_single_steps(const band *band)
{
    const uint8_t *above = ((png_band *)band->state)->rows;
    size_t size = rows_row_size(&band->source.stored), single = 0, all = 1;
    for (size_t i = 0; i < size * (size_t)band->rows; i += SPARSE_STEP) {
        single += abs(above[i + size] - above[i]) == 1;
        all += above[i + size] != above[i];
    }
    return 100.0 * (double)single / (double)all;
}

/* Filters make many differences of a dithered picture's few colours. A photograph is far larger
 * without them, so a quick try spares it the slow one. Its sky is not, but is told by being smooth.
 */
static pxw_status compress_again_if_dithered(band *band)
{
    size_t quick_size = band->size, step = ((png_band *)band->state)->filtered_size / SAMPLE_BYTES;
    double percent, smoothness = percent_of_single_steps(band);
    TRY(try_unfiltered(band, deflate_quickly, step, &percent));
    if (percent + smoothness > HOPELESS_PERCENT)
        return PXW_OK;
    TRY(try_unfiltered(band, deflate_thoroughly, step, &percent));
    if (percent > WORTHWHILE_PERCENT)
        return PXW_OK;
    TRY(compress_with(band, deflate_thoroughly, false));
    return band->size <= quick_size ? PXW_OK : compress_with(band, deflate_quickly, true);
}

int32_t png_band_rows(const pxw_image *shape)
{
    size_t rows = PNG_BAND_BYTES / rows_row_size(shape) + 1;
    return rows < (size_t)shape->height ? (int32_t)rows : shape->height;
}

pxw_status png_band_compress(band *band, const void *unused)
{
    (void)unused;
    png_band *state = band->state;
    TRY(gather_rows(band));
    TRY(compress_with(band, deflate_quickly, true));
    if (band->size * DRAWING_RATIO >= state->filtered_size && state->filtered_size >= SMALL_BAND)
        return compress_again_if_dithered(band);
    /* Flat colours and text often do best with no filter. */
    double percent;
    TRY(try_unfiltered(band, deflate_quickly, 1, &percent));
    return compress_with(band, deflate_thoroughly, percent > 100);
}

void png_band_release(void *state)
{
    png_band *band = state;
    deflateEnd(&band->zlib);
    free(band->rows);
}
