/* Checks of what callers pass in. Each failure names the argument, given here as `name`. */
#ifndef PIXWEFT_BASE_CHECK_H
#define PIXWEFT_BASE_CHECK_H

#include "base/fault.h"
#include <pixweft/image.h>

/* View makers cannot fail, so they return an empty view with the reason in `reserved[0]`. */
enum {
    VIEW_CROPPED_OUTSIDE = 1,
    VIEW_OF_MISSING_CHANNEL
};

pxw_status check_enum(fault *fault, const char *name, unsigned value, unsigned first,
                      unsigned last);

/* Everything but pointers and strides. */
pxw_status check_shape(fault *fault, const char *name, const pxw_image *view);

/* Everything but whether its memory is where it says. */
pxw_status check_view(fault *fault, const char *name, const pxw_image *view);

/* That `view`, which is read, is apart from the destination or the same pixels. */
pxw_status check_overlap(fault *fault, const char *name, const pxw_image *view,
                         const pxw_image *destination);

#endif
