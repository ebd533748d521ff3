/* What the values of a worker's result mean, and when its output converts them. */
#ifndef PIXWEFT_CLI_COLOUR_H
#define PIXWEFT_CLI_COLOUR_H

#include "tools/cli/run/worker.h"

/* The command's parameters for saving, with the format, and all that decides on a conversion. The
 * frames of a video go to ffmpeg in a format of ours. */
pxw_save_params colour_save_params(const worker *worker, const output *output);

/* Whether the last step has a --type, which may have to wait until the colours are converted. */
bool colour_may_delay_type(const command *command);

/* Takes the worker's chain, and the same without that --type. Keeps the one to run. */
void colour_choose_chain(worker *worker, const pxw_chain *wide);

#endif
