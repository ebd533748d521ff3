/* Sorts the luminance codes of a photograph without moving them. Nearly all its pixels have the
 * colour that their luminance was first seen with, and the others are called strays.
 *
 *     1. count   each slice of the line counts every key, and notes its first colour and its strays
 *     2. place   the counts become runs of one colour, and each stray learns its place in its run
 *     3. fill    the result is written from the runs, and the strays are put right
 *
 * Noise is nearly all strays, which shows within some thousand pixels. */
#ifndef PIXWEFT_CPU_SORT_COUNTED_H
#define PIXWEFT_CPU_SORT_COUNTED_H

#include "cpu/sort/radix.h"

typedef struct colour_counter {
    const machine *machine;
    int workers;
    size_t slices, most_strays; /* The latter for each slice. */
    size_t *stray_counts;
    uint32_t *tallies;
    struct stray *strays;
    struct colour_run *runs;
    uint32_t *patches, *first_patch;
} colour_counter;

/* Whether a line is long enough for a table of every key for each worker. */
bool counting_pays(size_t length, int workers);

colour_counter counter_take(const machine *machine, arena *arena, size_t length, int workers);

/* Returns false, with nothing written, if there are too many strays. */
bool counter_sort(const colour_counter *counter, size_t length, record_reader *read,
                  record_writer *write, void *owner);

#endif
