/* sample_widen() and sample_narrow() by the conversions and saturating packs of AVX2 and AVX-512,
 * which compilers do not find. The tests hold their bits equal to the baseline's. */
#ifndef PIXWEFT_CPU_KERNELS_AVX_SAMPLES_H
#define PIXWEFT_CPU_KERNELS_AVX_SAMPLES_H

#include "cpu/kernels/vector.h"

#ifdef TARGET_AVX512
#define AVX(name) _mm512_##name
#define LOAD_QUARTER(from) _mm_loadu_si128((const void *)(from))
#define LOAD_HALF(from) _mm256_loadu_si256((const void *)(from))
#define JOIN_HALVES(low, high) _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1)
/* Without a mask, GCC's own macro passes -1 for one and warns of it. */
#define TO_HALVES(value, rounding) _mm512_maskz_cvtps_ph(UINT16_MAX, value, rounding)
#define REPEAT_16_BYTES _mm512_broadcast_i32x4
typedef __m512 floats;
typedef __m512i integers;
#else
#define AVX(name) _mm256_##name
#define LOAD_QUARTER(from) _mm_loadl_epi64((const void *)(from))
#define LOAD_HALF(from) _mm_loadu_si128((const void *)(from))
#define JOIN_HALVES(low, high) _mm256_set_m128i(high, low)
#define TO_HALVES _mm256_cvtps_ph
#define REPEAT_16_BYTES _mm256_broadcastsi128_si256
typedef __m256 floats;
typedef __m256i integers;
#endif

/* Packs work on 128 bits at a time, and leave the pieces of their operands interleaved. */
#define UNPACKED_BYTES(i) ((i) % (LANES / 4) * 4 + (i) / (LANES / 4))
#define UNPACKED_PAIRS(i) ((i) % (LANES / 2) / 2 * 4 + (i) / (LANES / 2) * 2 + (i) % 2)

TEMPLATE floats widen_lanes(const char *from, pxw_type type)
{
    switch (type) {
    case PXW_U8:
        return AVX(cvtepi32_ps)(AVX(cvtepu8_epi32)(LOAD_QUARTER(from)));
    case PXW_U16:
        return AVX(cvtepi32_ps)(AVX(cvtepu16_epi32)(LOAD_HALF(from)));
    case PXW_F16:
        return AVX(cvtph_ps)(LOAD_HALF(from));
    case PXW_BF16:
        return (floats)AVX(slli_epi32)(AVX(cvtepu16_epi32)(LOAD_HALF(from)), 16);
    case PXW_F32:
        return (floats) * (const loose_vector *)from;
    case PXW_TYPE_AUTO:
        break;
    }
    __builtin_unreachable();
}

/* NaN comes through the minimum and converts to the least integer, which a pack turns into 0. */
TEMPLATE integers round_lanes(floats value, pxw_type type)
{
    return AVX(cvtps_epi32)(AVX(min_ps)(AVX(set1_ps)((float)type_full_scale(type)), value));
}

TEMPLATE vector with_one_nan(floats value)
{
    vector bits = (vector)value, nan = (bits & INT32_MAX) > (int32_t)F32_INFINITY;
    return (bits & ~nan) | (nan & (int32_t)F32_QUIET_NAN);
}

TEMPLATE integers top_halves(floats value)
{
    vector bits = with_one_nan(value);
    return (integers)ROUND_TO_TOP_HALF(bits);
}

#define HALF_FLOATS(value) TO_HALVES((floats)with_one_nan(value), _MM_FROUND_TO_NEAREST_INT)

/* One vector of samples, from as many vectors of values as it takes. */
TEMPLATE vector narrow_lanes(const floats *value, pxw_type type)
{
    vector packed;
    switch (type) {
    case PXW_U8:
        packed = (vector)AVX(packus_epi16)(
            AVX(packs_epi32)(round_lanes(value[0], type), round_lanes(value[1], type)),
            AVX(packs_epi32)(round_lanes(value[2], type), round_lanes(value[3], type)));
        return SHUFFLE(packed, packed, UNPACKED_BYTES);
    case PXW_U16:
        packed =
            (vector)AVX(packus_epi32)(round_lanes(value[0], type), round_lanes(value[1], type));
        return SHUFFLE(packed, packed, UNPACKED_PAIRS);
    case PXW_F16:
        return (vector)JOIN_HALVES(HALF_FLOATS(value[0]), HALF_FLOATS(value[1]));
    case PXW_BF16:
        packed = (vector)AVX(packus_epi32)(top_halves(value[0]), top_halves(value[1]));
        return SHUFFLE(packed, packed, UNPACKED_PAIRS);
    case PXW_F32:
        return with_one_nan(value[0]);
    case PXW_TYPE_AUTO:
        break;
    }
    __builtin_unreachable();
}

#endif
