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

TEMPLATE void widen(float *values, const char *samples, size_t count, pxw_type type)
{
    for (size_t i = 0; i < count; i++)
        values[i] = sample_widen(load_sample(samples, i, type_size(type)), type);
}

/* In as many sums as the widest vectors hold, so that every instruction set adds in one order. */
static double sum_of(float values[CHUNK], size_t count)
{
    enum {
        SUMS = 32
    };
    double sum[SUMS] = {0};
    memset(values + count, 0, -count % SUMS * sizeof *values);
    for (size_t first = 0; first < count; first += SUMS)
        for (size_t i = 0; i < SUMS; i++)
            sum[i] += values[first + i];
    for (size_t i = 1; i < SUMS; i++)
        sum[0] += sum[i];
    return sum[0];
}

/* Turns a float's bits into an integer of the same order, and back. Compilers will take the least
 * of integers in vectors, but not of floats. */
TEMPLATE int32_t in_order(int32_t bits)
{
    return bits ^ (bits >> 31 & INT32_MAX);
}

static void extend_range(float *min, float *max, const float *values, size_t count)
{
    int32_t low = in_order((int32_t)float_bits(*min)), high = in_order((int32_t)float_bits(*max));
    for (size_t i = 0; i < count; i++) {
        int32_t rank = in_order((int32_t)float_bits(values[i]));
        low = rank < low ? rank : low;
        high = rank > high ? rank : high;
    }
    *min = float_from_bits((uint32_t)in_order(low));
    *max = float_from_bits((uint32_t)in_order(high));
}

static size_t measure(image_totals *totals, int channel, const char *samples, size_t count,
                      pxw_type type)
{
    alignas(CACHE_LINE) float values[CHUNK];
    FOR_TYPE(type, widen, values, samples, count)
    uint32_t nans = 0, infinities = 0;
    for (size_t i = 0; i < count && type_is_float(type); i++) {
        nans += (float_bits(values[i]) & ~SIGN_BIT) > F32_INFINITY;
        infinities += (float_bits(values[i]) & ~SIGN_BIT) == F32_INFINITY;
    }
    size_t leading = nans + infinities > 0 ? 0 : count;
    while (leading < count && isfinite(values[leading]))
        leading++;
    size_t finite = leading;
    for (size_t i = leading; i < count; i++) {
        values[finite] = values[i];
        finite += isfinite(values[i]) != 0;
    }
    extend_range(&totals->channel[channel].min, &totals->channel[channel].max, values, finite);
    totals->channel[channel].sum += sum_of(values, finite);
    totals->channel[channel].nans += nans;
    totals->channel[channel].infinities += infinities;
    return leading;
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

TEMPLATE void count_bins_of(uint32_t *bins, const char *samples, size_t count, uint32_t found,
                            int pass, pxw_type type)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bin = search_bin(found, pass, load_sample(samples, i, type_size(type)), type);
        if (bin < QUANTILE_BINS)
            bins[bin]++;
    }
}

static void count_bins(uint32_t *bins, const char *samples, size_t count, uint32_t found, int pass,
                       pxw_type type)
{
    FOR_TYPE(type, count_bins_of, bins, samples, count, found, pass);
}

void TARGETED(add_sample_kernels)(kernels *table)
{
    table->scale = scale;
    table->shape = shape;
    table->count_bins = count_bins;
    table->measure = measure;
}
