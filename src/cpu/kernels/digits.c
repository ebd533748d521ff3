/* A radix sort, last digit first. Codes move themselves; other records are sorted by index. */
#include "cpu/kernels/orders.h"

typedef struct pass {
    digit_rule rule;
    uint32_t mask;
    const uint32_t *keys;
} pass;

TEMPLATE uint32_t pass_digit(uint32_t key, pass pass)
{
    return digit_of(key, pass.rule) & pass.mask;
}

/* Neighbours often share a digit, and would wait for each other's counter. So work goes on from
 * both ends at once, each with counters of its own. */
TEMPLATE void sort_by_digit(uint32_t *to, const uint32_t *from, size_t count, pass pass,
                            bool by_index)
{
    uint32_t front[MAX_DIGITS], back[MAX_DIGITS];
    memset(front, 0, (pass.mask + 1) * sizeof *front);
    memset(back, 0, (pass.mask + 1) * sizeof *back);
    const uint32_t *keys = by_index ? pass.keys : from;
    size_t half = count / 2;
    for (size_t i = 0; i < half; i++) {
        front[pass_digit(keys[i], pass)]++;
        back[pass_digit(keys[count - 1 - i], pass)]++;
    }
    front[pass_digit(keys[half], pass)] += count % 2;
    for (uint32_t digit = 0, place = 0; digit <= pass.mask; digit++) {
        uint32_t size = front[digit] + back[digit];
        front[digit] = place;
        back[digit] = place += size;
    }
    for (size_t i = 0; i < half; i++) {
        uint32_t early = from[i], late = from[count - 1 - i];
        to[front[pass_digit(by_index ? keys[early] : early, pass)]++] = early;
        to[--back[pass_digit(by_index ? keys[late] : late, pass)]] = late;
    }
    if (count % 2 != 0)
        to[front[pass_digit(by_index ? keys[from[half]] : from[half], pass)]] = from[half];
}

void TARGETED(sort_by_digits)(const records *records, size_t count, digit_rule rule, int bits,
                              uint32_t *workspace)
{
    size_t widest = smaller(MAX_DIGIT_BITS, (size_t)bit_length((uint32_t)count) - 1);
    int width = (int)divide_up((size_t)bits, divide_up((size_t)bits, widest));
    bool by_index = records->words > 0;
    uint32_t *from = by_index ? workspace + count : records->key, *to = workspace;
    for (size_t i = 0; by_index && i < count; i++)
        from[i] = (uint32_t)i;
    for (; bits > 0; bits -= width, rule.shift += width) {
        pass pass = {rule, (1U << (bits < width ? bits : width)) - 1, records->key};
        if (by_index)
            sort_by_digit(to, from, count, pass, true);
        else
            sort_by_digit(to, from, count, pass, false);
        uint32_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (by_index)
        TARGETED(reorder)(records, count, from, UINT32_MAX, to);
    else if (from != records->key)
        memcpy(records->key, from, count * sizeof *from);
}
