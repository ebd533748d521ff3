/* How a clip becomes a video, as its first result decides. */
#ifndef PIXWEFT_CLI_ENCODING_H
#define PIXWEFT_CLI_ENCODING_H

#include "tools/cli/run/worker.h"
#include "tools/cli/video/encoder.h"

/* Chooses the codec, and makes the input's footage describe the results. Says what is wrong itself.
 */
bool encoding_fit(encoding *how, const worker *first, const output *output);

/* For saving a worker's result as one of its frames. Says what is wrong itself. */
bool encoding_save_params(const encoding *how, const worker *worker, const output *output,
                          pxw_save_params *params);

#endif
