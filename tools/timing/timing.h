/* Median times of repeated work, for the benchmark and the layout demo. */
#ifndef PIXWEFT_TOOLS_TIMING_H
#define PIXWEFT_TOOLS_TIMING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TIMING_MOST_RUNS 64

/* Both functions get the number of the run, by which they can rotate buffers. Run 0 warms up. */
typedef struct timed_work {
    void (*run)(void *data, int number);
    void (*prepare)(void *data, int number); /* Not timed; may be NULL. */
    void *data;
    int runs;
} timed_work;

double clock_seconds(void);

/* Leaves the values in rising order. */
double median_of(double *values, int count);

double seconds_by_clock(const timed_work *work);

/* The mean of `runs` runs in a row on this thread, with no warming up or preparing. Time in which
 * other programs had the core does not count. */
double seconds_on_core(const timed_work *work);

/* For work on CUDA's default stream, by events, with all runs queued before the first one starts.
 * Prints the cause and exits if CUDA fails. */
double seconds_on_gpu(const timed_work *work);

/* memcpy() between device pointers, queued on that stream. */
void *copy_on_gpu(void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
