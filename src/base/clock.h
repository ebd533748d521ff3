/* A clock for durations. */
#ifndef PIXWEFT_BASE_CLOCK_H
#define PIXWEFT_BASE_CLOCK_H

#include <time.h>

static inline double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif
