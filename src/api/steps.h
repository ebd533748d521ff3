/* Checks a chain's parameters and turns them into the rules that kernels follow. */
#ifndef PIXWEFT_API_STEPS_H
#define PIXWEFT_API_STEPS_H

#include "api/context.h"
#include "plan/passes.h"
#include <pixweft/plan.h>

/* Makes a pass of each step. `final_type` is the destination's, or PXW_TYPE_AUTO if there is none
 * yet. The schedule's memory is for free(), also after a failure. */
pxw_status steps_read(pxw_context *context, const pxw_plan_params *params, const pxw_image *source,
                      pxw_type final_type, schedule *schedule, int *resident_gpu);

pxw_status steps_check_key(pxw_context *context, pxw_key key, pixel_format format);

#endif
