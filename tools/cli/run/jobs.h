/* The three kinds of run. Each returns whether all went well. */
#ifndef PIXWEFT_CLI_JOBS_H
#define PIXWEFT_CLI_JOBS_H

#include "tools/cli/run/pool.h"

/* The command's inputs are those of its shard. */
bool run_files(pool *pool);
bool run_info(worker *worker);

/* Standard input is the one input: a picture, or the frames of a video. */
bool run_frames(pool *pool);

#endif
