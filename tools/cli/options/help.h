/* --help and --version. */
#ifndef PIXWEFT_CLI_HELP_H
#define PIXWEFT_CLI_HELP_H

#include "tools/cli/options/command.h"

/* For the last step on the command line, or else for the whole. */
void print_help(FILE *out, const command *command);

enum exit_status print_version(void);

#endif
