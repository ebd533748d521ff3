/* Checks of what callers pass in. Each failure names the argument, given here as `name`. */
#ifndef PIXWEFT_BASE_CHECK_H
#define PIXWEFT_BASE_CHECK_H

#include "base/fault.h"
#include <pixweft/image.h>

#define MAX_LISTED_IMAGES 4096

pxw_status check_enum(fault *fault, const char *name, unsigned value, unsigned first,
                      unsigned last);

/* Everything but pointers, strides and the images of a list. */
pxw_status check_shape(fault *fault, const char *name, const pxw_image *view);

/* Everything but whether its memory is where it says. */
pxw_status check_view(fault *fault, const char *name, const pxw_image *view);

/* That the destination has the count and the sizes of a chain's result. */
pxw_status check_sizes(fault *fault, const pxw_image *result, const pxw_image *destination);

/* That `view`, which is read, is apart from the destination or the same pixels. */
pxw_status check_overlap(fault *fault, const char *name, const pxw_image *view,
                         const pxw_image *destination);

#endif
