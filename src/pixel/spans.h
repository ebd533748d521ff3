/* Which pixels a sort selects, where it cuts a line, and how much of each span it sorts. */
#ifndef PIXWEFT_PIXEL_SPANS_H
#define PIXWEFT_PIXEL_SPANS_H

#include "pixel/key.h"

/* A luminance or a bound on one: `whole` for integer images, `real` for float ones. */
typedef union level {
    int32_t whole;
    float real;
} level;

typedef struct span_rule {
    bool threshold, masked, invert, keep_nan, edges;
    bool gapped; /* Its lines have `gaps`. */
    level low, high, edge;
    uint32_t length; /* 0 for no cuts by length. */
    uint32_t jitter; /* In positions. */
    uint32_t seed;
    int32_t grain; /* So many neighbouring lines draw their lots together. */
    uint32_t min_length;
    uint32_t left_out;   /* Of the end of each span, in 65536ths. */
    uint64_t skip_below; /* Out of 2^32. */
} span_rule;

/* Whether span_sorted_part() can be less than a span. */
PIXEL_FUNCTION bool spans_are_trimmed(const span_rule *rule)
{
    return rule->min_length > 2 || rule->left_out != 0;
}

/* How many of its first pixels are sorted. */
PIXEL_FUNCTION uint32_t span_sorted_part(const span_rule *rule, uint32_t length)
{
    return length < rule->min_length
               ? 0
               : (uint32_t)((uint64_t)length * (65536 - rule->left_out) >> 16);
}

/* Whether a span can be anything but a whole line that gets sorted. */
PIXEL_FUNCTION bool spans_divide_lines(const span_rule *rule)
{
    return rule->threshold || rule->masked || rule->keep_nan || rule->edges || rule->length != 0 ||
           rule->skip_below != 0 || rule->gapped || spans_are_trimmed(rule);
}

PIXEL_FUNCTION level pixel_level(pixel p, pixel_format format)
{
    level result;
    if (type_is_float(format.type))
        result.real = float_luminance(p, format);
    else
        result.whole = (int32_t)integer_luminance(p.red, p.green, p.blue);
    return result;
}

PIXEL_FUNCTION bool mask_admits(pixel p, pixel_format format)
{
    level luminance = pixel_level(p, format);
    uint32_t full = type_full_scale(format.type);
    bool bright = type_is_float(format.type) ? luminance.real >= 0.5F
                                             : luminance.whole >= (int32_t)(WEIGHT_SUM / 2 * full);
    return bright &&
           (!format_has_alpha(format) || sample_widen(p.alpha, format.type) >= 0.5F * (float)full);
}

/* As a conversion would give it. */
PIXEL_FUNCTION pixel pixel_as_u16(pixel p, pxw_type type)
{
    float gain = 65535.0F / (float)type_full_scale(type);
    colour c = colour_of(p, type);
    pixel deep = {float_to_integer(c.red * gain, 65535), float_to_integer(c.green * gain, 65535),
                  float_to_integer(c.blue * gain, 65535), float_to_integer(c.alpha * gain, 65535)};
    return deep;
}

PIXEL_FUNCTION bool span_within(const span_rule *rule, pxw_type type, level luminance)
{
    return type_is_float(type)
               ? luminance.real >= rule->low.real && luminance.real <= rule->high.real
               : luminance.whole >= rule->low.whole && luminance.whole <= rule->high.whole;
}

/* For a pixel in each bit. `admitted` is the mask's verdict, and all ones without a mask. */
PIXEL_FUNCTION uint32_t span_select_bits(const span_rule *rule, uint32_t within, uint32_t admitted,
                                         uint32_t nan_key)
{
    uint32_t chosen = admitted & (within | ((uint32_t)rule->threshold - 1));
    return (chosen ^ -(uint32_t)rule->invert) & ~(nan_key & -(uint32_t)rule->keep_nan);
}

/* For one pixel of the sorted image, whose type this is. Truths are 0 or 1 and meet as numbers: GCC
 * does not vectorise a mix of fixed and varying conditions. */
PIXEL_FUNCTION uint32_t span_selects(const span_rule *rule, pxw_type type, level luminance,
                                     uint32_t admitted, uint32_t nan_key)
{
    return span_select_bits(rule, span_within(rule, type, luminance), admitted, nan_key) & 1;
}

PIXEL_FUNCTION bool span_cut_by_edge(const span_rule *rule, pxw_type type, level before, level here)
{
    if (!rule->edges)
        return false;
    if (type_is_float(type))
        return fabsf(here.real - before.real) > rule->edge.real;
    int32_t step = here.whole - before.whole;
    return (step < 0 ? -step : step) > rule->edge.whole;
}

/* MurmurHash3's 32-bit finaliser. */
PIXEL_FUNCTION uint32_t hash_mix(uint32_t h)
{
    h = (h ^ h >> 16) * 0x85EBCA6BU;
    h = (h ^ h >> 13) * 0xC2B2AE35U;
    return h ^ h >> 16;
}

PIXEL_FUNCTION uint32_t span_hash(uint32_t seed, int32_t line, uint32_t place)
{
    return hash_mix(hash_mix(hash_mix(seed) + (uint32_t)line) + place);
}

/* The number under which a line draws its lots. The quotient is rounded down, also below zero. */
PIXEL_FUNCTION int32_t line_group(int32_t line, int32_t grain)
{
    if (grain <= 1)
        return line;
    int32_t flip = -(int32_t)(line < 0);
    return (int32_t)((uint32_t)(line ^ flip) / (uint32_t)grain) ^ flip;
}

/* How far into the line's `period`th stretch of `length` positions the cut falls. */
PIXEL_FUNCTION uint32_t span_cut_offset(const span_rule *rule, int32_t line, uint32_t period)
{
    uint32_t lot = span_hash(rule->seed, line_group(line, rule->grain), period);
    return (uint32_t)((uint64_t)lot * rule->jitter >> 32);
}

PIXEL_FUNCTION bool span_cut_by_length(const span_rule *rule, int32_t line, int32_t position)
{
    uint32_t t = (uint32_t)position;
    return rule->length != 0 && t % rule->length == span_cut_offset(rule, line, t / rule->length);
}

PIXEL_FUNCTION bool span_is_skipped(const span_rule *rule, int32_t line, int32_t first_position)
{
    return span_hash(rule->seed ^ 0x9E3779B9U, line_group(line, rule->grain),
                     (uint32_t)first_position) < rule->skip_below;
}

#endif
