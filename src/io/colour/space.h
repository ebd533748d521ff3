/* Colour spaces as values: the well-known ones, and what can be told without a profile's help. */
#ifndef PIXWEFT_IO_COLOUR_SPACE_H
#define PIXWEFT_IO_COLOUR_SPACE_H

#include "base/fault.h"
#include "pixel/primaries.h"
#include <pixweft/colour.h>

#define LEAST_POWER 0.1F
#define MOST_POWER 10.0F

/* The x and y of white, red, green and blue. */
typedef struct primaries {
    double xy[4][2];
} primaries;

extern const primaries srgb_primaries;

/* With sRGB's in place of zeros. */
primaries colour_primaries(const pxw_colour *colour);

/* Takes well-known ones in place of any that round to them, and zeros for sRGB's. Returns false,
 * and changes nothing, if they span no colours. */
bool colour_set_primaries(pxw_colour *colour, primaries given);

/* Makes sRGB of a power of 2.2 with sRGB's primaries, which is what its writers mean. */
void colour_settle_power(pxw_colour *colour);

/* To linear light with sRGB's primaries. */
colour_matrix colour_matrix_to_srgb(const pxw_colour *colour);

bool colour_has_srgb_primaries(const pxw_colour *colour);

/* The code point of its primaries, or 0. */
uint8_t colour_primaries_code(const pxw_colour *colour);

#define PQ_CODE 16
#define HLG_CODE 18

static inline bool colour_is_hdr(const pxw_colour *colour)
{
    return colour->transfer == PXW_TRANSFER_PQ || colour->transfer == PXW_TRANSFER_HLG;
}

static inline bool colour_is_plain_srgb(const pxw_colour *colour)
{
    return colour->transfer == PXW_TRANSFER_SRGB && colour_has_srgb_primaries(colour);
}

bool colours_are_equal(const pxw_colour *a, const pxw_colour *b);

/* Refuses a caller's colour space that makes no sense. */
pxw_status colour_check(const pxw_colour *colour, fault *fault);

#endif
