/* How many workers and threads the memory allows. */
#ifndef PIXWEFT_CLI_MEMORY_H
#define PIXWEFT_CLI_MEMORY_H

#include "tools/cli/run/worker.h"

/* Returns the bytes that a run may plan with. Call it before any other thread exists. */
double memory_budget(void);

int threads_that_fit(double budget, int most);

/* At least one, for pictures like the one that this worker has open. */
int workers_that_fit(double budget, int most, const worker *worker);

#endif
