/* Replaces bytes by their entries in a table. */
#include "cpu/kernels/vector.h"

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
#include "cpu/kernels/avx_samples.h"
#endif

TEMPLATE void look_up_sized(char *to, const volatile uint8_t *from, size_t count, const char *table,
                            int size)
{
    /* Volatile keeps the loop scalar, as in gather_values(). */
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        store_sample(to, i, size, load_sample(table, from[i], size));
}

#ifdef AVX
#define TABLE_ROWS (BYTE_VALUES / (LANES == 16 ? 64 : 16))

#ifdef TARGET_AVX512
TEMPLATE integers table_row(const char *table, size_t i)
{
    return _mm512_loadu_si512(table + 64 * i);
}

TEMPLATE integers looked_up(const integers row[TABLE_ROWS], integers bytes)
{
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes),
                                  _mm512_permutex2var_epi8(row[0], bytes, row[1]),
                                  _mm512_permutex2var_epi8(row[2], bytes, row[3]));
}
#else
/* AVX2 picks among 16 bytes, and gives 0 for a negative number. So in each half of the table a row
 * holds what it changes in the one before, and a byte takes all the rows up to its own. */
TEMPLATE integers table_row(const char *table, size_t i)
{
    __m128i row = LOAD_HALF(table + 16 * i);
    if (i % 8 > 0)
        row ^= LOAD_HALF(table + 16 * (i - 1));
    return REPEAT_16_BYTES(row);
}

TEMPLATE integers looked_up(const integers row[TABLE_ROWS], integers bytes)
{
    integers rest = bytes & _mm256_set1_epi8(INT8_MAX), low = {0}, high = {0};
    UNROLLED
    for (int i = 0; i < 8; i++, rest = _mm256_subs_epi8(rest, _mm256_set1_epi8(16))) {
        low ^= _mm256_shuffle_epi8(row[i], rest);
        high ^= _mm256_shuffle_epi8(row[8 + i], rest);
    }
    return _mm256_blendv_epi8(low, high, bytes);
}
#endif

/* Returns how many it has done, which is those that fill cache lines. */
static size_t look_up_lines(char *to, const char *from, size_t count, const char *table,
                            bool stream)
{
    integers row[TABLE_ROWS];
    UNROLLED
    for (size_t i = 0; i < TABLE_ROWS; i++)
        row[i] = table_row(table, i);
    count -= count % CACHE_LINE;
    for (size_t i = 0; i < count; i += sizeof(vector)) {
        read_ahead(from + i, 1, false);
        vector found = (vector)looked_up(row, (integers) * (const loose_vector *)(from + i));
        if (stream)
            STREAM(to + i, found);
        else
            *(loose_vector *)(to + i) = found;
    }
    return count;
}
#endif

static void look_up(char *to, const uint8_t *from, size_t count, const void *table, int size,
                    bool stream)
{
    size_t done = 0;
    (void)stream;
#ifdef AVX
    if (size == 1)
        done = look_up_lines(to, (const char *)from, count, table, stream && starts_line(to));
#endif
    FOR_SIZE(size, look_up_sized, to + done, from + done, count - done, table);
}

void TARGETED(add_look_up_kernel)(kernels *table)
{
    table->look_up = look_up;
}
