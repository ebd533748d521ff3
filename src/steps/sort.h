/* The parts of the sort step. */
#ifndef PIXWEFT_STEPS_SORT_H
#define PIXWEFT_STEPS_SORT_H

#include "steps/step.h"

/* Checks and reads what says which lines there are, into the job and its bend map. */
pxw_status read_lines(fault *fault, const pxw_sort_params *params, step *step);

/* Checks and reads the selecting options for pixels of this format, into the job's `selection` and
 * `mask`. */
pxw_status read_selection(fault *fault, const pxw_sort_params *params, pixel_format format,
                          backend_job *job);

/* A share of full scale as a luminance. */
level level_of(double share, pxw_type type);

pxw_image mask_shape(const pxw_image *source);

pxw_status relay_sort(relay *relay, const backend_job *job);

#endif
