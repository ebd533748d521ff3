/* Kernels that part records into buckets by their keys' leading digit. */
#include "cpu/kernels/target.h"

static key_range find_range(const uint32_t *keys, size_t count)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = keys[i] < low ? keys[i] : low;
        high = keys[i] > high ? keys[i] : high;
    }
    return (key_range){low, high};
}

static void count_digits(uint32_t *counts, const uint32_t *keys, size_t count, digit_rule rule)
{
    for (size_t i = 0; i < count; i++)
        counts[(keys[i] - rule.base) >> rule.shift]++;
}

TEMPLATE void distribute_words(records to, uint32_t *next, records from, size_t count,
                               digit_rule rule, int words)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t key = from.key[i], place = next[(key - rule.base) >> rule.shift]++;
        to.key[place] = key;
        for (int w = 0; w < words; w++)
            to.word[w][place] = from.word[w][i];
    }
}

static void distribute(const records *to, uint32_t *next, const records *from, size_t count,
                       digit_rule rule)
{
    if (from->words == 0)
        distribute_words(*to, next, *from, count, rule, 0);
    else if (from->words == 1)
        distribute_words(*to, next, *from, count, rule, 1);
    else
        distribute_words(*to, next, *from, count, rule, from->words);
}

void TARGETED(add_bucket_kernels)(kernels *table)
{
    table->find_range = find_range;
    table->count_digits = count_digits;
    table->distribute = distribute;
}
