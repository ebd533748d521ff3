/* Vectors of 32-bit lanes, for the kernels that no compiler would find by itself. */
#ifndef PIXWEFT_CPU_KERNELS_VECTOR_H
#define PIXWEFT_CPU_KERNELS_VECTOR_H

#include "cpu/kernels/target.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define FOUR_LANES(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)

/* STREAM stores past the cache, and ANY_LANE asks of a comparison's result whether any is true. */
#if defined(TARGET_AVX512)
#define LANE_BITS 4
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4), FOUR_LANES(f, 8), FOUR_LANES(f, 12)
#define LANE_MIN(a, b) _mm512_min_epi32((__m512i)(a), (__m512i)(b))
#define LANE_MAX(a, b) _mm512_max_epi32((__m512i)(a), (__m512i)(b))
#define ANY_LANE(v) _mm512_movepi32_mask((__m512i)(v))
#define STREAM(to, v) _mm512_stream_si512((__m512i *)(to), (__m512i)(v))
#elif defined(TARGET_AVX2)
#define LANE_BITS 3
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4)
#define LANE_MIN(a, b) _mm256_min_epi32((__m256i)(a), (__m256i)(b))
#define LANE_MAX(a, b) _mm256_max_epi32((__m256i)(a), (__m256i)(b))
#define ANY_LANE(v) _mm256_movemask_epi8((__m256i)(v))
#define STREAM(to, v) _mm256_stream_si256((__m256i *)(to), (__m256i)(v))
#else
#define LANE_BITS 2
#define EACH_LANE(f) FOUR_LANES(f, 0)
#ifdef __aarch64__
#define LANE_MIN(a, b) vminq_s32((int32x4_t)(a), (int32x4_t)(b))
#define LANE_MAX(a, b) vmaxq_s32((int32x4_t)(a), (int32x4_t)(b))
#define ANY_LANE(v) vmaxvq_u32((uint32x4_t)(v))
#else
#define LANE_MIN(a, b) ((a) ^ (((a) ^ (b)) & ((a) > (b))))
#define LANE_MAX(a, b) ((b) ^ (((a) ^ (b)) & ((a) > (b))))
#define ANY_LANE(v) ((v)[0] | (v)[1] | (v)[2] | (v)[3])
#endif
#ifdef __x86_64__
#define STREAM(to, v) _mm_stream_si128((__m128i *)(to), (__m128i)(v))
#else
#define STREAM(to, v) (*(to) = (v))
#endif
#endif

#define LANES (1 << LANE_BITS)

typedef int32_t vector __attribute__((vector_size(4 * LANES), may_alias));
typedef uint8_t byte_vector __attribute__((vector_size(4 * LANES)));
typedef vector loose_vector __attribute__((aligned(1)));

/* Lane i of the result is lane index(i) of `a` and `b` laid end to end. */
#ifdef __clang__
#define SHUFFLE(a, b, index) __builtin_shufflevector(a, b, EACH_LANE(index))
#else
#define SHUFFLE(a, b, index) __builtin_shuffle(a, b, (vector){EACH_LANE(index)})
#endif

#define SAME_LANE(i) (i)
#define MIRRORED_LANE(i) (LANES - 1 - (i))

/* Zips work within groups of lanes. AVX2 is slow to mix the halves of a vector. */
#define GROUP (LANES == 8 ? 4 : LANES)
#define LOW_ZIP_LANE(i) ((i) / GROUP * GROUP + (i) % GROUP / 2 + (i) % 2 * LANES)
#define HIGH_ZIP_LANE(i) (LOW_ZIP_LANE(i) + GROUP / 2)
#define LOW_HALVES_LANE(i) ((i) + (i) / (LANES / 2) * (LANES / 2))
#define HIGH_HALVES_LANE(i) (LOW_HALVES_LANE(i) + LANES / 2)

/* The next loop has a constant count, and goes away so that arrays of vectors stay in registers. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

TEMPLATE bool starts_line(const char *address)
{
    return (uintptr_t)address % CACHE_LINE == 0;
}

/* The processor's own prefetching loses track of a loop that stops and starts, or that reads
 * several runs by turns. One that does little but move memory needs to look `far` ahead. */
TEMPLATE void read_ahead(const char *reading, size_t bytes, bool far)
{
    const char *coming = offset_address((void *)reading, far ? 8192 : 2048);
#pragma GCC unroll 16
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE) {
        if (far)
            __builtin_prefetch(coming + offset, 0, 2);
        else
            __builtin_prefetch(coming + offset);
    }
}

/* Writes whole cache lines past the cache, which spares reading them first. */
TEMPLATE void stream_lines(char *to, const char *from, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < bytes / sizeof(vector); i++)
        STREAM((vector *)to + i, ((const loose_vector *)from)[i]);
}

/* Copies three slots of every four, to memory that was not read first and so is fetched ahead. Only
 * AVX-512 can leave bytes out of a store; the others take two stores a pixel. */
TEMPLATE void store_spaced(char *to, const char *from, size_t pixels, size_t size)
{
    const char *end = from + 4 * size * pixels;
    for (; end - from >= CACHE_LINE; to += CACHE_LINE, from += CACHE_LINE) {
        read_ahead(to, CACHE_LINE, false);
#ifdef TARGET_AVX512
        uint64_t slots = UINT64_MAX / ((1U << 4 * size) - 1) * ((1U << 3 * size) - 1);
        _mm512_mask_storeu_epi8(to, slots, _mm512_loadu_si512(from));
#else
        UNROLLED
        for (size_t i = 0; i < CACHE_LINE; i += 4 * size)
            memcpy(to + i, from + i, 3 * size);
#endif
    }
    for (; from < end; to += 4 * size, from += 4 * size)
        memcpy(to, from, 3 * size);
}

TEMPLATE vector lane_numbers(void)
{
    return (vector){EACH_LANE(SAME_LANE)};
}

TEMPLATE vector reversed(vector v)
{
    return SHUFFLE(v, v, MIRRORED_LANE);
}

/* Deals the lanes of both alternately, like a perfect shuffle of cards. */
TEMPLATE void zip(vector *first, vector *second)
{
    vector a = *first, b = *second;
    *first = SHUFFLE(a, b, LOW_ZIP_LANE);
    *second = SHUFFLE(a, b, HIGH_ZIP_LANE);
}

TEMPLATE void swap_halves(vector *first, vector *second)
{
    vector a = *first, b = *second;
    *first = SHUFFLE(a, b, LOW_HALVES_LANE);
    *second = SHUFFLE(a, b, HIGH_HALVES_LANE);
}

/* Called for each bit of a lane's number from the highest down, it parts the lanes of two vectors
 * by that bit. */
TEMPLATE void part_lanes(vector *first, vector *second, int bit)
{
    if (1 << bit < GROUP)
        zip(first, second);
    else
        swap_halves(first, second);
}

/* After the lowest bit, puts every lane back. */
TEMPLATE void rejoin_lanes(vector *first, vector *second)
{
    zip(first, second);
    if (GROUP < LANES)
        swap_halves(first, second);
}

TEMPLATE void transpose_square(vector row[LANES])
{
    UNROLLED
    for (int bit = LANE_BITS - 1; bit >= 0; bit--) {
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if (!(i >> bit & 1))
                part_lanes(&row[i], &row[i + (1 << bit)], bit);
    }
}

#endif
