/* Threads that work through errands, each of which is some numbered files. */
#ifndef PIXWEFT_IO_LOADER_CREW_H
#define PIXWEFT_IO_LOADER_CREW_H

#include "base/threads.h"
#include <pixweft/common.h>
#include <sys/types.h>

typedef struct errand {
    /* No two calls at one time have the same `member`, which is at most the crew's `size`. */
    void (*work)(void *shared, int member, size_t number);
    void *shared;
    size_t count;
    bool urgent; /* It goes before all that are not. */

    size_t taken, done; /* The crew's lock guards these. */
    struct errand *next;
} errand;

typedef struct crew {
    /* Work for a thread that has no errand. It returns false if there was none. */
    bool (*pastime)(void *user);
    void *user;
    int size, started;
    size_t files; /* It starts no more threads than it has had files. */
    pid_t process;
    pthread_t thread[MAX_THREADS];

    pthread_mutex_t lock; /* Guards what follows. */
    pthread_cond_t errand_added, errand_done;
    errand *errands; /* Those with files that nobody has taken. */
    int members;
    bool ending;
} crew;

void crew_begin(crew *crew, int size, bool (*pastime)(void *), void *user);
void crew_end(crew *crew);

/* A forked child has none of its threads, and must not call the functions below. */
bool crew_is_here(const crew *crew);

void crew_add(crew *crew, errand *added);

/* Returns false if `progress`, which may be NULL, ends the wait before the errand is done. */
bool crew_wait(crew *crew, errand *errand, pxw_progress *progress, void *user);

/* Drops the files that nobody has taken, and waits for the others. */
void crew_withdraw(crew *crew, errand *withdrawn);

#endif
