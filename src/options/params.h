/* Reads the parameters that a caller gives a step, with the defaults for NULL, and refuses those
 * that are out of range, contradict each other, or do not suit the step's input. */
#ifndef PIXWEFT_OPTIONS_PARAMS_H
#define PIXWEFT_OPTIONS_PARAMS_H

#include "options/rows.h"

/* Holds them to the step's rows. `params` is its parameter struct, and `name` that struct's. */
pxw_status read_params(fault *fault, const step_rows *step, const char *name, const void *given,
                       const pxw_image *input, void *params);

pxw_status read_scale_params(fault *fault, const void *given, const pxw_image *input,
                             pxw_scale_params *params);
pxw_status read_sort_params(fault *fault, const void *given, const pxw_image *input,
                            pxw_sort_params *params);
/* Only the selecting options are checked, since a mask reads no others. */
pxw_status read_mask_params(fault *fault, const void *given, const pxw_image *input,
                            pxw_sort_params *params);
pxw_status read_unique_params(fault *fault, const void *given, const pxw_image *input,
                              pxw_unique_params *params);

#endif
