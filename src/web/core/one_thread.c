/* Stands in for base/threads.c and base/quota.c. */
#include "base/quota.h"
#include "base/threads.h"

int threads_start(pthread_t *thread, int count, thread_function *function, void *argument)
{
    (void)thread, (void)count, (void)function, (void)argument;
    return 0;
}

void threads_join(const pthread_t *thread, int count)
{
    (void)thread, (void)count;
}

int usable_cores(void)
{
    return 1;
}
