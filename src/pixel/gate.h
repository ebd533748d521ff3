/* A gate lets through the pixels that their tests and a mask admit, and that no second mask
 * protects. A soft one reads both masks against a level that each line draws for itself. */
#ifndef PIXWEFT_PIXEL_GATE_H
#define PIXWEFT_PIXEL_GATE_H

#include "pixel/curves.h"

#define FULLY_LIGHT 65535U

typedef struct softness {
    bool on;
    uint32_t seed;
    int32_t grain;
    line_set lines;
    const uint32_t *places; /* Of listed lines. */
} softness;

/* For a pixel in each bit. */
PIXEL_FUNCTION uint32_t gate_bits(uint32_t admitted, bool invert, uint32_t kept_out)
{
    return (admitted ^ -(uint32_t)invert) & ~kept_out;
}

/* The lesser of a mask's luminance and its alpha, from 0 to FULLY_LIGHT. */
PIXEL_FUNCTION uint32_t mask_lightness(pixel p, pixel_format format)
{
    pixel deep = pixel_as_u16(p, format.type);
    uint32_t luminance = integer_luminance(deep.red, deep.green, deep.blue) / WEIGHT_SUM;
    return format_has_alpha(format) && deep.alpha < luminance ? deep.alpha : luminance;
}

/* On this line a mask is light where its lightness is above this, which is below FULLY_LIGHT. */
PIXEL_FUNCTION uint32_t soft_level(const softness *soft, int32_t line)
{
    uint32_t lot = span_hash(soft->seed ^ 0x85EBCA6BU, line_group(line, soft->grain), 0);
    return (uint32_t)((uint64_t)lot * FULLY_LIGHT >> 32);
}

/* Only then does the verdict depend on the line. */
PIXEL_FUNCTION bool is_feathered(uint32_t lightness)
{
    return lightness - 1 < FULLY_LIGHT - 1;
}

/* In an image of this width. */
PIXEL_FUNCTION int32_t soft_line_at(const softness *soft, int32_t width, point at)
{
    const line_set *lines = &soft->lines;
    if (lines->whole)
        return 0;
    if (!lines->listed)
        return (lines->steep ? at.x : at.y) + lines_drift(lines, lines->steep ? at.y : at.x);
    uint32_t place = soft->places[at.y * width + at.x] & ~AFTER_GAP;
    int32_t line = 0;
    for (int32_t left = lines->height; left > 1; left -= left / 2)
        line += lines->starts[line + left / 2] <= place ? left / 2 : 0;
    return lines->first_listed + line;
}

#endif
