#include "tools/timing/timing.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double clock_seconds(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

static int by_value(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}

double seconds_by_clock(const timed_work *work)
{
    double seconds[TIMING_MOST_RUNS + 1];
    for (int number = 0; number <= work->runs; number++) {
        if (work->prepare)
            work->prepare(work->data, number);
        double start = clock_seconds();
        work->run(work->data, number);
        seconds[number] = clock_seconds() - start;
    }
    return median_of(seconds + 1, work->runs);
}

static long times_displaced(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw;
}

/* The thread's own clock only ticks in some sandboxes, so it is read only where it is needed. */
double seconds_on_core(const timed_work *work)
{
    long displaced = times_displaced();
    double own_start = seconds_on(CLOCK_THREAD_CPUTIME_ID), start = clock_seconds();
    for (int number = 0; number < work->runs; number++)
        work->run(work->data, number);
    double seconds = clock_seconds() - start;
    if (times_displaced() != displaced)
        seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - own_start;
    return seconds / work->runs;
}
