/* The stable sort of more records than the cache holds. They are parted into buckets by the leading
 * digit of their keys, again if need be, until a bucket can be finished in the cache. */
#ifndef PIXWEFT_CPU_RADIX_H
#define PIXWEFT_CPU_RADIX_H

#include "cpu/machine.h"

/* Fills `into` with at most CHUNK records. Each one is asked for twice. */
typedef void record_reader(void *owner, size_t first, size_t count, const records *into);

/* Takes records that have found their place, and may change them. */
typedef void record_writer(void *owner, size_t first, size_t count, const records *sorted);

typedef struct radix_sorter {
    const machine *machine;
    int workers;
    records home, away;
    uint32_t *tables;
    char *workspaces;
    size_t workspace_size;
} radix_sorter;

/* Takes room for `capacity` records. */
radix_sorter radix_take(const machine *machine, arena *arena, size_t capacity, int words,
                        int key_shift);

/* Stands for every worker, where the caller is not itself a task of the pool. */
#define ALL_WORKERS (-1)

/* Sorts some of the records in `home` in place. */
void radix_sort(const radix_sorter *sorter, size_t first, size_t count, int worker);

/* Sorts records that are elsewhere, with keys up to `largest`. Nothing is written until all have
 * been read. */
void radix_sort_through(const radix_sorter *sorter, size_t count, uint32_t largest,
                        record_reader *read, record_writer *write, void *owner);

#endif
