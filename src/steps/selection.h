/* Selecting pixels, as a sort and a mask both do. */
#ifndef PIXWEFT_STEPS_SELECTION_H
#define PIXWEFT_STEPS_SELECTION_H

#include "base/jobs.h"

/* The selecting options but the mask, for pixels of this format. */
selection_rule selection_of(const pxw_sort_params *params, pixel_format format);

/* A share of full scale as a luminance. */
level level_of(double share, pxw_type type);

/* Of the image that a selection is drawn in. */
pxw_image mask_shape(const pxw_image *source);

/* A mask as back ends read it, who take a second or fourth channel for alpha. */
pxw_image mask_to_read(const pxw_image *mask);

#endif
