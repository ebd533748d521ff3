/* Kernels that do arithmetic on runs of samples. */
#include "cpu/kernels/vector.h"

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
#include "cpu/kernels/avx_samples.h"
#endif

TEMPLATE void scale_once(char *to, const char *from, size_t count, const scale_pattern *pattern,
                         pxw_type from_type, pxw_type to_type)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = load_sample(from, i, type_size(from_type));
        float value =
            scale_value(sample_widen(bits, from_type), pattern->factor[i], pattern->addend[i]);
        uint32_t result = sample_narrow(value, to_type);
        /* Only a NaN does not come through a factor of one as it was. */
        if (from_type == to_type && type_is_float(to_type))
            result ^= (result ^ bits) & pattern->kept[i];
        store_sample(to, i, type_size(to_type), result);
    }
}

#ifdef AVX
TEMPLATE void scale_by_avx(char *to, const char *from, const scale_pattern *pattern, bool stream,
                           pxw_type from_type, pxw_type to_type)
{
    const floats *factor = (const floats *)pattern->factor,
                 *addend = (const floats *)pattern->addend;
    int group = (int)sizeof(float) / type_size(to_type);
    UNROLLED
    for (int first = 0; first < PATTERN_LENGTH / LANES; first += group, to += sizeof(vector)) {
        floats value[4];
        UNROLLED
        for (int i = first; i < first + group; i++)
            value[i - first] =
                widen_lanes(from + i * LANES * type_size(from_type), from_type) * factor[i] +
                addend[i];
        if (stream)
            STREAM((vector *)to, narrow_lanes(value, to_type));
        else
            *(loose_vector *)to = narrow_lanes(value, to_type);
    }
}
#endif

TEMPLATE void scale_block(char *to, const char *from, const scale_pattern *pattern, bool stream,
                          pxw_type from_type, pxw_type to_type)
{
#ifdef AVX
    if (from_type != to_type || !type_is_float(to_type) || !pattern->keeps) {
        stream ? scale_by_avx(to, from, pattern, true, from_type, to_type)
               : scale_by_avx(to, from, pattern, false, from_type, to_type);
        return;
    }
#endif
    alignas(CACHE_LINE) char block[PATTERN_LENGTH * sizeof(float)];
    scale_once(stream ? block : to, from, PATTERN_LENGTH, pattern, from_type, to_type);
    if (stream)
        stream_lines(to, block, PATTERN_LENGTH * (size_t)type_size(to_type));
}

TEMPLATE void scale_between(char *to, const char *from, size_t count, const scale_pattern *pattern,
                            bool stream, pxw_type from_type, pxw_type to_type)
{
    size_t block_size = PATTERN_LENGTH * (size_t)type_size(to_type);
    stream &= starts_line(to);
    alignas(CACHE_LINE) char block[PATTERN_LENGTH * sizeof(float)];
    for (; count >= PATTERN_LENGTH; count -= PATTERN_LENGTH) {
        read_ahead(from, PATTERN_LENGTH * (size_t)type_size(from_type), false);
        scale_block(pattern->spaced ? block : to, from, pattern, stream, from_type, to_type);
        if (pattern->spaced)
            store_spaced(to, block, PATTERN_LENGTH / 4, (size_t)type_size(to_type));
        from += (ptrdiff_t)PATTERN_LENGTH * type_size(from_type);
        to += block_size;
    }
    scale_once(pattern->spaced ? block : to, from, count, pattern, from_type, to_type);
    if (pattern->spaced)
        store_spaced(to, block, divide_up(count, 4), (size_t)type_size(to_type));
}

TEMPLATE void scale_from(char *to, const char *from, size_t count, const scale_pattern *pattern,
                         bool stream, pxw_type from_type)
{
    FOR_TYPE(pattern->to, scale_between, to, from, count, pattern, stream, from_type)
}

static void scale(char *to, const char *from, size_t count, const scale_pattern *pattern,
                  bool stream)
{
    FOR_TYPE(pattern->from, scale_from, to, from, count, pattern, stream);
}

TEMPLATE void narrow(char *samples, const float *values, size_t count, pxw_type type)
{
    for (size_t i = 0; i < count; i++)
        store_sample(samples, i, type_size(type), sample_narrow(values[i], type));
}

static void shape(char *to, pxw_type to_type, const char *from, pxw_type from_type, size_t count,
                  shaping rule)
{
    alignas(CACHE_LINE) float values[CHUNK], results[CHUNK];
    FOR_TYPE(from_type, widen, values, from, count);
    shape_values(results, values, (int)count, rule);
    FOR_TYPE(to_type, narrow, to, results, count);
}

void TARGETED(add_sample_kernels)(kernels *table)
{
    table->scale = scale;
    table->shape = shape;
}
