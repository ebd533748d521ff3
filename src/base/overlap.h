/* Whether views share bytes. */
#ifndef PIXWEFT_BASE_OVERLAP_H
#define PIXWEFT_BASE_OVERLAP_H

#include "base/view.h"

typedef enum overlap {
    OVERLAP_NONE,
    OVERLAP_SAME_PIXELS, /* Only ever a sample with a sample of the same pixel. */
    OVERLAP_OTHER
} overlap;

/* `written` counts with its padding. Strides too tangled to settle quickly are OVERLAP_OTHER. */
overlap views_overlap(const pxw_image *read, const pxw_image *written);

/* Whether two images of a list share bytes. */
bool view_images_overlap(const pxw_image *list);

/* Whether two of a view's channels, or a channel and its padding, share bytes. Not for a list. */
bool view_channels_overlap(const pxw_image *view);

#endif
