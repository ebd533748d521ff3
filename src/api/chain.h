/* Checks a call's images and steps, and makes a plan of them. */
#ifndef PIXWEFT_API_CHAIN_H
#define PIXWEFT_API_CHAIN_H

#include "api/context.h"
#include "plan/plan.h"

/* `resident_gpu` starts as -1, and becomes the GPU that any of the call's images is on. */
pxw_status check_source(pxw_context *context, const char *name, const pxw_image *view,
                        int *resident_gpu);

/* A view that is written must not hold any byte twice. */
pxw_status check_destination(pxw_context *context, const pxw_image *view, int *resident_gpu);

/* That neither the source nor a guide overlaps the destination in a way that is not allowed. */
pxw_status check_overlaps(pxw_context *context, const schedule *schedule, const pxw_image *source,
                          const pxw_image *destination);

/* Completes a step that comes from step_begin(). */
pxw_status read_step(pxw_context *context, const void *params, step *step, int *resident_gpu);

/* Also makes room for the steps, in memory for free(). */
pxw_status read_plan_params(fault *fault, const pxw_plan_params *given, pxw_plan_params *params,
                            schedule *schedule);

/* Makes a pass of each step, in a schedule with room for them. With no `destination` yet, the
 * result may be of any shape. */
pxw_status read_chain(pxw_context *context, const pxw_plan_params *params, const pxw_image *source,
                      const pxw_image *destination, schedule *schedule, int *resident_gpu);

#endif
