/* Checks of what callers pass in. Each failure names the argument, given here as `name`. */
#ifndef PIXWEFT_BASE_CHECK_H
#define PIXWEFT_BASE_CHECK_H

#include "base/fault.h"
#include <pixweft/image.h>

/* View makers cannot fail, so they return an empty view with the reason in `reserved[0]`. */
enum {
    VIEW_CROPPED_OUTSIDE = 1,
    VIEW_OF_MISSING_CHANNEL,
    VIEW_CROPPED_IN_CHROMA,
    VIEW_OF_UNKNOWN_LAYOUT,
    VIEW_OF_WRONG_LIST,
    VIEW_OF_LIST_CHANNEL,
    VIEW_REASONS
};

/* In `reserved[0]` of a list, so that a stray word is never followed as a pointer. */
#define VIEW_IS_LIST 0x7473696C777870ULL
#define VIEW_IS_READ_ONLY 0x64616572777870ULL
#define MAX_LISTED_IMAGES 4096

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
