/* The reference's arithmetic on single pixels. */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>

static picture with_channels(const picture *source, int32_t channels)
{
    shape from = source->shape, to = from;
    to.channels = channels;
    picture result = picture_make(to);
    for (size_t i = 0; i < shape_pixels(from) * (size_t)from.count; i++) {
        const uint32_t *old = source->samples + i * (size_t)from.channels;
        uint32_t *new = result.samples + i *(size_t)channels;
        for (int c = 0; c < channels; c++)
            new[c] = old[from.channels < 3 ? 0 : c % 3];
        if (channels < 3 && from.channels >= 3) {
            double luminance = reference_luminance(from, old);
            new[0] = is_float(from.type) ? sample_bits(from.type, (float)luminance)
                                         : ((uint32_t)luminance + 2500) / 5000;
        }
        if (shape_has_alpha(to))
            new[channels - 1] = shape_has_alpha(from)
                                    ? old[from.channels - 1]
                                    : sample_bits(from.type, (float)full_scale(from.type));
    }
    return result;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double reference_quantile(const picture *image, int channel, double percent)
{
    double *finite = allocate(shape_pixels(image->shape), sizeof *finite);
    size_t count = 0;
    for (size_t i = 0; i < shape_pixels(image->shape); i++) {
        finite[count] = sample_value(
            image->shape.type, image->samples[i * (size_t)image->shape.channels + (size_t)channel]);
        count += isfinite(finite[count]) != 0;
    }
    qsort(finite, count, sizeof *finite, by_value);
    double found = count > 0 ? finite[(size_t)(percent * (double)(count - 1) / 100)] + 0.0 : NAN;
    free(finite);
    return found;
}

static double level_at(const picture *image, int channel, bool linked, double percent)
{
    if (!linked)
        return reference_quantile(image, channel, percent);
    size_t channels = (size_t)image->shape.channels;
    size_t colours = channels - shape_has_alpha(image->shape), count = shape_pixels(image->shape);
    picture all = picture_make((shape){(int32_t)(count * colours), 1, 1, 1, image->shape.type});
    for (size_t i = 0; i < count * colours; i++)
        all.samples[i] = image->samples[i / colours * channels + i % colours];
    double level = reference_quantile(&all, 0, percent);
    picture_free(&all);
    return level;
}

static void scale_channel(const picture *from, const picture *to, int c,
                          const pxw_scale_params *params)
{
    shape shape = from->shape;
    pxw_type type = to->shape.type;
    double gain = params->gain[c], offset = params->offset[c];
    if (params->levels && c < shape.channels - shape_has_alpha(shape)) {
        double low = level_at(from, c, params->linked, params->low_percent);
        double range = level_at(from, c, params->linked, params->high_percent) - low;
        if (range > 0 && isfinite((float)(65535 / range)))
            gain = full_scale(shape.type) / range, offset = -low / range;
    }
    float a = (float)(gain * full_scale(type) / full_scale(shape.type));
    float b = (float)(offset * full_scale(type));
    bool copied = a == 1 && b == 0 && type == shape.type;
    for (size_t i = (size_t)c; i < shape_samples(shape); i += (size_t)shape.channels) {
        float value = sample_value(shape.type, from->samples[i]), product = value * a;
        to->samples[i] = params->fill_nan && isnan(value)
                             ? sample_bits(type, (float)(params->nan_fill * full_scale(type)))
                         : copied ? from->samples[i]
                                  : sample_bits(type, b == 0 ? product : product + b);
    }
}

picture reference_scale(const picture *source, const pxw_scale_params *params, pxw_type type)
{
    picture changed =
        with_channels(source, params->channels ? params->channels : source->shape.channels);
    shape shape = changed.shape;
    shape.type = type;
    picture result = picture_make(shape);
    for (int32_t index = 0; index < shape.count; index++) {
        picture from = picture_of_batch(&changed, index), to = picture_of_batch(&result, index);
        for (int c = 0; c < shape.channels; c++)
            scale_channel(&from, &to, c, params);
    }
    picture_free(&changed);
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
