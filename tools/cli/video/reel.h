/* A video whose frames are asked for by number, as a mask's are. */
#ifndef PIXWEFT_CLI_REEL_H
#define PIXWEFT_CLI_REEL_H

#include "tools/cli/video/decoder.h"

typedef struct reel reel;

/* The container of a video file; else NULL. */
const container *reel_container(const char *path);

/* Makes `image` that frame, counted from 0, or the last if there are fewer. `*reel` is NULL at
 * first, and then `image` is zeroed; both serve the next call. Says what is wrong itself. */
bool reel_turn_to(reel **reel, pxw_context *context, const char *path,
                  const pxw_load_params *params, size_t index, pxw_image *image);

/* NULL is allowed. */
void reel_close(reel *reel);

#endif
