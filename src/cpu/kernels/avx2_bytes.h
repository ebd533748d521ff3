/* Three bytes a pixel to planes and back, in a third of the shuffles that compilers take for AVX2.
 *
 * Of the 48 bytes that hold 16 pixels, a channel's samples lie at different offsets in each 16. So
 * two blends collect them in one vector, and one shuffle puts them in order. Each half of a vector
 * does that for 16 pixels of its own. */
#ifndef PIXWEFT_CPU_KERNELS_AVX2_BYTES_H
#define PIXWEFT_CPU_KERNELS_AVX2_BYTES_H

#include "cpu/kernels/vector.h"

#define SIXTEEN(f, n)                                                                              \
    f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n), f(8, n), f(9, n),      \
        f(10, n), f(11, n), f(12, n), f(13, n), f(14, n), f(15, n)
#define EACH_BYTE(f, n) _mm256_setr_epi8(SIXTEEN(f, n), SIXTEEN(f, n))

#define IS_IN_PHASE(byte, phase) (char)((byte) % 3 == (phase) ? -1 : 0)
#define BYTE_OF_PIXEL(pixel, slot) (char)((3 * (pixel) + (slot)) % 16)
#define PIXEL_AT_BYTE(byte, slot) (char)(11 * ((byte) + 16 - (slot)) % 16) /* 3 * 11 = 1 */

/* Takes from[i] where byte % 3 == (phase + i * step) % 3. */
TEMPLATE __m256i blend_thirds(const __m256i from[3], int phase, int step)
{
    __m256i two = _mm256_blendv_epi8(from[0], from[1], EACH_BYTE(IS_IN_PHASE, (phase + step) % 3));
    return _mm256_blendv_epi8(two, from[2], EACH_BYTE(IS_IN_PHASE, (phase + 2 * step) % 3));
}

/* 32 pixels, from number `first` on. */
TEMPLATE void split_triples(char *const plane[4], const char *packed, size_t first)
{
    const __m128i_u *in = (const __m128i_u *)(packed + 3 * first);
    __m256i third[3] = {_mm256_loadu2_m128i(in + 3, in), _mm256_loadu2_m128i(in + 4, in + 1),
                        _mm256_loadu2_m128i(in + 5, in + 2)};
    UNROLLED
    for (int slot = 0; slot < 3; slot++)
        *(loose_vector *)(plane[slot] + first) = (vector)_mm256_shuffle_epi8(
            blend_thirds(third, slot, 2), EACH_BYTE(BYTE_OF_PIXEL, slot));
}

TEMPLATE void merge_triples(char *packed, char *const plane[4], size_t first)
{
    __m256i spread[3];
    UNROLLED
    for (int slot = 0; slot < 3; slot++)
        spread[slot] = _mm256_shuffle_epi8((__m256i) * (const loose_vector *)(plane[slot] + first),
                                           EACH_BYTE(PIXEL_AT_BYTE, slot));
    __m256i a = blend_thirds(spread, 0, 1), b = blend_thirds(spread, 2, 1);
    __m256i c = blend_thirds(spread, 1, 1);
    loose_vector *out = (loose_vector *)(packed + 3 * first);
    out[0] = (vector)_mm256_permute2x128_si256(a, b, 0x20);
    out[1] = (vector)_mm256_blend_epi32(c, a, 0xF0);
    out[2] = (vector)_mm256_permute2x128_si256(b, c, 0x31);
}

#endif
