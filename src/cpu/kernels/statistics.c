/* Kernels that measure and count runs of samples. */
#include "cpu/kernels/vector.h"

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

/* Of so many `rows` of PATTERN_LENGTH bytes, some columns. */
TEMPLATE void measure_columns(byte_totals *restrict totals, const uint8_t *restrict bytes,
                              size_t first, size_t end, size_t rows)
{
    for (size_t i = first; i < end; i++) {
        uint8_t min = totals->min[i], max = totals->max[i];
        uint16_t sum = 0;
        UNROLLED
        for (size_t row = 0; row < rows; row++) {
            uint8_t byte = bytes[row * PATTERN_LENGTH + i];
            min = byte < min ? byte : min;
            max = byte > max ? byte : max;
            sum += byte;
        }
        totals->min[i] = min;
        totals->max[i] = max;
        totals->sum[i] += sum;
    }
}

static void measure_bytes(byte_totals *totals, const uint8_t *bytes, size_t count)
{
    const size_t rows = 8, block = rows * PATTERN_LENGTH;
    for (; count >= block; count -= block, bytes += block) {
        for (size_t first = 0; first < PATTERN_LENGTH; first += CACHE_LINE) {
            read_ahead((const char *)bytes + rows * first, rows * CACHE_LINE, true);
            measure_columns(totals, bytes, first, first + CACHE_LINE, rows);
        }
    }
    for (size_t done = 0; done < count; done += PATTERN_LENGTH)
        measure_columns(totals, bytes + done, 0, smaller(count - done, PATTERN_LENGTH), 1);
}

enum {
    GROUP_SIZE = 64
};

/* Whether a pass after the first may count any of a group. It is quick because it ignores signs. */
TEMPLATE bool may_count(const char *samples, search_digit digit, pxw_type type)
{
    int size = type_size(type), open_bits = digit.bits + digit.shift;
    uint32_t sign = type_is_float(type) ? 1U << (8 * size - 1) : 0;
    uint32_t first = digit.found << open_bits, breadth = (1U << open_bits) - 1;
    uint32_t least = first >= sign ? first - sign : sign - first - breadth, nearest = UINT32_MAX;
    for (size_t i = 0; i < GROUP_SIZE; i++) {
        uint32_t above = (load_sample(samples, i, size) & ~sign) - least;
        nearest = above < nearest ? above : nearest;
    }
    return nearest <= breadth;
}

TEMPLATE uint32_t bin_of(uint32_t sample, search_digit digit, pxw_type type)
{
    uint32_t bin = (sample_order(sample, type) >> digit.shift) - (digit.found << digit.bits);
    uint32_t none = 1U << digit.bits;
    bin = sample_is_finite(sample, type) ? bin : none;
    return bin < none ? bin : none;
}

TEMPLATE void count_bins_of(uint32_t *bins, const char *samples, size_t count, search_digit digit,
                            pxw_type type)
{
    int size = type_size(type);
    bool first_pass = digit.bits + digit.shift == 8 * size;
    uint32_t copy_start[GROUP_SIZE], bin[GROUP_SIZE];
    for (uint32_t i = 0; i < GROUP_SIZE; i++)
        copy_start[i] = i % BIN_COPIES * (uint32_t)bins_pitch(digit.bits);
    for (; count >= GROUP_SIZE; count -= GROUP_SIZE, samples += (ptrdiff_t)GROUP_SIZE * size) {
        if (!first_pass && !may_count(samples, digit, type))
            continue;
        for (size_t i = 0; i < GROUP_SIZE; i++)
            bin[i] = copy_start[i] + bin_of(load_sample(samples, i, size), digit, type);
#pragma GCC unroll 16
        for (size_t i = 0; i < GROUP_SIZE; i++)
            bins[bin[i]]++;
    }
    for (size_t i = 0; i < count; i++)
        bins[bin_of(load_sample(samples, i, size), digit, type)]++;
}

static void count_bins(uint32_t *bins, const char *samples, size_t count, search_digit digit,
                       pxw_type type)
{
    FOR_TYPE(type, count_bins_of, bins, samples, count, digit);
}

void TARGETED(add_statistics_kernels)(kernels *table)
{
    table->count_bins = count_bins;
    table->measure = measure;
    table->measure_bytes = measure_bytes;
}
