/* A progress bar on standard error if that is a terminal, and nothing elsewhere. */
#ifndef PIXWEFT_CLI_PROGRESS_H
#define PIXWEFT_CLI_PROGRESS_H

#include <stddef.h>

/* `total` is 0 if it is not known. */
void progress_begin(size_t total, const char *unit);
void progress_step(void);
void progress_end(void);

/* Makes way for a message. The caller holds the lock of report_stream. */
void progress_clear(void);

#endif
