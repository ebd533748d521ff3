/* Sort keys: unsigned integers whose plain order is the order that was asked for. */
#ifndef PIXWEFT_PIXEL_KEY_H
#define PIXWEFT_PIXEL_KEY_H

#include "pixel/sample.h"
#include <pixweft/arrays.h>

/* Rec. 709 in exact integers. */
enum {
    RED_WEIGHT = 1063,
    GREEN_WEIGHT = 3576,
    BLUE_WEIGHT = 361,
    WEIGHT_SUM = 5000
};

typedef struct pixel_format {
    pxw_type type;
    int channels;
} pixel_format;

/* The bits of a pixel's samples. Gray fills all three colours. */
typedef struct pixel {
    uint32_t red, green, blue, alpha;
} pixel;

typedef struct key_order {
    bool descending, nan_first;
} key_order;

typedef struct key_rule {
    pxw_key key;
    pixel_format format; /* Of the image that keys are made from. */
    key_order order;
    uint32_t largest; /* No key is larger; a radix sort skips the bits above it. */
} key_rule;

PIXEL_FUNCTION bool format_has_alpha(pixel_format format)
{
    return format.channels % 2 == 0;
}

/* Samples past the channel count are ignored. */
PIXEL_FUNCTION pixel pixel_from_samples(const uint32_t sample[4], int channels)
{
    bool gray = channels < 3;
    pixel result = {sample[0], gray ? sample[0] : sample[1], gray ? sample[0] : sample[2],
                    gray ? sample[1] : sample[3]};
    return result;
}

PIXEL_FUNCTION uint32_t integer_luminance(uint32_t red, uint32_t green, uint32_t blue)
{
    return RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue;
}

PIXEL_FUNCTION float float_luminance(pixel p, pixel_format format)
{
    float red = sample_widen(p.red, format.type);
    if (format.channels < 3)
        return red;
    return (0.2126F * red + 0.7152F * sample_widen(p.green, format.type)) +
           0.0722F * sample_widen(p.blue, format.type);
}

/* NaN takes 0 or UINT32_MAX, which no number does. */
PIXEL_FUNCTION uint32_t float_key(float value, key_order order)
{
    uint32_t bits = float_bits(value), magnitude = bits & ~SIGN_BIT;
    /* The order enters as numbers: GCC does not vectorise a mix of fixed and varying conditions. */
    bool below_zero = (bits ^ (uint32_t)order.descending << 31) >= SIGN_BIT;
    uint32_t number = below_zero ? SIGN_BIT - magnitude : SIGN_BIT + magnitude;
    return magnitude > F32_INFINITY ? (uint32_t)order.nan_first - 1 : number;
}

PIXEL_FUNCTION bool float_key_is_nan(uint32_t key)
{
    return key == 0 || key == UINT32_MAX;
}

/* The key of an element of pxw_sort_arrays(). */
PIXEL_FUNCTION uint32_t array_key(uint32_t bits, pxw_key_type type, key_order order)
{
    if (type == PXW_KEYS_F32)
        return float_key(float_from_bits(bits), order);
    return bits ^ (type == PXW_KEYS_I32 ? SIGN_BIT : 0) ^ (order.descending ? UINT32_MAX : 0);
}

PIXEL_FUNCTION float hue_of(float red, float green, float blue, float high, float range)
{
    if (range == 0)
        return 0;
    float sextant = (high == red ? green - blue : high == green ? blue - red : red - green) / range;
    if (high == red)
        return sextant < 0 ? sextant + 6 : sextant;
    return sextant + (high == green ? 2.0F : 4.0F);
}

/* Any key but the luminance of integers, which a float cannot hold. */
PIXEL_FUNCTION float key_value(pixel p, pxw_key key, pixel_format format)
{
    if (key == PXW_KEY_LUMINANCE)
        return float_luminance(p, format);
    if (key == PXW_KEY_ALPHA)
        return sample_widen(p.alpha, format.type);
    float red = sample_widen(p.red, format.type);
    float green = sample_widen(p.green, format.type);
    float blue = sample_widen(p.blue, format.type);
    if (key >= PXW_KEY_RED)
        return key == PXW_KEY_RED ? red : key == PXW_KEY_GREEN ? green : blue;
    if (key == PXW_KEY_INTENSITY)
        return (red + green) + blue;
    if (isnan(red) || isnan(green) || isnan(blue))
        return float_from_bits(F32_QUIET_NAN);
    float high = red > green ? red : green, low = red < green ? red : green;
    high = high > blue ? high : blue;
    low = low < blue ? low : blue;
    if (key == PXW_KEY_HUE)
        return hue_of(red, green, blue, high, high - low);
    if (key == PXW_KEY_SATURATION)
        return high <= 0 ? 0 : (high - low) / high;
    return key == PXW_KEY_LIGHTNESS ? high + low : key == PXW_KEY_VALUE ? high : low;
}

PIXEL_FUNCTION bool key_is_whole_number(pxw_key key, pxw_type type)
{
    return !type_is_float(type) && key != PXW_KEY_SATURATION && key != PXW_KEY_HUE;
}

PIXEL_FUNCTION key_rule key_rule_make(pxw_key key, pixel_format format, key_order order)
{
    uint32_t multiple = key == PXW_KEY_LUMINANCE && format.channels >= 3 ? WEIGHT_SUM
                        : key == PXW_KEY_INTENSITY                       ? 3
                        : key == PXW_KEY_LIGHTNESS                       ? 2
                                                                         : 1;
    uint32_t largest = multiple * type_full_scale(format.type);
    key_rule rule = {key, format, order,
                     key_is_whole_number(key, format.type) ? largest : UINT32_MAX};
    return rule;
}

PIXEL_FUNCTION uint32_t pixel_key(pixel p, const key_rule *rule)
{
    if (!key_is_whole_number(rule->key, rule->format.type))
        return float_key(key_value(p, rule->key, rule->format), rule->order);
    uint32_t number = rule->key != PXW_KEY_LUMINANCE
                          ? (uint32_t)key_value(p, rule->key, rule->format)
                      : rule->format.channels < 3 ? p.red
                                                  : integer_luminance(p.red, p.green, p.blue);
    return rule->order.descending ? rule->largest - number : number;
}

PIXEL_FUNCTION bool key_is_nan(uint32_t key, const key_rule *rule)
{
    return rule->largest == UINT32_MAX && float_key_is_nan(key);
}

#endif
