/* A progress bar on standard error if that is a terminal, and nothing elsewhere. */
#ifndef PIXWEFT_CLI_PROGRESS_H
#define PIXWEFT_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

/* `total` is 0 if it is not known, and `unit` NULL where there are no steps. */
void progress_begin(size_t total, const char *unit);
void progress_step(void);
void progress_end(void);

/* In place of steps, a pxw_progress for one stage of one picture. `doing` is its name, a string. */
bool progress_share(void *doing, double done);

/* Makes way for a message. The caller holds the lock of stderr. */
void progress_clear(void);

#endif
