/* The workers of a run, and the thread that cleans up after them if a signal ends it. */
#ifndef PIXWEFT_CLI_POOL_H
#define PIXWEFT_CLI_POOL_H

#include "tools/cli/run/worker.h"
#include <pthread.h>
#include <signal.h>

#define MAX_WORKERS 256

typedef struct pool {
    const command *command;
    int threads; /* For all workers together. */
    worker worker[MAX_WORKERS];
    pthread_mutex_t lock; /* Guards `count`. */
    int count;
    sigset_t signals;
} pool;

/* Starts one worker, with all threads. Call it before any other thread exists, on a zeroed pool
 * that lasts as long as the program. Either way, pool_stop() cleans up. */
bool pool_start(pool *pool, const command *command);
void pool_stop(pool *pool);

/* Shares the threads among up to `most` workers, and runs `work` for each beside the others. */
bool pool_run(pool *pool, size_t most, void (*work)(worker *worker, void *shared), void *shared);

#endif
