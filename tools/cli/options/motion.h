/* Values that move: the steps of a command line as they are in one frame. */
#ifndef PIXWEFT_CLI_MOTION_H
#define PIXWEFT_CLI_MOTION_H

#include "tools/cli/options/command.h"

/* A picture's place among the frames, counted from 0. */
typedef struct place {
    size_t index, count;
} place;

moment moment_of(const command *command, place place);

/* Reads a value for each of a step's settings, and moves `guides` past those that it takes. Says
 * what is wrong itself, which only ALL_B can find. */
bool step_at(const command *command, const step *step, moment moment, const guide **guides,
             pxw_value *values);

/* Whether no later setting of its step, up to `end`, takes its place. */
bool setting_counts(const step_setting *setting, const step_setting *end);

/* The first option with a value that moves, or NULL. */
const char *first_moving(const command *command);
const char *step_first_moving(const command *command, const step *step);

/* Refuses such a value if the number of frames is 0, which stands for not known. */
bool motion_has_frames(const command *command, const char *file, size_t count);

#endif
