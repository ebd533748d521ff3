/* Opens a file that the command line names, or standard input for "-". */
#ifndef PIXWEFT_CLI_INPUTS_H
#define PIXWEFT_CLI_INPUTS_H

#include "tools/cli/report/messages.h"

pxw_status input_open(pxw_io *io, const char *input, const pxw_load_params *params,
                      pxw_image *shape);

/* Says why that failed, and returns false. `of_folder` ends the message about a folder. */
bool input_refuse(const pxw_io *io, const char *input, pxw_status status, const char *of_folder);

/* Reads a mask or a map into a new image, and says what is wrong itself. */
bool input_load(pxw_context *context, pxw_io *io, const char *input, const pxw_load_params *params,
                warner *warn, pxw_image *image);

#endif
