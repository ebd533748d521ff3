#ifndef PIXWEFT_API_CONTEXT_H
#define PIXWEFT_API_CONTEXT_H

#include "plan/devices.h"

struct pxw_context {
    devices devices;
    int plan_count;
};

/* Records the message on a context and gives PXW_ERROR_ARGUMENT. */
#define REFUSE(context, ...)                                                                       \
    (fail(&(context)->devices.fault, PXW_ERROR_ARGUMENT, __VA_ARGS__), PXW_ERROR_ARGUMENT)

#endif
