/* Finds results that would replace each other, or an input. */
#ifndef PIXWEFT_CLI_CLASHES_H
#define PIXWEFT_CLI_CLASHES_H

#include "tools/cli/options/command.h"

/* Looks at all inputs, not one shard's, since shards would overwrite each other too. */
enum exit_status check_clashes(const command *command);

#endif
