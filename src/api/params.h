/* Parameter structs, which callers may have been built with in a shorter or a longer form. */
#ifndef PIXWEFT_API_PARAMS_H
#define PIXWEFT_API_PARAMS_H

#include "api/context.h"

/* Overlays the caller's struct, unless it is NULL, on `ours`, which holds the defaults. */
pxw_status params_read(pxw_context *context, const char *name, void *ours, const void *theirs);

#endif
