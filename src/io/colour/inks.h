/* From CMYK to sRGB. */
#ifndef PIXWEFT_IO_COLOUR_INKS_H
#define PIXWEFT_IO_COLOUR_INKS_H

#include "io/colour/profile.h"

#define MOST_INK_PIXELS 256

/* Takes up to that many pixels of 16 bits, with 0 for no ink, and gives interleaved u8 or u16.
 * Without a profile it is plain arithmetic. */
void inks_to_rgb(const profile *profile, const uint16_t *inks, size_t count, pxw_type type,
                 uint8_t *rgb);

#endif
