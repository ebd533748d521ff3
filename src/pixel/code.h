/* An RGB u8 pixel and its luminance key in one word: key << 8 | red.
 *
 * Luminance and red fix the other two samples, because 361 has an inverse modulo 3576. So the
 * commonest sort moves one word a pixel and never computes a key twice. */
#ifndef PIXWEFT_PIXEL_CODE_H
#define PIXWEFT_PIXEL_CODE_H

#include "pixel/key.h"

enum {
    CODE_KEY_SHIFT = 8,
    CODE_KEY_BITS = 21,
    CODE_LARGEST_KEY = WEIGHT_SUM * 255,
    BLUE_WEIGHT_INVERSE = 2209,
    INVERSE_OF_447 = 63 /* Modulo 256. */
};

/* 2209 / 3576 in units of 2^-32, rounded up. */
#define BLUE_FRACTION ((uint32_t)(((uint64_t)BLUE_WEIGHT_INVERSE << 32) / GREEN_WEIGHT + 1))

PIXEL_FUNCTION bool key_has_code(const key_rule *rule)
{
    return rule->key == PXW_KEY_LUMINANCE && rule->format.type == PXW_U8 &&
           rule->format.channels == 3;
}

PIXEL_FUNCTION uint32_t code_from_pixel(uint32_t red, uint32_t green, uint32_t blue,
                                        bool descending)
{
    uint32_t luminance = integer_luminance(red, green, blue);
    return (descending ? CODE_LARGEST_KEY - luminance : luminance) << CODE_KEY_SHIFT | red;
}

PIXEL_FUNCTION pixel pixel_from_code(uint32_t code, bool descending)
{
    uint32_t key = code >> CODE_KEY_SHIFT, red = code & 0xFF;
    uint32_t green_and_blue = (descending ? CODE_LARGEST_KEY - key : key) - RED_WEIGHT * red;
    /* A remainder and an exact quotient by 3576 = 8 * 447, from products that vectors have too. */
    uint32_t blue = (green_and_blue * BLUE_FRACTION >> 8) * (GREEN_WEIGHT / 8) >> 21;
    uint32_t green = ((green_and_blue - BLUE_WEIGHT * blue) >> 3) * INVERSE_OF_447 & 0xFF;
    pixel result = {red, green, blue, 0};
    return result;
}

#endif
