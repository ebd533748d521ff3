/* The workers of a run, and the thread that cleans up after them if a signal ends it. */
#ifndef PIXWEFT_CLI_TEAM_H
#define PIXWEFT_CLI_TEAM_H

#include "tools/cli/worker.h"
#include <pthread.h>
#include <signal.h>

#define MAX_WORKERS 256

typedef struct team {
    const command *command;
    int threads; /* For all workers together. */
    worker worker[MAX_WORKERS];
    pthread_mutex_t lock; /* Guards `count`. */
    int count;
    sigset_t signals;
} team;

/* Starts one worker, with all threads. Call it before any other thread exists, on a zeroed team
 * that lasts as long as the program. Either way, team_stop() cleans up. */
bool team_start(team *team, const command *command);
void team_stop(team *team);

/* Shares the threads among up to `most` workers, and runs `work` for each beside the others. */
bool team_run(team *team, size_t most, void (*work)(worker *worker, void *shared), void *shared);

#endif
