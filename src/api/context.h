#ifndef PIXWEFT_API_CONTEXT_H
#define PIXWEFT_API_CONTEXT_H

#include "plan/devices.h"

struct pxw_context {
    devices devices;
    int plan_count;
};

static inline fault *fault_of(pxw_context *context)
{
    return &context->devices.fault;
}

#endif
