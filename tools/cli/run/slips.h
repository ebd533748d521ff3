/* Warnings of likely mistakes that only the pixels reveal. */
#ifndef PIXWEFT_CLI_SLIPS_H
#define PIXWEFT_CLI_SLIPS_H

#include "tools/cli/options/chain.h"

void warn_of_empty_mask(pxw_context *context, const pxw_image *mask, const char *path);

/* Whether a `convert` of the chain will clip a value of this source, or meet a NaN. */
bool chain_clips(pxw_context *context, const chain *chain, const pxw_image *source);

#endif
