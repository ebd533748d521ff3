/* Jobs that make a step's guides, in scratch. */
#ifndef PIXWEFT_STEPS_GUIDES_H
#define PIXWEFT_STEPS_GUIDES_H

#include "steps/relay.h"

/* Replaces a guide of another size than the source's with a resized copy. */
pxw_status relay_fitting(relay *relay, int slot, const pxw_image *source, pxw_image *guide);

/* Replaces an image with the means of its cells, as a cells_job gives them. */
pxw_status relay_cell_means(relay *relay, int32_t cell, bool spread, pxw_image *image);

#endif
