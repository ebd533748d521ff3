/* Words for messages and explanations. */
#ifndef PIXWEFT_BASE_NAMES_H
#define PIXWEFT_BASE_NAMES_H

#include "pixel/sample.h"

static inline const char *type_name(pxw_type type)
{
    return traits_of_type(type).name;
}

static inline const char *alpha_name(pxw_alpha alpha)
{
    static const char *const names[] = {"straight", "premultiplied", "none"};
    return names[alpha];
}

/* PXW_LAYOUT_AUTO is what access_layout() calls a view in none of the three. */
static inline const char *layout_name(pxw_layout layout)
{
    static const char *const names[] = {"strided", "interleaved", "padded", "planar"};
    return names[layout];
}

#endif
