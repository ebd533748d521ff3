/* A progress callback that checks what it is promised, and cancels when it is asked to. */
#ifndef PIXWEFT_TESTS_SUPPORT_WATCHER_H
#define PIXWEFT_TESTS_SUPPORT_WATCHER_H

#include <criterion/criterion.h>
#include <pthread.h>

typedef struct watcher {
    pthread_t caller;
    int cancel_at; /* The number of the report, from 1; 0 for none. */
    int reports;
    double done, longest_stride;
} watcher;

static inline watcher watcher_cancelling_at(int report)
{
    return (watcher){.caller = pthread_self(), .cancel_at = report};
}

static inline bool watch(void *user, double done)
{
    watcher *it = user;
    if (!pthread_equal(pthread_self(), it->caller) || !(done >= it->done && done <= 1) ||
        (it->cancel_at && it->reports >= it->cancel_at))
        cr_assert_fail("report %d, of %g after %g, is out of turn", it->reports, done, it->done);
    it->longest_stride =
        done - it->done > it->longest_stride ? done - it->done : it->longest_stride;
    it->done = done;
    return ++it->reports != it->cancel_at;
}

#endif
