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
TEMPLATE void scale_by_avx(char *to, const char *from, const scale_pattern *pattern,
                           pxw_type from_type, pxw_type to_type)
{
    const floats *factor = (const floats *)pattern->factor,
                 *addend = (const floats *)pattern->addend;
    UNROLLED
    for (int first = 0; first < PATTERN_LENGTH / LANES; first += 4) {
        floats value[4];
        UNROLLED
        for (int i = first; i < first + 4; i++)
            value[i - first] =
                widen_lanes(from + i * LANES * type_size(from_type), from_type) * factor[i] +
                addend[i];
        narrow_lanes(to + first * LANES * type_size(to_type), value, to_type);
    }
}
#endif

TEMPLATE void scale_block(char *to, const char *from, const scale_pattern *pattern,
                          pxw_type from_type, pxw_type to_type)
{
#ifdef AVX
    if (from_type != to_type || !type_is_float(to_type) || !pattern->keeps) {
        scale_by_avx(to, from, pattern, from_type, to_type);
        return;
    }
#endif
    scale_once(to, from, PATTERN_LENGTH, pattern, from_type, to_type);
}

TEMPLATE void scale_between(char *to, const char *from, size_t count, const scale_pattern *pattern,
                            bool stream, pxw_type from_type, pxw_type to_type)
{
    size_t block_size = PATTERN_LENGTH * (size_t)type_size(to_type);
    stream &= starts_line(to);
    for (; count >= PATTERN_LENGTH; count -= PATTERN_LENGTH) {
        alignas(CACHE_LINE) char block[PATTERN_LENGTH * sizeof(float)];
        read_ahead(from, PATTERN_LENGTH * (size_t)type_size(from_type), false);
        scale_block(stream ? block : to, from, pattern, from_type, to_type);
        if (stream)
            stream_lines(to, block, block_size);
        from += (ptrdiff_t)PATTERN_LENGTH * type_size(from_type);
        to += block_size;
    }
    scale_once(to, from, count, pattern, from_type, to_type);
}

TEMPLATE void scale_from(char *to, const char *from, size_t count, const scale_pattern *pattern,
                         bool stream, pxw_type from_type)
{
    FOR_TYPE(pattern->to, scale_between, to, from, count, pattern, stream, from_type);
}

static void scale(char *to, const char *from, size_t count, const scale_pattern *pattern,
                  bool stream)
{
    FOR_TYPE(pattern->from, scale_from, to, from, count, pattern, stream);
}

TEMPLATE void widen(float *values, const char *samples, size_t count, pxw_type type)
{
    for (size_t i = 0; i < count; i++)
        values[i] = sample_widen(load_sample(samples, i, type_size(type)), type);
}

/* In as many sums as the widest vectors hold, so that every instruction set adds in one order. */
static double sum_finite(const float *values, size_t count)
{
    enum {
        SUMS = 32
    };
    double sum[SUMS] = {0};
    for (size_t first = 0; first < count; first += SUMS)
        for (size_t i = 0; i < smaller(SUMS, count - first); i++)
            sum[i] += fabsf(values[first + i]) < INFINITY ? values[first + i] : 0.0F;
    for (size_t i = 1; i < SUMS; i++)
        sum[0] += sum[i];
    return sum[0];
}

static float float_of_key(uint32_t key)
{
    return float_from_bits(key < SIGN_BIT ? SIGN_BIT | (SIGN_BIT - key) : key - SIGN_BIT);
}

static size_t measure(image_totals *totals, int channel, const char *samples, size_t count,
                      pxw_type type)
{
    alignas(CACHE_LINE) float values[CHUNK];
    FOR_TYPE(type, widen, values, samples, count);
    /* Compilers will take the least of integers in vectors, but not of floats. */
    uint32_t low = float_key(totals->channel[channel].min, (key_order){0});
    uint32_t high = float_key(totals->channel[channel].max, (key_order){0});
    uint32_t nans = 0, others = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t magnitude = float_bits(values[i]) & ~SIGN_BIT;
        uint32_t key = float_key(values[i], (key_order){0});
        uint32_t ignored = magnitude >= F32_INFINITY ? UINT32_MAX : 0;
        low = (key | ignored) < low ? key | ignored : low;
        high = (key & ~ignored) > high ? key & ~ignored : high;
        nans += magnitude > F32_INFINITY;
        others += magnitude == F32_INFINITY;
    }
    totals->channel[channel].min = float_of_key(low);
    totals->channel[channel].max = float_of_key(high);
    totals->channel[channel].sum += sum_finite(values, count);
    totals->channel[channel].nans += nans;
    totals->channel[channel].infinities += others;
    size_t finite = nans + others > 0 ? 0 : count;
    while (finite < count && isfinite(values[finite]))
        finite++;
    return finite;
}

void TARGETED(add_sample_kernels)(kernels *table)
{
    table->scale = scale;
    table->measure = measure;
}
