/* The curves of ITU-R BT.2100 and the tone map of BT.2390. Light is 1 at diffuse white. */
#ifndef PIXWEFT_PIXEL_HDR_H
#define PIXWEFT_PIXEL_HDR_H

#include "pixel/srgb.h"

/* In cd/m². */
#define DIFFUSE_WHITE 203.0F
#define USUAL_PEAK 1000.0F
#define PQ_PEAK 10000.0F

#define PQ_M1 0.1593017578125F
#define PQ_M2 78.84375F
#define PQ_C1 0.8359375F
#define PQ_C2 18.8515625F
#define PQ_C3 18.6875F

#define HLG_A 0.17883277F
#define HLG_B 0.28466892F
#define HLG_C 0.55991073F
#define HLG_SYSTEM_GAMMA 1.2F /* On a display of the usual peak. */

/* power_of() for any base from 0 up, and exponents up to 10. */
PIXEL_FUNCTION float power_or_zero(float base, float exponent)
{
    float least = exponent > 1 ? power_of(2, -120 / exponent) : 0x1p-120F;
    return base > least ? power_of(base, exponent) : 0;
}

PIXEL_FUNCTION float pq_decode(float share)
{
    float root = power_or_zero(share < 1 ? share : 1, 1 / PQ_M2);
    return power_or_zero((root - PQ_C1) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1) *
           (PQ_PEAK / DIFFUSE_WHITE);
}

PIXEL_FUNCTION float pq_encode(float light)
{
    float root = power_or_zero(light * (DIFFUSE_WHITE / PQ_PEAK), PQ_M1);
    return power_of((PQ_C1 + PQ_C2 * root) / (1 + PQ_C3 * root), PQ_M2);
}

/* Gives the scene's light, from 0 to 1. */
PIXEL_FUNCTION float hlg_decode(float share)
{
    const float e = 2.718281828F;
    share = share < 1 ? share : 1;
    return share <= 0.5F ? share * share / 3 : (power_of(e, (share - HLG_C) / HLG_A) + HLG_B) / 12;
}

/* What a display multiplies the scene's light by, in a pixel of that luminance. */
PIXEL_FUNCTION float hlg_gain(float luminance)
{
    return power_or_zero(luminance, HLG_SYSTEM_GAMMA - 1) * (USUAL_PEAK / DIFFUSE_WHITE);
}

/* Leaves dim light as it is, and rolls off the rest so that the `peak`, above 1, becomes 1. */
PIXEL_FUNCTION float tone_map(float light, float peak)
{
    float top = pq_encode(peak), white = pq_encode(1) / top, knee = 1.5F * white - 0.5F;
    float t = (pq_encode(light) / top - knee) / (1 - knee);
    if (t <= 0 || light >= peak)
        return light < 1 ? light : 1;
    /* BT.2390's spline comes to this, since its knee lies where it does. */
    return pq_decode((white - (white - knee) * (1 - t) * (1 - t) * (1 - t)) * top);
}

#endif
