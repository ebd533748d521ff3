/* Ends a run whose output nobody reads any more, even while it waits for input. */
#ifndef PIXWEFT_CLI_HANGUP_H
#define PIXWEFT_CLI_HANGUP_H

#include <stdio.h>

/* Does nothing unless the stream is a pipe or a socket. A run has one such output at most. */
void hangup_watch(FILE *output, const char *name);

/* The run is ending by itself. */
void hangup_ignore(void);

#endif
