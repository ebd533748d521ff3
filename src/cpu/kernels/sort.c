/* The sort of records that fit in the cache. */
#include "cpu/kernels/target.h"

static void reorder(uint32_t *plane, const uint16_t *order, size_t count, uint32_t *spare)
{
    for (size_t i = 0; i < count; i++)
        spare[i] = plane[order[i]];
    memcpy(plane, spare, count * sizeof *plane);
}

static void sort_cached(const records *records, size_t count, void *workspace)
{
    uint32_t *spare = workspace;
    uint16_t *order = (uint16_t *)(spare + count), *other = order + count;
    for (size_t i = 0; i < count; i++)
        order[i] = (uint16_t)i;
    for (int shift = records->key_shift; shift < 32; shift += 8) {
        uint16_t next[257] = {0};
        for (size_t i = 0; i < count; i++)
            next[(records->key[i] >> shift & 0xFF) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            other[next[records->key[order[i]] >> shift & 0xFF]++] = order[i];
        uint16_t *sorted = other;
        other = order;
        order = sorted;
    }
    reorder(records->key, order, count, spare);
    for (int w = 0; w < records->words; w++)
        reorder(records->word[w], order, count, spare);
}

void TARGETED(add_sort_kernel)(kernels *table)
{
    table->sort_cached = sort_cached;
}
