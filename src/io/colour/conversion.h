/* Converts pixels from a colour space to sRGB or its linear light, and between kinds of alpha. */
#ifndef PIXWEFT_IO_COLOUR_CONVERSION_H
#define PIXWEFT_IO_COLOUR_CONVERSION_H

#include "io/colour/profile.h"

typedef struct conversion_request {
    pxw_colour from;
    pxw_transfer to; /* SRGB or LINEAR; or NONE, which leaves the colour space as it is. */
    pxw_type from_type, to_type;
    int32_t channels;
    bool from_premultiplied, to_premultiplied;
} conversion_request;

/* Threads may share one. Release it with conversion_free(). */
typedef struct conversion conversion;

/* Gives NULL if no value would change but for its type. Pixels that are sRGB to within one level of
 * 255 count as sRGB, and so do those whose profile cannot be used, with a warning. */
pxw_status conversion_make(conversion_request request, conversion **made, warnings *warnings,
                           fault *fault);
void conversion_free(conversion *conversion);

/* Between host views of one size, and of the request's types and channels. They may be the same. */
void conversion_run(const conversion *conversion, const pxw_image *from, const pxw_image *to);

#endif
