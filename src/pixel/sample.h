/* Samples: their bits, their float values, and the rounding between the two.
 *
 * The headers in this folder are compiled as C and by nvcc, with no contraction into FMA and with
 * denormals kept. A sample travels as its bits in a uint32_t, since GPU arithmetic loses NaN
 * payloads. */
#ifndef PIXWEFT_PIXEL_SAMPLE_H
#define PIXWEFT_PIXEL_SAMPLE_H

#include <math.h>
#include <pixweft/image.h>
#include <string.h>

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define PIXEL_FUNCTION static __host__ __device__ __forceinline__
#else
#define PIXEL_FUNCTION static inline __attribute__((always_inline))
#endif

#define SIGN_BIT 0x80000000U
#define F32_INFINITY 0x7F800000U
#define F32_QUIET_NAN 0x7FC00000U
#define F16_INFINITY 0x7C00U
#define F16_QUIET_NAN 0x7E00U

/* To nearest even, for a word or a vector of them. */
#define ROUND_TO_TOP_HALF(bits) (((bits) + 0x7FFF + ((bits) >> 16 & 1)) >> 16 & 0xFFFF)

/* ROW(type, name, bytes, full scale, ...). What is not in this table is a switch with no default,
 * so a new type is right everywhere or fails to compile. */
#define SAMPLE_TYPES(ROW, ...)                                                                     \
    ROW(PXW_U8, "u8", 1, 255, __VA_ARGS__)                                                         \
    ROW(PXW_U16, "u16", 2, 65535, __VA_ARGS__)                                                     \
    ROW(PXW_F16, "f16", 2, 1, __VA_ARGS__)                                                         \
    ROW(PXW_F32, "f32", 4, 1, __VA_ARGS__)                                                         \
    ROW(PXW_BF16, "bf16", 2, 1, __VA_ARGS__)

typedef struct type_traits {
    bool exists;
    const char *name;
    int size;
    uint32_t full_scale;
} type_traits;

PIXEL_FUNCTION type_traits traits_of_type(pxw_type type)
{
    type_traits traits = {false, "auto", 1, 0};
#define TYPE_ROW(number, its_name, bytes, full, ...)                                               \
    if (type == (number))                                                                          \
        traits.exists = true, traits.name = (its_name), traits.size = (bytes),                     \
        traits.full_scale = (full);
    SAMPLE_TYPES(TYPE_ROW, )
#undef TYPE_ROW
    return traits;
}

PIXEL_FUNCTION int type_size(pxw_type type)
{
    return traits_of_type(type).size;
}

PIXEL_FUNCTION uint32_t type_full_scale(pxw_type type)
{
    return traits_of_type(type).full_scale;
}

PIXEL_FUNCTION bool type_is_float(pxw_type type)
{
    return type_full_scale(type) == 1;
}

PIXEL_FUNCTION uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

PIXEL_FUNCTION float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

PIXEL_FUNCTION float half_to_float(uint32_t half)
{
#ifdef __CUDA_ARCH__
    return __half2float(__ushort_as_half((unsigned short)half));
#else
    uint32_t magnitude = half & 0x7FFF;
    uint32_t normal = (magnitude << 13) + (magnitude >= F16_INFINITY ? 224U << 23 : 112U << 23);
    uint32_t denormal = float_bits((float)(int32_t)magnitude * 0x1p-24F);
    return float_from_bits((half & 0x8000) << 16 | (magnitude < 0x400 ? denormal : normal));
#endif
}

/* Rounds to nearest even; not for NaN. */
PIXEL_FUNCTION uint32_t float_to_half(float value)
{
#ifdef __CUDA_ARCH__
    return __half_as_ushort(__float2half_rn(value));
#else
    uint32_t magnitude = float_bits(value) & ~SIGN_BIT;
    /* Beside 0.5 a float's last place is that of a denormal half, so the addition rounds. */
    uint32_t denormal = float_bits(float_from_bits(magnitude) + 0.5F) - float_bits(0.5F);
    uint32_t normal = (magnitude - (112U << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    uint32_t half = magnitude >= float_bits(65536.0F)  ? F16_INFINITY
                    : magnitude < float_bits(0x1p-14F) ? denormal
                                                       : normal;
    return (float_bits(value) >> 16 & 0x8000) | half;
#endif
}

/* Clamps to [0, full], with NaN as 0, and rounds to nearest even. */
PIXEL_FUNCTION uint32_t float_to_integer(float value, uint32_t full)
{
#ifdef __CUDA_ARCH__
    return min(__float2uint_rn(value), full);
#else
    /* On the bits, which positive floats are ordered by: compilers make better vectors of that. */
    int32_t positive = (int32_t)float_bits(value) & -(value > 0);
    int32_t limit = (int32_t)float_bits((float)full);
    float clamped = float_from_bits((uint32_t)(positive < limit ? positive : limit));
    /* Beside 2^23 a float's last place is 1, so the addition rounds. */
    return float_bits(clamped + 0x1p23F) & 0xFFFF;
#endif
}

PIXEL_FUNCTION float sample_widen(uint32_t bits, pxw_type type)
{
    switch (type) {
    case PXW_F32:
        return float_from_bits(bits);
    case PXW_F16:
        return half_to_float(bits);
    case PXW_BF16:
        return float_from_bits(bits << 16);
    case PXW_U8:
    case PXW_U16:
    case PXW_TYPE_AUTO:
        break;
    }
    return (float)(int32_t)bits;
}

PIXEL_FUNCTION uint32_t sample_narrow(float value, pxw_type type)
{
    switch (type) {
    case PXW_F32:
        return isnan(value) ? F32_QUIET_NAN : float_bits(value);
    case PXW_F16:
        return isnan(value) ? F16_QUIET_NAN : float_to_half(value);
    case PXW_BF16:
        return isnan(value) ? F32_QUIET_NAN >> 16 : ROUND_TO_TOP_HALF(float_bits(value));
    case PXW_U8:
    case PXW_U16:
    case PXW_TYPE_AUTO:
        break;
    }
    return float_to_integer(value, type_full_scale(type));
}

PIXEL_FUNCTION uint32_t sample_of_full_scale(pxw_type type)
{
    return sample_narrow((float)type_full_scale(type), type);
}

#endif
