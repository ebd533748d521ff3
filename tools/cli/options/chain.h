/* The steps of a command line, with one frame's values, as the library fits them to its shape. */
#ifndef PIXWEFT_CLI_CHAIN_H
#define PIXWEFT_CLI_CHAIN_H

#include "tools/cli/options/motion.h"
#include "tools/cli/report/messages.h"
#include <pixweft/frames.h>

/* `guides` stand for the command's, and must outlive the chain. Unless `resized` is 0, a first
 * step `resize` makes that size. With `keeps_type`, the last step has no --type. Says what is wrong
 * with the file itself, and then gives NULL. */
const pxw_chain *chain_make(pxw_context *context, const command *command, const guide *guides,
                            place place, const pxw_image *shape, pxw_size resized, bool keeps_type,
                            const char *file);

/* The shape of a result's pixel, from that of the input's. */
pxw_ratio chain_turn_aspect(const pxw_chain *chain, pxw_ratio aspect);

pxw_plan_params chain_plan_params(const pxw_chain *chain, const command *command);

/* Where the library's warnings about a file go. */
typedef struct listener {
    const char *file;
    warner *warn;
} listener;

pxw_front_end front_end_for(listener *listener);

#endif
