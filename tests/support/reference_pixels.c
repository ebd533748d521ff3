/* The reference's arithmetic on single pixels. */
#include "tests/support/reference.h"
#include <math.h>

picture reference_scale(const picture *source, const pxw_scale_params *params, pxw_type type)
{
    shape shape = source->shape;
    pxw_type old_type = shape.type;
    shape.type = type;
    picture result = picture_make(shape);
    size_t samples = shape_samples(shape);
    for (int c = 0; c < shape.channels; c++) {
        float a = (float)(params->gain[c] * full_scale(type) / full_scale(old_type));
        float b = (float)(params->offset[c] * full_scale(type));
        bool copied = a == 1 && b == 0 && type == old_type;
        for (size_t i = (size_t)c; i < samples; i += (size_t)shape.channels) {
            float product = sample_value(old_type, source->samples[i]) * a;
            result.samples[i] =
                copied ? source->samples[i] : sample_bits(type, b == 0 ? product : product + b);
        }
    }
    return result;
}

static float colour(shape shape, const uint32_t *pixel, int c)
{
    return sample_value(shape.type, pixel[shape.channels >= 3 ? c : 0]);
}

double reference_luminance(shape shape, const uint32_t *pixel)
{
    float r = colour(shape, pixel, 0), g = colour(shape, pixel, 1), b = colour(shape, pixel, 2);
    if (!is_float(shape.type))
        return 1063.0 * r + 3576.0 * g + 361.0 * b;
    return shape.channels < 3 ? r : (0.2126F * r + 0.7152F * g) + 0.0722F * b;
}

static float hue(float r, float g, float b, float max, float d)
{
    if (d == 0)
        return 0;
    if (max == r)
        return (g - b) / d < 0 ? (g - b) / d + 6 : (g - b) / d;
    return max == g ? (b - r) / d + 2 : (r - g) / d + 4;
}

double reference_key(shape shape, const uint32_t *pixel, pxw_key key)
{
    if (key == PXW_KEY_LUMINANCE)
        return reference_luminance(shape, pixel);
    if (key == PXW_KEY_ALPHA)
        return sample_value(shape.type, pixel[shape.channels - 1]);
    if (key >= PXW_KEY_RED)
        return colour(shape, pixel, (int)key - PXW_KEY_RED);
    float r = colour(shape, pixel, 0), g = colour(shape, pixel, 1), b = colour(shape, pixel, 2);
    if (isnan(r) || isnan(g) || isnan(b))
        return NAN;
    float max = fmaxf(fmaxf(r, g), b), min = fminf(fminf(r, g), b);
    switch (key) {
    case PXW_KEY_LIGHTNESS:
        return max + min;
    case PXW_KEY_VALUE:
        return max;
    case PXW_KEY_MINIMUM:
        return min;
    case PXW_KEY_INTENSITY:
        return (r + g) + b;
    case PXW_KEY_SATURATION:
        return max <= 0 ? 0 : (max - min) / max;
    default:
        return hue(r, g, b, max, max - min);
    }
}
