/* Kernels that resize. Rows are turned so that each lies in a lane of the vectors. Then a pass
 * along x is the same as one along y: whole vectors, times a weight that all lanes share.
 *
 * A weight of bytes has 22 bits, and the processor multiplies pairs of 16. So a lane holds two
 * neighbouring samples, and is multiplied once by the top bits of their weights and once by the
 * rest. */
#include "cpu/kernels/vector.h"
#include "pixel/filter.h"

typedef uint32_t words __attribute__((vector_size(4 * LANES), may_alias));
typedef float reals __attribute__((vector_size(4 * LANES), may_alias));

#define EVEN_BYTES 0x00FF00FF

#if defined(TARGET_AVX512)
#define MULTIPLY_PAIRS(a, b) (vector) _mm512_madd_epi16((__m512i)(a), (__m512i)(b))
#elif defined(TARGET_AVX2)
#define MULTIPLY_PAIRS(a, b) (vector) _mm256_madd_epi16((__m256i)(a), (__m256i)(b))
#elif defined(__x86_64__)
#define MULTIPLY_PAIRS(a, b) (vector) _mm_madd_epi16((__m128i)(a), (__m128i)(b))
#else
#define MULTIPLY_PAIRS(a, b)                                                                       \
    (((a)&0xFFFF) * ((vector)((words)(b) << 16) >> 16) + ((a) >> 16) * ((b) >> 16))
#endif

/* Sums of the two parts of the weights. */
typedef struct byte_sums {
    vector top, low;
} byte_sums;

TEMPLATE void add_pair(byte_sums *sums, vector pair, const int32_t *weights)
{
    sums->top += MULTIPLY_PAIRS(pair, (vector){0} + weights[0]);
    sums->low += MULTIPLY_PAIRS(pair, (vector){0} + weights[1]);
}

TEMPLATE byte_sums no_sums(void)
{
    return (byte_sums){{0}, (vector){0} + WEIGHT_ROUNDING};
}

/* The bytes that four sums round to, as one word in each lane. */
TEMPLATE vector round_four(const byte_sums sums[4])
{
    words four = {0};
    UNROLLED
    for (int i = 0; i < 4; i++) {
        vector value = (vector)(((words)sums[i].top << 8) + (words)sums[i].low) >> WEIGHT_BITS;
        value = (vector)LANE_MAX(value, (vector){0});
        four |= (words)LANE_MIN(value, (vector){0} + 255) << 8 * i;
    }
    return (vector)four;
}

TEMPLATE void load_turned(vector square[LANES], const char *rows, size_t pitch)
{
    UNROLLED
    for (size_t row = 0; row < LANES; row++)
        square[row] = *(const vector *)(rows + row * pitch);
    transpose_square(square);
}

static void turn_bytes(vector *pairs, const char *rows, size_t pitch, size_t width)
{
    for (size_t x = 0; x < width; x += sizeof(vector)) {
        vector square[LANES];
        load_turned(square, rows + x, pitch);
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            words first = (words)square[i] & 0xFFFF, second = (words)square[i] >> 16;
            *pairs++ = (vector)((first | first << 8) & EVEN_BYTES);
            *pairs++ = (vector)((second | second << 8) & EVEN_BYTES);
        }
    }
}

/* Two rows of bytes become four vectors of pairs, one for each byte of a word. */
TEMPLATE void store_row_pairs(vector *to, words upper, words lower)
{
    words first = (upper & 0xFFFF) | lower << 16, second = upper >> 16 | (lower & 0xFFFF0000);
    to[0] = (vector)(first & EVEN_BYTES);
    to[1] = (vector)(first >> 8 & EVEN_BYTES);
    to[2] = (vector)(second & EVEN_BYTES);
    to[3] = (vector)(second >> 8 & EVEN_BYTES);
}

TEMPLATE void filter_turned_bytes(void *const to[], const vector *pairs, const tap_table *table,
                                  size_t taps)
{
    const int32_t *weights = table->weights;
    for (size_t x = 0; x < table->results; x += sizeof(vector)) {
        vector square[LANES];
        for (size_t i = 0; i < LANES; i++) {
            const uint32_t *first = table->first + x + 4 * i;
            byte_sums sums[4] = {no_sums(), no_sums(), no_sums(), no_sums()};
            for (size_t tap = 0; tap < taps && x + 4 * i < table->results; tap++) {
                UNROLLED
                for (size_t r = 0; r < 4; r++)
                    add_pair(&sums[r], pairs[first[r] + tap],
                             weights + 2 * ((x + 4 * i + r) * taps + tap));
            }
            square[i] = round_four(sums);
        }
        transpose_square(square);
        UNROLLED
        for (int row = 0; row < LANES; row += 2)
            store_row_pairs((vector *)to[row / 2] + x / LANES, (words)square[row],
                            (words)square[row + 1]);
    }
}

static void filter_turned_floats(void *const to[], const reals *turned, const tap_table *table)
{
    const float *weights = table->weights;
    for (size_t x = 0; x < table->results; x += LANES) {
        vector square[LANES];
        for (size_t i = 0; i < LANES; i++) {
            reals sum = {0};
            const reals *samples = turned + table->first[x + i];
            const float *own = weights + (x + i) * table->taps;
            /* This is add_tap() for a vector. */
            for (size_t tap = 0; tap < table->taps; tap++)
                sum += (reals)((vector)(own[tap] * samples[tap]) & -(own[tap] != 0));
            square[i] = (vector)sum;
        }
        transpose_square(square);
        UNROLLED
        for (int row = 0; row < LANES; row++)
            ((vector *)to[row])[x / LANES] = square[row];
    }
}

static void filter_across(void *const to[], const char *rows, size_t pitch, size_t width,
                          const tap_table *table, void *turned, bool bytes)
{
    for (size_t row = 0; row < FILTERED_ROWS; row += LANES, rows += LANES * pitch) {
        if (!bytes) {
            for (size_t x = 0; x < width; x += LANES)
                load_turned((vector *)turned + x, rows + x * sizeof(float), pitch);
            filter_turned_floats(to + row, turned, table);
            continue;
        }
        turn_bytes(turned, rows, pitch, width);
        /* Short loops over taps cost more than their work, unless they are unrolled. */
        table->taps == 2   ? filter_turned_bytes(to + row / 2, turned, table, 2)
        : table->taps == 3 ? filter_turned_bytes(to + row / 2, turned, table, 3)
                           : filter_turned_bytes(to + row / 2, turned, table, table->taps);
    }
}

static void filter_bytes_down(vector *to, void *const from[], size_t count, const tap_table *table)
{
    const int32_t *weights = table->weights;
    for (size_t i = 0, taps = table->taps; i < divide_up(count, sizeof(vector)); i++) {
        byte_sums sums[4] = {no_sums(), no_sums(), no_sums(), no_sums()};
        for (size_t tap = 0; tap < taps; tap++) {
            UNROLLED
            for (size_t r = 0; r < 4; r++)
                add_pair(&sums[r], ((const vector *)from[tap])[4 * i + r], weights + 2 * tap);
        }
        to[i] = round_four(sums);
    }
}

static void filter_floats_down(reals *to, void *const from[], size_t count, const tap_table *table)
{
    const float *weights = table->weights;
    for (size_t i = 0; i < divide_up(count, LANES); i += 4) {
        reals sums[4] = {{0}};
        for (size_t tap = 0; tap < table->taps; tap++) {
            if (weights[tap] == 0)
                continue;
            UNROLLED
            for (size_t r = 0; r < 4; r++)
                sums[r] += weights[tap] * ((const reals *)from[tap])[i + r];
        }
        memcpy(to + i, sums, sizeof sums);
    }
}

static void filter_down(void *to, void *const from[], size_t count, const tap_table *table,
                        bool bytes)
{
    bytes ? filter_bytes_down(to, from, count, table) : filter_floats_down(to, from, count, table);
}

static void weigh_bytes(uint8_t *restrict colours, const uint8_t *restrict alpha, size_t count,
                        bool divides)
{
    for (size_t i = 0; i < count && divides; i++)
        colours[i] = (uint8_t)byte_over_alpha(colours[i], alpha[i]);
    for (size_t i = 0; i < count && !divides; i++)
        colours[i] = (uint8_t)byte_times_alpha(colours[i], alpha[i]);
}

/* Results may run backwards, so the least of four is at one end or the other. */
TEMPLATE uint32_t least_of_four(const uint32_t *first)
{
    return first[0] < first[3] ? first[0] : first[3];
}

/* A shuffle of 16 bytes spreads the samples of four results into pairs. */
static void prepare_two_taps(two_tap_table *table)
{
    table->close = true;
    for (size_t i = 0; i < divide_up(table->results, FILTERED_COLUMNS) * FILTERED_COLUMNS; i++) {
        uint32_t at = table->first[i] - least_of_four(table->first + i / 4 * 4);
        table->close &= at < 15;
        memcpy(table->picks + 4 * i, (uint8_t[]){(uint8_t)at, 0x80, (uint8_t)(at + 1), 0x80}, 4);
    }
}

static void filter_two_taps_across(int16_t *to, const uint8_t *row, const two_tap_table *table)
{
    const uint32_t *first = table->first, *weights = table->weights;
    size_t i = 0, results = table->results;
#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
    for (; i < results && table->close; i += 16) {
        __m256i sums[2];
        UNROLLED
        for (size_t half = 0, at = i; half < 2; half++, at += 8) {
            __m256i samples =
                _mm256_loadu2_m128i((const void *)(row + least_of_four(first + at + 4)),
                                    (const void *)(row + least_of_four(first + at)));
            samples = _mm256_shuffle_epi8(samples, *(const __m256i *)(table->picks + 4 * at));
            sums[half] =
                _mm256_srai_epi32(_mm256_madd_epi16(samples, *(const __m256i *)(weights + at)), 4);
        }
        *(__m256i *)(to + i) = _mm256_permute4x64_epi64(_mm256_packs_epi32(sums[0], sums[1]), 0xD8);
    }
#endif
    for (; i < results; i++)
        to[i] = (int16_t)two_taps_across(row[first[i]], row[first[i] + 1], weights[i] & 0xFFFF,
                                         (int32_t)(weights[i] >> 16));
}

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
/* Eight bytes for each of the results 0, 1, 4 and 5. */
TEMPLATE __m256i load_pixel_pairs(const uint8_t *pixels, size_t slots, const uint32_t *first)
{
    __m256i pair[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        pair[i] = _mm256_broadcastq_epi64(
            _mm_loadl_epi64((const void *)(pixels + first[i / 2 * 4 + i % 2] * slots)));
    return _mm256_blend_epi32(_mm256_blend_epi32(pair[0], pair[1], 0x0C),
                              _mm256_blend_epi32(pair[2], pair[3], 0xC0), 0xF0);
}
#endif

TEMPLATE void filter_slots(int16_t *const to[4], const uint8_t *pixels, size_t slots,
                           const two_tap_table *table)
{
    const uint32_t *first = table->first, *weights = table->weights;
    size_t i = 0, results = table->results;
#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
    uint8_t order[16]; /* By slot, then by result, and then by tap. */
    for (size_t byte = 0; byte < sizeof order; byte++)
        order[byte] = (uint8_t)(byte / 4 + byte / 2 % 2 * 8 + byte % 2 * slots);
    const __m256i by_slot = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)order)),
                  zero = {0};
    for (; i < results; i += 8) {
        __m256i early = _mm256_shuffle_epi8(load_pixel_pairs(pixels, slots, first + i), by_slot);
        __m256i late = _mm256_shuffle_epi8(load_pixel_pairs(pixels, slots, first + i + 2), by_slot);
        __m256i own = *(const __m256i *)(weights + i);
        UNROLLED
        for (size_t s = 0; s < 4; s += 2) {
            __m256i two =
                s == 0 ? _mm256_unpacklo_epi32(early, late) : _mm256_unpackhi_epi32(early, late);
            __m256i one =
                _mm256_srai_epi32(_mm256_madd_epi16(_mm256_unpacklo_epi8(two, zero), own), 4);
            __m256i other =
                _mm256_srai_epi32(_mm256_madd_epi16(_mm256_unpackhi_epi8(two, zero), own), 4);
            __m256i both = _mm256_permute4x64_epi64(_mm256_packs_epi32(one, other), 0xD8);
            if (to[s])
                *(__m128i *)(to[s] + i) = _mm256_castsi256_si128(both);
            if (s + 1 < slots && to[s + 1])
                *(__m128i *)(to[s + 1] + i) = _mm256_extracti128_si256(both, 1);
        }
    }
#endif
    for (size_t s = 0; s < slots; s++)
        for (size_t r = i; r < results && to[s]; r++)
            to[s][r] = (int16_t)two_taps_across(pixels[first[r] * slots + s],
                                                pixels[(first[r] + 1) * slots + s],
                                                weights[r] & 0xFFFF, (int32_t)(weights[r] >> 16));
}

static void filter_two_taps_of_pixels(int16_t *const to[4], const uint8_t *pixels, size_t slots,
                                      const two_tap_table *table)
{
    int16_t *const own[4] = {to[0], to[1], to[2], to[3]}; /* No store can change these. */
    slots == 3 ? filter_slots(own, pixels, 3, table) : filter_slots(own, pixels, slots, table);
}

static void filter_two_taps_down(uint8_t *restrict to, const int16_t *upper, const int16_t *lower,
                                 size_t count, int16_t upper_weight, int16_t lower_weight)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (uint8_t)two_taps_down(upper[i], lower[i], upper_weight, lower_weight);
}

TEMPLATE void pick_sized(char *restrict to, const char *restrict from, const uint32_t *picks,
                         size_t count, int size)
{
    if (picks)
        for (size_t i = 0; i < count; i++)
            store_sample(to, i, size, load_sample(from, picks[i], size));
    else
        for (size_t i = 0; i < count; i++)
            store_sample(to, i, size, load_sample(from, count - 1 - i, size));
}

static void pick_samples(char *to, const char *from, const uint32_t *picks, size_t count, int size)
{
    size == 1   ? pick_sized(to, from, picks, count, 1)
    : size == 2 ? pick_sized(to, from, picks, count, 2)
                : pick_sized(to, from, picks, count, 4);
}

void TARGETED(add_filter_kernels)(kernels *table)
{
    table->filter_across = filter_across;
    table->filter_down = filter_down;
    table->weigh_bytes = weigh_bytes;
    table->prepare_two_taps = prepare_two_taps;
    table->two_taps_across = filter_two_taps_across;
    table->two_taps_of_pixels = filter_two_taps_of_pixels;
    table->two_taps_down = filter_two_taps_down;
    table->pick_samples = pick_samples;
}
