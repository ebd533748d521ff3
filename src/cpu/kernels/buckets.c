/* Kernels that part records into buckets by their keys' leading digit. */
#include "cpu/kernels/target.h"

static void count_digits(uint32_t *counts, const uint32_t *keys, size_t count, digit_rule rule)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        counts[digit_of(keys[i], rule)]++;
}

/* There are too many buckets for the processor to see that each is filled in order. */
TEMPLATE void put(uint32_t *place, uint32_t word)
{
    __builtin_prefetch(offset_address(place, CACHE_LINE), 1);
    *place = word;
}

TEMPLATE void distribute_words(records to, uint32_t *next, records from, size_t count,
                               digit_rule rule, int words)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t key = from.key[i], place = next[digit_of(key, rule)]++;
        put(to.key + place, key);
        for (int w = 0; w < words; w++)
            put(to.word[w] + place, from.word[w][i]);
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
    table->count_digits = count_digits;
    table->distribute = distribute;
}
