/* Takes one picture at a time from its file to its result. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_WORKER_H
#define PIXWEFT_CLI_WORKER_H

#include "tools/cli/run/outputs.h"

typedef struct worker {
    const command *command;
    pxw_context *context;
    pxw_io *io;
    int threads, started_threads;
    int64_t expected_runs;

    /* These are kept while pictures have one shape. */
    pxw_plan *plan;
    pxw_unique_params unique;
    pxw_image source;
    pxw_image retyped; /* Zero where the steps work in place. */
    pxw_image distinct;

    const char *name; /* Of the picture, for messages. */
    bool warned;      /* Of what saving it loses. */
    pxw_image result;
} worker;

/* Either way, worker_stop() cleans up. */
bool worker_start(worker *worker, const command *command, int threads);
void worker_stop(worker *worker);

/* Drops the plan, so that the next one can count on other threads and runs. */
void worker_set_threads(worker *worker, int threads);

/* Reads a header. */
bool worker_open(worker *worker, const char *input, const pxw_load_params *params,
                 pxw_image *shape);

/* Reads the pixels of what is open into a new image. */
bool worker_read_new(worker *worker, pxw_image *image, pxw_layout layout);

/* Plans for an input, and decodes it into the layout that the plan wants. */
bool worker_load(worker *worker, const char *input);

bool worker_run(worker *worker);

/* Writes to `stream`, or to the output's path if that is NULL. */
bool worker_save(worker *worker, const output *output, FILE *stream);

#endif
