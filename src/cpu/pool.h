/* Threads that share out numbered tasks with their caller. */
#ifndef PIXWEFT_CPU_POOL_H
#define PIXWEFT_CPU_POOL_H

#include <stddef.h>

typedef struct pool pool;

/* No two tasks that run at once have the same `worker`, which counts from 0. */
typedef void task_function(void *shared, size_t task, int worker);

/* Starts up to `threads - 1` threads. NULL if memory runs out. */
pool *pool_start(int threads);

/* With the caller's, which is the only one that NULL has. */
int pool_threads(const pool *pool);

/* NULL is allowed. */
void pool_stop(pool *pool);

/* Returns when all tasks are done, by at most `workers` threads. One worker needs no pool. */
void pool_run(pool *pool, int workers, size_t tasks, task_function *function, void *shared);

#endif
