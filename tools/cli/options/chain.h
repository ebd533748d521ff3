/* The steps of a command line, fitted to one shape of image as libpixweft takes them. */
#ifndef PIXWEFT_CLI_CHAIN_H
#define PIXWEFT_CLI_CHAIN_H

#include "tools/cli/options/command.h"

typedef struct chain {
    pxw_step *steps;
    pxw_scale_params *scales;
    pxw_plan_params params; /* All steps but `unique`. */
    pxw_type type;          /* Of the result. */
} chain;

/* Says what is wrong with `file` itself. Either way, chain_free() cleans up. */
bool chain_make(chain *chain, const command *command, const pxw_image *shape, const char *file);

void chain_free(chain *chain);

#endif
