/* A code is one word that holds a whole pixel, with the pixel's key in its top bits. A sort of
 * codes moves nothing else and never computes a key twice. There are two kinds.
 *
 * Of a sample: the pixel's word of integers, rotated until the key's sample is on top.
 *
 * Of luminance, for RGB u8: key << 8 | red. These fix the other two samples, because 361 has an
 * inverse modulo 3576. */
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

typedef enum code_kind {
    CODE_NONE,
    CODE_OF_SAMPLE,
    CODE_OF_LUMINANCE
} code_kind;

typedef struct code_rule {
    code_kind kind;
    int shift, bits; /* Where the key is. */
    int rotation;    /* To the left, for a sample. */
    uint32_t flip;   /* The bits that a descending sort of samples inverts. */
} code_rule;

PIXEL_FUNCTION code_rule code_rule_make(const key_rule *key)
{
    pixel_format format = key->format;
    int bits = 8 * type_size(format.type), channel = key_channel(key);
    code_rule none = {CODE_NONE, 0, 0, 0, 0};
    code_rule of_luminance = {CODE_OF_LUMINANCE, CODE_KEY_SHIFT, CODE_KEY_BITS, 0, 0};
    if (key->key == PXW_KEY_LUMINANCE && format.type == PXW_U8 && format.channels == 3)
        return of_luminance;
    if (channel < 0 || type_is_float(format.type) || bits * format.channels > 32)
        return none;
    code_rule of_sample = {CODE_OF_SAMPLE, 32 - bits, bits, 32 - bits * (channel + 1),
                           key->order.descending ? UINT32_MAX << (32 - bits) : 0};
    return of_sample;
}

PIXEL_FUNCTION uint32_t sample_code_from_word(uint32_t word, code_rule rule)
{
    return (word << rule.rotation | word >> (-rule.rotation & 31)) ^ rule.flip;
}

PIXEL_FUNCTION uint32_t word_from_sample_code(uint32_t code, code_rule rule)
{
    return (code ^ rule.flip) >> rule.rotation | (code ^ rule.flip) << (-rule.rotation & 31);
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
