/* Masks, key images and bend maps: one for the whole run, or one for each frame or input. */
#ifndef PIXWEFT_CLI_GUIDES_H
#define PIXWEFT_CLI_GUIDES_H

#include "tools/cli/run/worker.h"

/* Finds those that change. */
void guides_inspect(command *command);

/* Of the one that goes with this input and frame, counted from 0. False if it is too long. */
bool guide_path(const guide *guide, const char *input, size_t index, char path[PATH_MAX]);

/* Whether a numbered output would replace one, be it that of another frame. */
bool output_replaces_guide(const command *command, const output *output, const char *input);

/* These say what is wrong themselves. The first loads those that all share, and the second those of
 * the worker's picture. */
bool guides_load(worker *worker, command *command);
bool guides_load_own(worker *worker);

void guides_free_own(worker *worker);

#endif
