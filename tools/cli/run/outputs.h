/* Where each result goes, and in which format. */
#ifndef PIXWEFT_CLI_OUTPUTS_H
#define PIXWEFT_CLI_OUTPUTS_H

#include "tools/cli/options/command.h"
#include <limits.h>

typedef struct output {
    char path[PATH_MAX];
    pxw_format format; /* PXW_FORMAT_AUTO for the input's. */
    bool derived;      /* From the input's name, by a folder or a pattern. */
    bool escapes;      /* By "..", from the folder that the pattern names. */
} output;

/* False if the path is too long. */
bool output_for(const command *command, const char *input, output *output);

/* Refuses, before any work, outputs with no format, no name, or one outside their folder. */
enum exit_status check_outputs(const command *command);

/* Says what is wrong itself. */
bool output_make_folders(const output *output);

#endif
