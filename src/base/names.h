/* Words for messages and explanations. */
#ifndef PIXWEFT_BASE_NAMES_H
#define PIXWEFT_BASE_NAMES_H

#include <pixweft/image.h>

static inline const char *type_name(pxw_type type)
{
    static const char *const names[] = {"auto", "u8", "u16", "f16", "f32"};
    return names[type];
}

/* PXW_LAYOUT_AUTO is what access_layout() calls a view in none of the three. */
static inline const char *layout_name(pxw_layout layout)
{
    static const char *const names[] = {"strided", "interleaved", "padded", "planar"};
    return names[layout];
}

#endif
