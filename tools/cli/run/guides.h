/* Masks, key images and bend maps: one for the whole run, or one for each frame or input. */
#ifndef PIXWEFT_CLI_GUIDES_H
#define PIXWEFT_CLI_GUIDES_H

#include "tools/cli/report/messages.h"
#include "tools/cli/run/outputs.h"

/* Who loads guides, and for which picture. */
typedef struct guide_user {
    const command *command;
    pxw_context *context;
    warner *warn;
    const char *name, *input; /* Of the picture: for messages, and its path. */
    size_t index;             /* Its place among the frames or the inputs. */
} guide_user;

/* Finds those that change. */
void guides_inspect(command *command);

/* Of the one that goes with this input and frame, counted from 0. False if it is too long. */
bool guide_path(const guide *guide, const char *input, size_t index, char path[PATH_MAX]);

/* Whether a numbered output would replace one, be it that of another frame. */
bool output_replaces_guide(const command *command, const output *output, const char *input);

/* These say what is wrong themselves. The first loads those that all share, and the second those of
 * the user's picture into `*own`, which starts as NULL. */
bool guides_load(guide_user user, command *command);
bool guides_load_own(guide_user user, guide **own);

void guides_free_own(guide_user user, guide **own);

#endif
