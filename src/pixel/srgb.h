/* The sRGB curve, mirrored for negative values, to within a few parts in a million. It has a power
 * function of its own, since no two libraries' agree to the bit. */
#ifndef PIXWEFT_PIXEL_SRGB_H
#define PIXWEFT_PIXEL_SRGB_H

#include "pixel/sample.h"

#define SRGB_POWER 2.4F
#define SRGB_GAIN 1.055F
#define SRGB_SLOPE 12.92F /* Of the straight part, which ends at these. */
#define SRGB_KNEE 0.04045F
#define SRGB_LIGHT_KNEE 0.0031308F

/* For a positive normal `base`. The polynomials are Chebyshev fits. */
PIXEL_FUNCTION float power_of(float base, float exponent)
{
    /* base = 2^octave * (1 + f), with 1 + f between the roots of a half and of two. */
    int32_t octave = (int32_t)(float_bits(base) - 0x3F3504F3U) >> 23;
    float f = float_from_bits(float_bits(base) - ((uint32_t)octave << 23)) - 1;
    float slope = fmaf(fmaf(0.172128731F, f, -0.269506274F), f, 0.2956336F);
    slope = fmaf(fmaf(slope, f, -0.359350653F), f, 0.480629147F);
    slope = fmaf(fmaf(slope, f, -0.72136404F), f, 1.44269643F);
    float logarithm = fmaf(slope, f, (float)octave) * exponent;
    logarithm = logarithm < 128 ? logarithm : 128;

    /* Adding this leaves the nearest whole number in the low bits. */
    const float rounding = 0x1.8p23F;
    float whole = logarithm + rounding, r = logarithm - (whole - rounding);
    float growth = fmaf(fmaf(0.00133908674F, r, 0.00966637369F), r, 0.055503571F);
    growth = fmaf(fmaf(fmaf(growth, r, 0.240223489F), r, 0.693147188F), r, 1);
    return float_from_bits(float_bits(growth) + (float_bits(whole) << 23));
}

/* Infinities and NaN go the straight way, which keeps them what they are. */
PIXEL_FUNCTION float curved_beyond(float knee, float value, float straight, float curved)
{
    uint32_t past_knee = float_bits(fabsf(value)) - float_bits(knee) - 1;
    uint32_t mirrored = float_bits(curved) | (float_bits(value) & SIGN_BIT);
    uint32_t is_curved = -(uint32_t)(past_knee < F32_INFINITY - float_bits(knee) - 1);
    /* As a mask: GCC does not vectorise a choice between results that might trap. */
    return float_from_bits((mirrored & is_curved) | (float_bits(straight) & ~is_curved));
}

PIXEL_FUNCTION float srgb_decode(float share)
{
    float base = fmaf(fabsf(share) - 1, 1 / SRGB_GAIN, 1);
    return curved_beyond(SRGB_KNEE, share, share * (1 / SRGB_SLOPE), power_of(base, SRGB_POWER));
}

PIXEL_FUNCTION float srgb_encode(float light)
{
    float curved = fmaf(power_of(fabsf(light), 1 / SRGB_POWER) - 1, SRGB_GAIN, 1);
    return curved_beyond(SRGB_LIGHT_KNEE, light, light * SRGB_SLOPE, curved);
}

#endif
