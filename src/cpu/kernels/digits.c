/* Kernels that sort by digits. In the cache that goes from the last digit to the first, and codes
 * move themselves while other records are sorted by index. Beyond it, sort/radix.c parts records by
 * their first digit. */
#include "cpu/kernels/cached_sort.h"

typedef struct pass {
    digit_rule rule;
    uint32_t mask;
} pass;

TEMPLATE uint32_t digit_in(pass pass, uint32_t key)
{
    return digit_of(key, pass.rule) & pass.mask;
}

#define ONE_BEFORE(i) (LANES - 1 + (i))
#define TWO_BEFORE(i) (LANES - 2 + (i))
#define FOUR_BEFORE(i) (LANES - 4 + (i))
#define EIGHT_BEFORE(i) ((LANES >= 8 ? LANES - 8 : 0) + (i))
#define LAST_LANE(i) (LANES - 1)

static void counts_to_offsets(vector *counts, size_t digits)
{
    vector none = {0}, earlier = {0};
    for (size_t i = 0; i < divide_up(digits, LANES); i++) {
        vector sums = counts[i];
        sums += SHUFFLE(none, sums, ONE_BEFORE);
        sums += SHUFFLE(none, sums, TWO_BEFORE);
        sums += SHUFFLE(none, sums, FOUR_BEFORE);
        sums += SHUFFLE(none, sums, EIGHT_BEFORE);
        counts[i] = earlier + sums - counts[i];
        earlier += SHUFFLE(sums, sums, LAST_LANE);
    }
}

/* `from` holds the keys, or indices into them. */
TEMPLATE void sort_by_digit(uint32_t *to, const uint32_t *from, const uint32_t *keys, size_t count,
                            pass pass, size_t digits, bool by_index)
{
    alignas(vector) uint32_t next[MAX_DIGITS];
    memset(next, 0, divide_up(digits, LANES) * sizeof(vector));
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        next[digit_in(pass, keys[i])]++;
    counts_to_offsets((vector *)next, digits);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t item = from[i];
        to[next[digit_in(pass, by_index ? keys[item] : item)]++] = item;
    }
}

void TARGETED(sort_by_digits)(const records *records, size_t count, digit_rule rule,
                              uint32_t largest, uint32_t *workspace)
{
    size_t bits = (size_t)bit_length(largest | 1);
    size_t widest = smaller(MAX_DIGIT_BITS, (size_t)bit_length((uint32_t)count) + 1);
    int width = (int)divide_up(bits, divide_up(bits, widest));
    bool by_index = records->values > 0;
    uint32_t *from = by_index ? workspace + count : records->key, *to = workspace;
    for (size_t i = 0; by_index && i < count; i++)
        from[i] = (uint32_t)i;
    for (; largest > 0; largest >>= width, rule.shift += width) {
        pass pass = {rule, (1U << width) - 1};
        size_t digits = smaller(largest, pass.mask) + 1;
        if (by_index)
            sort_by_digit(to, from, records->key, count, pass, digits, true);
        else
            sort_by_digit(to, from, from, count, pass, digits, false);
        uint32_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (by_index)
        TARGETED(reorder)(records, count, from, UINT32_MAX, to);
    else if (from != records->key)
        memcpy(records->key, from, count * sizeof *from);
}

static void count_digits(uint32_t *counts, const uint32_t *keys, size_t count, digit_rule rule)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        counts[digit_of(keys[i], rule)]++;
}

/* There are too many buckets for the processor to see that each is filled in order. */
TEMPLATE void put(uint32_t *to, uint32_t value)
{
    __builtin_prefetch(offset_address(to, CACHE_LINE), 1);
    *to = value;
}

TEMPLATE void distribute_values(records to, uint32_t *next, records from, size_t count,
                                digit_rule rule, int values)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t key = from.key[i], offset = next[digit_of(key, rule)]++;
        put(to.key + offset, key);
        for (int w = 0; w < values; w++)
            put(to.value[w] + offset, from.value[w][i]);
    }
}

static void distribute(const records *to, uint32_t *next, const records *from, size_t count,
                       digit_rule rule)
{
    if (from->values == 0)
        distribute_values(*to, next, *from, count, rule, 0);
    else if (from->values == 1)
        distribute_values(*to, next, *from, count, rule, 1);
    else
        distribute_values(*to, next, *from, count, rule, from->values);
}

void TARGETED(add_digit_kernels)(kernels *table)
{
    table->count_digits = count_digits;
    table->distribute = distribute;
}
