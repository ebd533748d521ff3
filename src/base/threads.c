#include "base/threads.h"

#include <signal.h>

/* glibc's 8 MiB would use up a limited address space, and musl's 128 KiB is too little. */
#define STACK_SIZE (2 << 20)

int threads_start(pthread_t *thread, int count, thread_function *function, void *argument)
{
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int started = 0;
    while (started < count && !pthread_create(&thread[started], &attributes, function, argument))
        started++;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return started;
}

void threads_join(const pthread_t *thread, int count)
{
    for (int i = 0; i < count; i++)
        pthread_join(thread[i], NULL);
}

void threads_run(int count, thread_function *function, void *argument)
{
    pthread_t thread[MAX_THREADS];
    int started =
        threads_start(thread, (count < MAX_THREADS ? count : MAX_THREADS) - 1, function, argument);
    function(argument);
    threads_join(thread, started);
}
