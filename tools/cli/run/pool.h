/* The workers of a run, and the thread that cleans up after them if a signal ends it.
 *
 * Each worker decodes and encodes by itself. For the steps, up to four take turns at one executor,
 * which has the threads of all four, so that its scratch and pinned memory exist once. */
#ifndef PIXWEFT_CLI_POOL_H
#define PIXWEFT_CLI_POOL_H

#include "tools/cli/run/gpu_memory.h"
#include "tools/cli/run/memory.h"
#include <signal.h>

#define MAX_WORKERS 256

typedef struct pool {
    const command *command;
    int threads;           /* For all workers together. */
    double memory;         /* Likewise, in bytes. */
    pxw_cuda_codec *codec; /* These two with --codec cuda. */
    gpu_memory gpu_memory;
    worker worker[MAX_WORKERS];
    executor executor[MAX_WORKERS / WORKERS_PER_EXECUTOR];
    int workers, executors; /* In use. */
    pthread_mutex_t lock;   /* Guards each worker's `io`. */
    sigset_t signals;
} pool;

/* Starts one worker, with all threads. Call it before any other thread exists, on a zeroed pool
 * that lasts as long as the program. Either way, workers_stop() cleans up. */
bool workers_start(pool *pool, const command *command);
void workers_stop(pool *pool);

int workers_at_most(const pool *pool);

/* Shares the threads among up to `most` workers. */
bool workers_muster(pool *pool, size_t most);

/* Does that, and runs `work` for each beside the others. They must take their pictures from one
 * queue, since one whose thread cannot start does nothing. */
bool workers_run(pool *pool, size_t most, void (*work)(worker *worker, void *shared), void *shared);

/* Ends ffmpeg, removes unfinished files and exits, with no wait for workers that are blocked on
 * their input. */
_Noreturn void workers_abort(pool *pool);

/* The kinds of run: a batch; standard input, or inputs that make one clip; and `info`. */
bool run_files(pool *pool);
bool run_frames(pool *pool);
bool run_info(worker *worker);

/* Whether the file that a worker has opened is to be read or written frame by frame. */
bool is_clip(worker *worker);

/* Does all those frames. Without a pool, that worker does them alone. */
bool run_clip(pool *pool, worker *first);

#endif
