/* Random pictures of the kinds that sorts and conversions get wrong. */
#ifndef PIXWEFT_TESTS_CONTENT_H
#define PIXWEFT_TESTS_CONTENT_H

#include "tests/support/picture.h"

typedef enum content {
    CONTENT_NOISE,
    CONTENT_SMOOTH,     /* Like a photograph, so that thresholds give long spans. */
    CONTENT_ODD_VALUES, /* Noise with NaNs, infinities, both zeros and denormals. */
    CONTENT_ANY_BITS,
    CONTENT_FEW_LEVELS, /* Equal keys, and samples on both sides of a half. */
    CONTENT_TIES,       /* Different colours of exactly equal luminance. */
    CONTENT_FLAT,
    CONTENT_RISING,
    CONTENT_FALLING,
    CONTENT_KINDS
} content;

content draw_content(void);
const char *name_of_content(content content);
picture draw_picture(shape shape, content content);

#endif
