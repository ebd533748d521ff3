/* Checks of what callers pass in. Each failure names the argument, given here as `name`. */
#ifndef PIXWEFT_API_CHECK_H
#define PIXWEFT_API_CHECK_H

#include "api/context.h"

/* View makers cannot fail, so they return an empty view with the reason in `reserved[0]`. */
enum {
    VIEW_CROPPED_OUTSIDE = 1,
    VIEW_OF_MISSING_CHANNEL
};

pxw_status check_enum(pxw_context *context, const char *name, unsigned value, unsigned first,
                      unsigned last);

pxw_status check_gpu_number(pxw_context *context, const char *name, int gpu);

/* Everything but pointers and strides. */
pxw_status check_shape(pxw_context *context, const char *name, const pxw_image *view);

/* A view that is read. If it is on a GPU, notes that in `resident_gpu`, which starts as -1, and
 * refuses a second card. */
pxw_status check_view(pxw_context *context, const char *name, const pxw_image *view,
                      int *resident_gpu);

/* A view that is written, and so must not hold any byte twice. */
pxw_status check_destination(pxw_context *context, const pxw_image *view, int *resident_gpu);

/* That `view`, which is read, is apart from the destination or the same pixels. */
pxw_status check_overlap(pxw_context *context, const char *name, const pxw_image *view,
                         const pxw_image *destination);

/* All of the above for the two ends of a call, and that they have one size. */
pxw_status check_ends(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                      int *resident_gpu);

/* That data on `resident_gpu` agrees with the device that the context was set to. */
pxw_status check_device(pxw_context *context, int resident_gpu);

#endif
