/* What a kernel's source knows of the instruction set that it is compiled for. */
#ifndef PIXWEFT_CPU_KERNELS_TARGET_H
#define PIXWEFT_CPU_KERNELS_TARGET_H

#include "cpu/kernels/kernels.h"

#if defined(TARGET_AVX512)
#define TARGETED(name) name##_avx512
#elif defined(TARGET_AVX2)
#define TARGETED(name) name##_avx2
#else
#define TARGETED(name) name##_baseline
#endif

/* A function whose callers pass constants, and get a loop made for them. */
#define TEMPLATE static inline __attribute__((always_inline))

/* No turn of the next loop depends on memory that another writes. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Calls a template with `type` as a constant last argument. */
#define FOR_TYPE(type, ...)                                                                        \
    switch ((int)(type)) {                                                                         \
        SAMPLE_TYPES(TYPE_CASE, __VA_ARGS__)                                                       \
    default:                                                                                       \
        __builtin_unreachable();                                                                   \
    }
#define TYPE_CASE(type, name, bytes, full, function, ...)                                          \
    case type:                                                                                     \
        function(__VA_ARGS__, type);                                                               \
        break;

/* The same for the `size` of a sample. */
#define FOR_SIZE(size, function, ...)                                                              \
    ((size) == 1   ? function(__VA_ARGS__, 1)                                                      \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                      \
                   : function(__VA_ARGS__, 4))

typedef uint16_t loose_u16 __attribute__((aligned(1), may_alias));
typedef uint32_t loose_u32 __attribute__((aligned(1), may_alias));

TEMPLATE uint32_t load_sample(const char *samples, size_t index, int size)
{
    return size == 1   ? ((const uint8_t *)samples)[index]
           : size == 2 ? ((const loose_u16 *)samples)[index]
                       : ((const loose_u32 *)samples)[index];
}

TEMPLATE void store_sample(char *samples, size_t index, int size, uint32_t bits)
{
    if (size == 1)
        ((uint8_t *)samples)[index] = (uint8_t)bits;
    else if (size == 2)
        ((loose_u16 *)samples)[index] = (uint16_t)bits;
    else
        ((loose_u32 *)samples)[index] = bits;
}

TEMPLATE float value_at(const char *samples, size_t index, pxw_type type)
{
    return sample_widen(load_sample(samples, index, type_size(type)), type);
}

TEMPLATE void widen(float *values, const char *samples, size_t count, pxw_type type)
{
    for (size_t i = 0; i < count; i++)
        values[i] = value_at(samples, i, type);
}

/* Volatile keeps the loop scalar, which is faster than vectors built a lane at a time. */
TEMPLATE void gather_values(uint32_t *to, const volatile uint32_t *from, const uint32_t *offsets,
                            uint32_t mask, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        to[i] = from[offsets[i] & mask];
}

TEMPLATE void scatter_values(uint32_t *to, const uint32_t *from, const uint32_t *offsets,
                             size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        to[offsets[i]] = from[i];
}

void TARGETED(add_layout_kernels)(kernels *table);
void TARGETED(add_sample_kernels)(kernels *table);
void TARGETED(add_mean_kernels)(kernels *table);
void TARGETED(add_colour_kernels)(kernels *table);
void TARGETED(add_yuv_kernels)(kernels *table);
void TARGETED(add_packed_kernels)(kernels *table);
void TARGETED(add_look_up_kernel)(kernels *table);
void TARGETED(add_statistics_kernels)(kernels *table);
void TARGETED(add_bare_key_kernels)(kernels *table);
void TARGETED(add_filter_kernels)(kernels *table);
void TARGETED(add_byte_kernels)(kernels *table);
void TARGETED(add_straightening_kernels)(kernels *table);
void TARGETED(add_key_kernels)(kernels *table);
void TARGETED(add_digit_kernels)(kernels *table);
void TARGETED(add_sort_kernel)(kernels *table);
void TARGETED(add_short_span_kernel)(kernels *table);

#endif
