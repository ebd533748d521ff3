/* Threads that share out numbered tasks with their caller. */
#ifndef PIXWEFT_CPU_POOL_H
#define PIXWEFT_CPU_POOL_H

#include "base/meter.h"

typedef struct pool pool;

/* No two tasks that run at once have the same `worker`, which counts from 0. */
typedef void task_function(void *shared, size_t task, int worker);

/* Starts up to `threads - 1` threads. NULL if memory runs out. */
pool *pool_start(int threads);

/* With the caller's. */
int pool_threads(const pool *pool);

/* NULL is allowed. */
void pool_stop(pool *pool);

/* Returns when all tasks are done, by at most `workers` threads. */
void pool_run(pool *pool, int workers, size_t tasks, task_function *function, void *shared);

/* Has the rounds of later jobs move this meter towards its goal; NULL for none. */
void pool_watch(pool *pool, meter *meter);

/* Does a job, and returns false if it was cancelled. A cancelled pool_run() never returns to the
 * job, which would meet half-made data, but jumps back here. So a job must own nothing. */
bool pool_do_job(pool *pool, void (*job)(void *argument), void *argument);

/* For the meter: the rest of the job has so many parts, of which one starts now. */
void pool_begin_part(pool *pool, size_t parts_left);

/* For the meter: that part, or else the job, takes about so many rounds, rather than one. */
void pool_expect(pool *pool, size_t rounds);

/* For a long task, of which `share` is done. If this gives true, the task may return unfinished. */
bool pool_is_cancelled(pool *pool, double share);

#endif
