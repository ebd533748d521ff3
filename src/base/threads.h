/* Starts threads. One that cannot start is no error: its work is left to the others. */
#ifndef PIXWEFT_BASE_THREADS_H
#define PIXWEFT_BASE_THREADS_H

#include <pthread.h>

#define MAX_THREADS 1024

typedef void *thread_function(void *argument);

/* Returns how many started. They have all signals blocked, so that the application's handlers run
 * on its own threads, and inherit the caller's floating-point mode. */
int threads_start(pthread_t *thread, int count, thread_function *function, void *argument);

void threads_join(const pthread_t *thread, int count);

/* Runs the function on the caller's thread and on up to `count - 1` more, and waits for all. */
void threads_run(int count, thread_function *function, void *argument);

#endif
