#include "tools/timing/timing.h"

#include <stdlib.h>
#include <time.h>

double clock_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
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
