/* Takes one picture at a time from its file to its result. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_WORKER_H
#define PIXWEFT_CLI_WORKER_H

#include "tools/cli/options/chain.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/run/executor.h"
#include "tools/cli/run/outputs.h"

#define WORKERS_PER_EXECUTOR 4
/* Smaller pictures cannot keep the threads of a shared executor busy. */
#define LARGE_PIXELS (1 << 20)

typedef struct worker {
    const command *command;
    executor own, *shared;
    pxw_io *io;
    warner *warn;          /* In a video, one that does not repeat itself for every frame. */
    bool shows_progress;   /* Within the picture. */
    int64_t expected_runs; /* Of the shared executor. */

    /* These are kept while pictures have one shape. */
    chain chain;
    pxw_image source;
    pxw_image retyped; /* Zero where the steps work in place. */
    pxw_image distinct;

    const char *name;   /* Of the picture, for messages. */
    const char *input;  /* Its path; NULL for a later frame. */
    const char *unread; /* Why the input that it replaced has a backup, or NULL. */
    pxw_image result;
} worker;

void worker_free_images(worker *worker);

/* Reads an input into a new image. */
bool worker_read(worker *worker, const char *input, const pxw_load_params *params,
                 pxw_image *image);

/* Reads a header, and fits the steps to it. */
bool worker_open(worker *worker, const char *input);

/* The same for the frame in a stream after the one that has this metadata. */
bool worker_open_frame(worker *worker, FILE *stream, const pxw_metadata *previous);

/* For a run's only picture, which is open: shows how far each stage has come if it is very large.
 */
void worker_show_progress(worker *worker);

/* The callback for those stages, or NULL. */
pxw_progress *worker_progress(const worker *worker);

/* Into the layout that suits the steps. */
bool worker_decode(worker *worker);

bool worker_run(worker *worker);

/* Writes to `stream`, or to the output's path if that is NULL. */
bool worker_save(worker *worker, const output *output, FILE *stream);

#endif
