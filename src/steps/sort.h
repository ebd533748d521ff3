/* The parts of the sort step. */
#ifndef PIXWEFT_STEPS_SORT_H
#define PIXWEFT_STEPS_SORT_H

#include "steps/selection.h"

enum {
    GUIDE_KEY_IMAGE = SELECTION_GUIDES
};

/* The lines that a curve's table straightens an image into. */
typedef struct straightening {
    const uint32_t *places;
    line_set lines;
    int32_t grain; /* Of those lines. */
} straightening;

/* In sort_lines.c: the lines that the options ask for, and the table of a curve. */
pxw_status read_lines(fault *fault, const pxw_sort_params *params, step *step);
pxw_status fill_curve_table(step *step, relay *relay, const pxw_image *bend);
bool inherits_curve_table(step *step, const struct step *earlier);
/* For a step with a curve. That of flow is traced now, into scratch. */
pxw_status relay_curve(const step *step, relay *relay, int slot, const pxw_image *source,
                       straightening *curve);

/* In sort_jobs.c. */
pxw_status relay_sort(const step *step, relay *relay, const step_images *images);

#endif
