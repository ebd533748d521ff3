/* Selecting pixels, as a sort and a mask both do. */
#ifndef PIXWEFT_STEPS_SELECTION_H
#define PIXWEFT_STEPS_SELECTION_H

#include "steps/step.h"

/* The guides and the slots of both steps begin with these. */
enum {
    GUIDE_MASK,
    GUIDE_PROTECT,
    SELECTION_GUIDES
};
enum {
    SLOT_TESTS = SELECTION_GUIDES, /* Those before it resize the guides. */
    SLOT_GATE,
    SELECTION_SLOTS
};

/* The selecting options but the masks, for pixels of this format. */
selection_rule selection_of(const pxw_sort_params *params, pixel_format format);

/* A share of full scale as a luminance. */
level level_of(double share, pxw_type type);

/* Of the image that a selection is drawn in. */
pxw_image mask_shape(const pxw_image *source);

pxw_status read_masks(fault *fault, const pxw_sort_params *params, step *step);

/* Gives a gate the step's masks, at the size of its source. */
pxw_status relay_masks(relay *relay, const step_images *images, gate_job *gate);

/* Draws a selection of `source`. The gate brings its masks, its softness and its destination. */
pxw_status relay_selection(relay *relay, const selection_rule *rule, int32_t grain,
                           const pxw_image *source, gate_job gate);

#endif
