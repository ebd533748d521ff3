#include "io/colour/inks.h"

void inks_to_rgb(const profile *profile, const uint16_t *inks, size_t count, pxw_type type,
                 uint8_t *rgb)
{
    const uint32_t full = UINT16_MAX, per_byte = UINT16_MAX / UINT8_MAX;
    uint16_t deep[3 * MOST_INK_PIXELS];
    if (profile)
        profile_apply(profile, inks, deep, count);
    for (size_t i = 0; !profile && i < count; i++, inks += INK_CHANNELS)
        for (size_t c = 0; c < 3; c++)
            deep[3 * i + c] = (uint16_t)(((full - inks[c]) * (full - inks[3]) + full / 2) / full);
    if (type == PXW_U16)
        memcpy(rgb, deep, 3 * count * sizeof *deep);
    for (size_t i = 0; type == PXW_U8 && i < 3 * count; i++)
        rgb[i] = (uint8_t)((deep[i] + per_byte / 2) / per_byte);
}
