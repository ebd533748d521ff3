/* Parameter structs start with their size, which shows whether the caller was built with
 * this version's header. */
#ifndef PIXWEFT_BASE_PARAMS_H
#define PIXWEFT_BASE_PARAMS_H

#include "base/fault.h"

/* Fills in a caller's struct from ours. One of another size gets only that size, to be refused. */
void params_init(void *params, size_t size, const void *defaults);

/* Copies the caller's struct, unless it is NULL, over `ours`, which holds the defaults. `name` is
 * the struct's. */
pxw_status params_read(fault *fault, const char *name, void *ours, const void *theirs);

#endif
