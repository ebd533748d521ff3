/* The ways to sort a job's lines, among which methods.c chooses. */
#ifndef PIXWEFT_CPU_SORT_METHODS_H
#define PIXWEFT_CPU_SORT_METHODS_H

#include "cpu/sort/spans.h"

/* These return the size of the scratch they need, and do nothing else if `scratch` is NULL. */
size_t sort_short_lines(const machine *machine, const sort_job *job, void *scratch);
size_t sort_long_lines(const machine *machine, const sort_job *job, void *scratch);
size_t sort_long_bytes(const machine *machine, const sort_job *job, void *scratch);

/* How many threads would each take lines of their own, and how many would share one line. */
int short_line_workers(const machine *machine, const sort_job *job);
int long_line_workers(const machine *machine, const sort_job *job);

/* Whether sort_long_lines() first tries the way of counted.h. */
bool sort_is_counted(const machine *machine, const sort_job *job);

/* Whether sort_short_lines() leaves its bundles, then of at most CHUNK pixels, to
 * sort_tiny_lines(). */
bool lines_are_tiny(const sort_job *job);

void sort_tiny_lines(const pixel_sort *sort, bundle bundle, const loaded_pixels *loaded,
                     marked_line *all);

static inline size_t lines_in_batch(const sort_job *job)
{
    return (size_t)lines_count(&job->lines) * (size_t)view_count(&job->source);
}

#endif
