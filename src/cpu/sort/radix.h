/* The stable sort of more records than the cache holds: a radix sort, first digit first.
 *
 *     1. count       each thread makes a histogram of the leading digits in its slices
 *     2. distribute  every record goes to its digit's bucket, from `home` to `away` or back
 *     3. finish      a thread sorts a bucket in the cache, or parts it again if it is too large
 *
 * So most records cross memory once, where a sort from the last digit would take three passes. */
#ifndef PIXWEFT_CPU_SORT_RADIX_H
#define PIXWEFT_CPU_SORT_RADIX_H

#include "cpu/machine.h"

/* Runs of the pool in which all workers sort once: to count, to distribute and to finish. */
#define RADIX_ROUNDS ((size_t)3)

/* Fills `into` with at most CHUNK records. Each one is asked for twice. */
typedef void record_reader(void *owner, size_t first, size_t count, const records *into);

/* Takes records that are in their final order, and may change them. */
typedef void record_writer(void *owner, size_t first, size_t count, const records *sorted);

typedef struct radix_sorter {
    const machine *machine;
    int workers;
    records home, away;
    uint32_t *histograms;
    char *workspaces;
    size_t workspace_size;
} radix_sorter;

/* Takes room for `capacity` records. */
radix_sorter radix_take(const machine *machine, arena *arena, size_t capacity, int values,
                        int key_shift);

/* The same with no `home`, for records that lie in planes of the caller's. */
radix_sorter radix_take_spare(const machine *machine, arena *arena, size_t capacity, int values,
                              int key_shift, size_t workers);

/* Stands for every worker, where the caller is not itself a task of the pool. */
#define ALL_WORKERS (-1)

/* Sorts some of the records in `home` in place. */
void radix_sort(const radix_sorter *sorter, size_t first, size_t count, int worker);

/* Sorts records that are elsewhere, with keys up to `largest`. Nothing is written until all have
 * been read. */
void radix_sort_through(const radix_sorter *sorter, size_t count, uint32_t largest,
                        record_reader *read, record_writer *write, void *owner);

/* Sorts the first records in `home`, for a writer, as the rest of the pool's present part. */
void radix_sort_out(const radix_sorter *sorter, size_t count, record_writer *write, void *owner);

#endif
