/* Measures the link to a GPU for the cost model, once for a context, in a few milliseconds. */
#ifndef PIXWEFT_PLAN_PROBE_H
#define PIXWEFT_PLAN_PROBE_H

#include "plan/devices.h"

pxw_status probe_link(gpu_device *device);

#endif
