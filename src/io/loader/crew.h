/* Threads that work through numbered files, each with a handle of its own. */
#ifndef PIXWEFT_IO_LOADER_CREW_H
#define PIXWEFT_IO_LOADER_CREW_H

#include "base/fault.h"
#include "base/threads.h"
#include <pixweft/io.h>
#include <stdatomic.h>

typedef struct crew_task {
    size_t files;
    int threads; /* The caller is one of them, from crew_finish() on. */
    pxw_cuda_codec *codec;
    void (*work)(void *shared, pxw_io *io, size_t number);
    void *shared;
    pxw_progress *progress; /* Or NULL. Only the caller's thread calls it. */
    void *user;
    double first_share, last_share; /* Of the whole run, which this task lies between. */
} crew_task;

typedef struct crew {
    crew_task task;
    pthread_t others[MAX_THREADS];
    int started;
    atomic_bool stopped;

    pthread_mutex_t lock; /* Guards what follows. */
    pthread_cond_t more_allowed;
    size_t taken, allowed;
    pxw_status status; /* A failure that is no one file's. */
    fault fault;
} crew;

/* End with crew_finish(). */
void crew_begin(crew *crew, crew_task task);

/* Lets the others take the first `count` files. */
void crew_allow(crew *crew, size_t count);

/* Takes part, and returns when all files are done. With `cancel` it only waits for the others. */
pxw_status crew_finish(crew *crew, bool cancel, fault *fault);

#endif
