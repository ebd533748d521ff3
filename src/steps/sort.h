/* The parts of the sort step. */
#ifndef PIXWEFT_STEPS_SORT_H
#define PIXWEFT_STEPS_SORT_H

#include "steps/step.h"

enum {
    SORT_KEY_IMAGE,
    SORT_MASK
};

/* In sort_lines.c: the lines that the options ask for, and the table of a curve. */
pxw_status read_lines(fault *fault, const pxw_sort_params *params, step *step);
curve_table table_of_curve(const step *step);
pxw_status fill_curve_table(step *step, relay *relay, const pxw_image *bend);
bool inherits_curve_table(step *step, const struct step *earlier);

/* In sort_jobs.c. */
pxw_status relay_sort(const step *step, relay *relay, const step_images *images);

#endif
