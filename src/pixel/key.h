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

/* ROW(key, range, channel, degrees). For integer samples a key is a whole number of up to `range`
 * times full scale, or a fraction if that is 0. `channel` is the sample that it merely repeats, or
 * -1. A key that is an angle has so many `degrees` in its unit. Each key also has a case in
 * colour_key_value(). */
#define PIXEL_KEYS(ROW)                                                                            \
    ROW(PXW_KEY_LUMINANCE, WEIGHT_SUM, -1, 0)                                                      \
    ROW(PXW_KEY_LIGHTNESS, 2, -1, 0)                                                               \
    ROW(PXW_KEY_VALUE, 1, -1, 0)                                                                   \
    ROW(PXW_KEY_MINIMUM, 1, -1, 0)                                                                 \
    ROW(PXW_KEY_INTENSITY, 3, -1, 0)                                                               \
    ROW(PXW_KEY_SATURATION, 0, -1, 0)                                                              \
    ROW(PXW_KEY_HUE, 0, -1, 60)                                                                    \
    ROW(PXW_KEY_RED, 1, 0, 0)                                                                      \
    ROW(PXW_KEY_GREEN, 1, 1, 0)                                                                    \
    ROW(PXW_KEY_BLUE, 1, 2, 0)                                                                     \
    ROW(PXW_KEY_ALPHA, 1, 3, 0)

/* A new key does not compile here until it has its row. */
static inline bool is_key(pxw_key key)
{
    switch (key) {
#define KEY_CASE(number, ...) case number:
        PIXEL_KEYS(KEY_CASE)
#undef KEY_CASE
        return true;
    }
    return false;
}

typedef struct key_traits {
    uint32_t range;
    int channel, degrees;
} key_traits;

PIXEL_FUNCTION key_traits traits_of_key(pxw_key key)
{
    key_traits traits = {0, -1, 0};
#define KEY_ROW(number, its_range, its_channel, its_degrees)                                       \
    if (key == (number))                                                                           \
        traits.range = (its_range), traits.channel = (its_channel), traits.degrees = (its_degrees);
    PIXEL_KEYS(KEY_ROW)
#undef KEY_ROW
    return traits;
}

typedef struct pixel_format {
    pxw_type type;
    int channels;
} pixel_format;

/* The bits of a pixel's samples. Gray fills all three colours. */
typedef struct pixel {
    uint32_t red, green, blue, alpha;
} pixel;

/* The same samples' values. */
typedef struct colour {
    float red, green, blue, alpha;
} colour;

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

PIXEL_FUNCTION int format_colours(pixel_format format)
{
    return format.channels - format_has_alpha(format);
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

PIXEL_FUNCTION colour colour_of(pixel p, pxw_type type)
{
    colour values = {sample_widen(p.red, type), sample_widen(p.green, type),
                     sample_widen(p.blue, type), sample_widen(p.alpha, type)};
    return values;
}

PIXEL_FUNCTION float colour_luminance(colour c, bool gray)
{
    return gray ? c.red : (0.2126F * c.red + 0.7152F * c.green) + 0.0722F * c.blue;
}

PIXEL_FUNCTION float float_luminance(pixel p, pixel_format format)
{
    return colour_luminance(colour_of(p, format.type), format.channels < 3);
}

/* The sample that stands for a colour in a gray image. */
PIXEL_FUNCTION uint32_t pixel_gray(pixel p, pxw_type type)
{
    if (type_is_float(type))
        return sample_narrow(colour_luminance(colour_of(p, type), false), type);
    return (integer_luminance(p.red, p.green, p.blue) + WEIGHT_SUM / 2) / WEIGHT_SUM;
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

PIXEL_FUNCTION size_t array_key_size(pxw_key_type type)
{
    switch (type) {
    case PXW_KEYS_I64:
    case PXW_KEYS_U64:
    case PXW_KEYS_F64:
        return sizeof(uint64_t);
    case PXW_KEYS_I32:
    case PXW_KEYS_U32:
    case PXW_KEYS_F32:
        break;
    }
    return sizeof(uint32_t);
}

/* The key of an element of pxw_sort_arrays() that is one word. */
PIXEL_FUNCTION uint32_t array_key(uint32_t bits, pxw_key_type type, key_order order)
{
    if (type == PXW_KEYS_F32)
        return float_key(float_from_bits(bits), order);
    return bits ^ (type == PXW_KEYS_I32 ? SIGN_BIT : 0) ^ (order.descending ? UINT32_MAX : 0);
}

/* Of one that is two words. Radix sorts take its low half, 0, and then its high half, 1. */
PIXEL_FUNCTION uint32_t array_key_half(uint64_t bits, pxw_key_type type, key_order order, int half)
{
    const uint64_t sign = (uint64_t)SIGN_BIT << 32, infinity = (uint64_t)0x7FF << 52;
    uint64_t key = bits ^ (type == PXW_KEYS_I64 ? sign : 0) ^ (order.descending ? UINT64_MAX : 0);
    if (type == PXW_KEYS_F64) {
        uint64_t magnitude = bits & ~sign,
                 number = key & sign ? sign - magnitude : sign + magnitude;
        key = magnitude > infinity ? (uint64_t)order.nan_first - 1 : number;
    }
    return (uint32_t)(half ? key >> 32 : key);
}

PIXEL_FUNCTION float hue_of(colour c, float high, float range)
{
    if (range == 0)
        return 0;
    float rise = high == c.red     ? c.green - c.blue
                 : high == c.green ? c.blue - c.red
                                   : c.red - c.green;
    float sextant = rise / range;
    if (high == c.red)
        return sextant < 0 ? sextant + 6 : sextant;
    return sextant + (high == c.green ? 2.0F : 4.0F);
}

/* Any key but the luminance of integers, which a float cannot hold. */
PIXEL_FUNCTION float colour_key_value(colour c, pxw_key key, bool gray)
{
    float high = c.red > c.green ? c.red : c.green, low = c.red < c.green ? c.red : c.green;
    high = high > c.blue ? high : c.blue;
    low = low < c.blue ? low : c.blue;
    bool nan = isnan(c.red) || isnan(c.green) || isnan(c.blue);
    switch (key) {
    case PXW_KEY_LUMINANCE:
        return colour_luminance(c, gray);
    case PXW_KEY_LIGHTNESS:
        return nan ? NAN : high + low;
    case PXW_KEY_VALUE:
        return nan ? NAN : high;
    case PXW_KEY_MINIMUM:
        return nan ? NAN : low;
    case PXW_KEY_INTENSITY:
        return (c.red + c.green) + c.blue;
    case PXW_KEY_SATURATION:
        return nan ? NAN : high <= 0 ? 0 : (high - low) / high;
    case PXW_KEY_HUE:
        return nan ? NAN : hue_of(c, high, high - low);
    case PXW_KEY_RED:
        return c.red;
    case PXW_KEY_GREEN:
        return c.green;
    case PXW_KEY_BLUE:
        return c.blue;
    case PXW_KEY_ALPHA:
        return c.alpha;
    }
    return NAN;
}

PIXEL_FUNCTION float key_value(pixel p, pxw_key key, pixel_format format)
{
    return colour_key_value(colour_of(p, format.type), key, format.channels < 3);
}

PIXEL_FUNCTION bool key_is_whole_number(pxw_key key, pxw_type type)
{
    return !type_is_float(type) && traits_of_key(key).range != 0;
}

/* Two fractions of bytes differ by more than 2^-16, so a whole number of these tells them apart, in
 * a third fewer bits than a float has. */
PIXEL_FUNCTION float key_steps(pxw_key key)
{
    return traits_of_key(key).range == 0 ? 0x1p17F : 1;
}

/* For a key that is compared with others of its kind alone, and with no bound. */
PIXEL_FUNCTION key_rule key_rule_for_order(key_rule rule)
{
    key_traits traits = traits_of_key(rule.key);
    if (traits.range == 0 && rule.format.type == PXW_U8)
        rule.largest =
            (uint32_t)key_steps(rule.key) * (traits.degrees ? 360U / (uint32_t)traits.degrees : 1);
    return rule;
}

/* The luminance of gray is its one sample, and so is called red here. */
PIXEL_FUNCTION key_rule key_rule_make(pxw_key key, pixel_format format, key_order order)
{
    key_rule rule = {key == PXW_KEY_LUMINANCE && format.channels < 3 ? PXW_KEY_RED : key, format,
                     order, UINT32_MAX};
    if (key_is_whole_number(rule.key, format.type))
        rule.largest = traits_of_key(rule.key).range * type_full_scale(format.type);
    return rule;
}

/* The image's channel whose sample is the key, or -1. */
PIXEL_FUNCTION int key_channel(const key_rule *rule)
{
    int channel = traits_of_key(rule->key).channel;
    return channel >= 0 && rule->format.channels < 3 ? channel == 3 : channel;
}

/* How many low bits can never decide between two keys: those that widening a sample has added. */
PIXEL_FUNCTION int key_idle_bits(const key_rule *rule)
{
    pxw_type type = rule->format.type;
    return key_channel(rule) < 0 ? 0 : type == PXW_F16 ? 13 : type == PXW_BF16 ? 16 : 0;
}

PIXEL_FUNCTION uint32_t whole_key(uint32_t number, const key_rule *rule)
{
    return rule->order.descending ? rule->largest - number : number;
}

PIXEL_FUNCTION uint32_t pixel_key(pixel p, const key_rule *rule)
{
    if (!key_is_whole_number(rule->key, rule->format.type)) {
        float value = key_value(p, rule->key, rule->format);
        return rule->format.type == PXW_U8 && rule->largest != UINT32_MAX
                   ? whole_key((uint32_t)(int32_t)(value * key_steps(rule->key)), rule)
                   : float_key(value, rule->order);
    }
    return whole_key(rule->key == PXW_KEY_LUMINANCE
                         ? integer_luminance(p.red, p.green, p.blue)
                         : (uint32_t)key_value(p, rule->key, rule->format),
                     rule);
}

/* The samples in one word of a pixel as one number that orders them, first channel first, with
 * -0 as +0. It has no more bits than they have. */
PIXEL_FUNCTION uint32_t word_rank(uint32_t word, pixel_format format, int word_index)
{
    int bits = 8 * type_size(format.type), rest = format.channels * bits - 32 * word_index;
    uint32_t rank = 0, sign = 1U << (bits - 1);
    if (format.type == PXW_U8)
        return (word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24) >>
               (rest < 32 ? 32 - rest : 0);
    for (int at = 0; at < rest && at < 32; at += bits) {
        uint32_t sample = word >> at & (2 * sign - 1), magnitude = sample & ~sign;
        uint32_t as_float = sample & sign ? sign - magnitude : sign + magnitude;
        rank = rank << (bits - 1) << 1 | (type_is_float(format.type) ? as_float : sample);
    }
    return rank;
}

PIXEL_FUNCTION bool key_is_nan(uint32_t key, const key_rule *rule)
{
    return rule->largest == UINT32_MAX && float_key_is_nan(key);
}

#endif
