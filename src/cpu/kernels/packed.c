/* Kernels that move the bytes of packed pixels with no planes between. They keep up with memory in
 * the vectors of AVX2, so AVX-512 has the same. The end of a run that does not fill a vector is
 * done together with some pixels before it, which so are written twice. */
#include "cpu/kernels/vector.h"

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
#define PIECES (SHUFFLED_BYTES / SHUFFLED_PIECE)

TEMPLATE __m128i piece_at(const void *bytes)
{
    return _mm_loadu_si128(bytes);
}

/* Does the pixels from `first` on up to `end`, which is at least a whole rule's. */
TEMPLATE void shuffle_run(char *to, const char *from, size_t first, size_t end,
                          const pixel_shuffle *rule, bool stream)
{
    size_t pixels = rule->pixels, to_size = rule->to_size;
    ptrdiff_t stride = rule->from_stride, window[2][PIECES];
    __m128i picks[2][PIECES], constant[PIECES];
    UNROLLED
    for (size_t i = 0; i < PIECES; i++) {
        constant[i] = piece_at(rule->constant + i * SHUFFLED_PIECE);
        UNROLLED
        for (size_t w = 0; w < 2; w++) {
            picks[w][i] = piece_at(rule->picks[w] + i * SHUFFLED_PIECE);
            window[w][i] = rule->window[w][i];
        }
    }
    char *result = to + first * to_size;
    const char *source = from + (ptrdiff_t)first * stride;
    for (size_t left = end - first; left > 0; left -= pixels, result += SHUFFLED_BYTES) {
        if (!stream && __builtin_expect(left < pixels, false)) {
            left = pixels;
            result = to + (end - pixels) * to_size;
            source = from + (ptrdiff_t)(end - pixels) * stride;
        }
        __builtin_prefetch(offset_address((void *)source, 1024 * stride));
        UNROLLED
        for (size_t i = 0; i < PIECES; i++) {
            __m128i made = _mm_shuffle_epi8(piece_at(source + window[0][i]), picks[0][i]) |
                           _mm_shuffle_epi8(piece_at(source + window[1][i]), picks[1][i]) |
                           constant[i];
            void *piece = result + i * SHUFFLED_PIECE;
            stream ? _mm_stream_si128(piece, made) : _mm_storeu_si128(piece, made);
        }
        source = offset_address((void *)source, (ptrdiff_t)pixels * stride);
    }
}

static void shuffle_pixels(char *to, const char *from, size_t count, const pixel_shuffle *rule,
                           bool stream)
{
    if (count < rule->pixels) {
        for (size_t i = 0; i < count * rule->to_size; i++) {
            int w = rule->picks[0][i] == NO_BYTE;
            uint8_t pick = rule->picks[w][i];
            to[i] = (char)(pick == NO_BYTE ? rule->constant[i]
                                           : from[rule->window[w][i / SHUFFLED_PIECE] + pick]);
        }
        return;
    }
    size_t first = 0, end = 0, in_lines = PATTERN_LENGTH / SHUFFLED_BYTES * rule->pixels;
    while (stream && first < CACHE_LINE &&
           !starts_line(offset_address(to, (ptrdiff_t)(first * rule->to_size))))
        first++;
    if (stream && first < smaller(CACHE_LINE, count)) {
        end = first + (count - first) / in_lines * in_lines;
        shuffle_run(to, from, 0, first > 0 ? larger(first, rule->pixels) : 0, rule, false);
        shuffle_run(to, from, first, end, rule, true);
    }
    shuffle_run(to, from, end, count, rule, false);
}

/* Repeats the picks of one pixel for four that lie `size` apart from byte `first` on. */
TEMPLATE __m128i picks_of_four(uint32_t picks, size_t size, size_t first)
{
    __m128i starts = _mm_mullo_epi32(_mm_setr_epi32(0, 1, 2, 3), _mm_set1_epi32((int)size));
    return _mm_add_epi8(_mm_set1_epi32((int)(picks + first * 0x01010101U)),
                        _mm_mullo_epi32(starts, _mm_set1_epi32(0x01010101)));
}

/* Stores three bytes of each word, as picked from each half. */
TEMPLATE void store_triples(char *to, __m256i words, __m256i picks)
{
    __m256i triples = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(words, picks),
                                                  _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    _mm_storeu_si128((void *)to, _mm256_castsi256_si128(triples));
    _mm_storel_epi64((void *)(to + 16), _mm256_extracti128_si256(triples, 1));
}

TEMPLATE __m256i picks_of_triples(const int slot_of[3])
{
    __m128i slots = _mm_setr_epi8(0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 0, 0, 0);
    __m128i words = _mm_setr_epi8(0, 0, 0, 4, 4, 4, 8, 8, 8, 12, 12, 12, 0, 0, 0, 0);
    __m128i byte_in = _mm_cvtsi32_si128(1 << 8 * slot_of[1] | 2 << 8 * slot_of[2]);
    return _mm256_broadcastsi128_si256(_mm_add_epi8(_mm_shuffle_epi8(byte_in, slots), words));
}

/* Turns four pixels from each of eight rows into eight pixels in each of four. */
TEMPLATE void turn_four(char *to, ptrdiff_t to_pitch, const char *from, ptrdiff_t from_pitch,
                        __m256i picks, __m256i constant, size_t to_size)
{
    __m256i row[4], half[4];
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
        __m256i both = _mm256_set_m128i(piece_at(from + (i + 4) * from_pitch),
                                        piece_at(from + i * from_pitch));
        row[i] = _mm256_shuffle_epi8(both, picks);
    }
    UNROLLED
    for (int i = 0; i < 4; i += 2) {
        half[i] = _mm256_unpacklo_epi32(row[i], row[i + 1]);
        half[i + 1] = _mm256_unpackhi_epi32(row[i], row[i + 1]);
    }
    UNROLLED
    for (ptrdiff_t i = 0; i < 4; i++) {
        __m256i words = _mm256_unpacklo_epi64(half[i / 2], half[i / 2 + 2]);
        if (i % 2)
            words = _mm256_unpackhi_epi64(half[i / 2], half[i / 2 + 2]);
        if (to_size == 3)
            store_triples(to + i * to_pitch, words, picks_of_triples((const int[]){0, 1, 2}));
        else
            _mm256_storeu_si256((void *)(to + i * to_pitch), words | constant);
    }
}

/* The processor foresees neither side's memory, since both are reached through many rows. */
TEMPLATE void turn_sized(char *to, const char *from, size_t width, size_t rows, pixel_turn rule,
                         size_t to_size)
{
    const ptrdiff_t rows_ahead = 32, bytes_ahead = (ptrdiff_t)2 * CACHE_LINE;
    uint32_t own = load_sample((char *)rule.picks, 0, 4);
    size_t second = TURNED_SIDE * rule.from_size - SHUFFLED_PIECE; /* It ends with the square. */
    __m256i constant = _mm256_set1_epi32((int)load_sample((char *)rule.constant, 0, 4));
    __m256i picks[2] = {_mm256_broadcastsi128_si256(picks_of_four(own, rule.from_size, 0)),
                        _mm256_broadcastsi128_si256(
                            picks_of_four(own, rule.from_size, 4 * rule.from_size - second))};
    for (size_t left = 0; left < width; left += TURNED_SIDE) {
        size_t x = smaller(left, width - TURNED_SIDE);
        const char *source = from + (ptrdiff_t)x * rule.from_pitch;
        for (size_t top = 0; top < rows; top += TURNED_SIDE) {
            size_t y = smaller(top, rows - TURNED_SIDE);
            char *corner = to + (ptrdiff_t)y * rule.to_pitch + x * to_size;
            const char *origin = source + y * rule.from_size;
            /* Two squares are no longer than a cache line, so each asks for half of its rows. */
            ptrdiff_t of_source = (ptrdiff_t)(top / 2 % TURNED_SIDE) + rows_ahead;
            ptrdiff_t of_result = (ptrdiff_t)(left / 2 % TURNED_SIDE);
            UNROLLED
            for (ptrdiff_t i = 0; i < 4; i++) {
                __builtin_prefetch(offset_address(
                    (void *)origin, (of_source + i) * rule.from_pitch + CACHE_LINE / 2));
                __builtin_prefetch(
                    offset_address(corner, (of_result + i) * rule.to_pitch + bytes_ahead), 1);
            }
            turn_four(corner, rule.to_pitch, origin, rule.from_pitch, picks[0], constant, to_size);
            turn_four(corner + 4 * rule.to_pitch, rule.to_pitch, origin + second, rule.from_pitch,
                      picks[1], constant, to_size);
        }
    }
}

static void turn_pixels(char *to, const char *from, size_t width, size_t rows,
                        const pixel_turn *rule)
{
    rule->to_size == 3 ? turn_sized(to, from, width, rows, *rule, 3)
                       : turn_sized(to, from, width, rows, *rule, 4);
}

static void words_of_triples(uint32_t *words, const char *triples, size_t count,
                             const int slot_of[3])
{
    /* The fourth byte repeats the first. */
    uint32_t own = (uint32_t)(slot_of[0] | slot_of[1] << 8 | slot_of[2] << 16 | slot_of[0] << 24);
    __m256i picks = _mm256_set_m128i(picks_of_four(own, 3, 4), picks_of_four(own, 3, 0));
    for (size_t i = 0; i < count && count < 8; i++) {
        UNROLLED
        for (size_t c = 0; c < 4; c++)
            ((char *)(words + i))[c] = triples[3 * i + (own >> 8 * c & 3)];
    }
    /* Short runs are parts of rows, whose rest may not be wanted. */
    ptrdiff_t ahead = count > CHUNK / 4 ? 8192 : 0;
#pragma GCC unroll 2
    for (size_t first = 0; first < count && count >= 8; first += 8) {
        size_t i = smaller(first, count - 8);
        __builtin_prefetch(offset_address((void *)(triples + 3 * i), ahead), 0, 2);
        __m256i both = _mm256_set_m128i(piece_at(triples + 3 * i + 8), piece_at(triples + 3 * i));
        _mm256_storeu_si256((void *)(words + i), _mm256_shuffle_epi8(both, picks));
    }
}

static void triples_of_words(char *triples, const uint32_t *words, size_t count,
                             const int slot_of[3])
{
    __m256i picks = picks_of_triples(slot_of);
    for (size_t i = 0; i < count && count < 8; i++) {
        UNROLLED
        for (size_t c = 0; c < 3; c++)
            triples[3 * i + (size_t)slot_of[c]] = ((const char *)(words + i))[c];
    }
    for (size_t first = 0; first < count && count >= 8; first += 8) {
        size_t i = smaller(first, count - 8);
        store_triples(triples + 3 * i, _mm256_loadu_si256((const void *)(words + i)), picks);
    }
}

void TARGETED(add_packed_kernels)(kernels *table)
{
    table->shuffle_pixels = shuffle_pixels;
    table->turn_pixels = turn_pixels;
    table->words_of_triples = words_of_triples;
    table->triples_of_words = triples_of_words;
}
#else
void TARGETED(add_packed_kernels)(kernels *table)
{
    table->shuffle_pixels = NULL;
    table->turn_pixels = NULL;
    table->words_of_triples = NULL;
    table->triples_of_words = NULL;
}
#endif
