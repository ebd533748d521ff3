/* Takes one picture at a time from its file to its result. Each call says what is wrong itself. */
#ifndef PIXWEFT_CLI_WORKER_H
#define PIXWEFT_CLI_WORKER_H

#include "tools/cli/options/chain.h"
#include "tools/cli/run/executor.h"
#include "tools/cli/run/outputs.h"

typedef struct worker {
    const command *command;
    executor own, *shared;
    pxw_io *io;
    int64_t expected_runs; /* Of the shared executor. */

    /* These are kept while pictures have one shape. */
    chain chain;
    pxw_image source;
    pxw_image retyped; /* Zero where the steps work in place. */
    pxw_image distinct;

    const char *name; /* Of the picture, for messages. */
    bool warned;      /* Of what saving it loses. */
    pxw_image result;
} worker;

void worker_free_images(worker *worker);

/* Reads an input into a new image. */
bool worker_read(worker *worker, const char *input, const pxw_load_params *params,
                 pxw_image *image);

/* Decodes an input into the layout that suits the steps. */
bool worker_load(worker *worker, const char *input);

bool worker_run(worker *worker);

/* Writes to `stream`, or to the output's path if that is NULL. */
bool worker_save(worker *worker, const output *output, FILE *stream);

#endif
