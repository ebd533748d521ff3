#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

pxw_size reference_resized_size(shape shape, const pxw_resize_params *params)
{
    double width = shape.width, height = shape.height, by = params->by;
    double to[2] = {params->to.width, params->to.height};
    pxw_size fit = params->fit, cover = params->cover;
    by = fit.width ? fmin(fit.width / width, fit.height / height) : by;
    if (by > 0) {
        to[0] = rint(width * by);
        to[1] = rint(height * by);
    } else if (cover.width) {
        bool by_width = cover.width * height >= cover.height * width;
        to[0] = by_width ? cover.width : floor(width * cover.height / height);
        to[1] = by_width ? floor(height * cover.width / width) : cover.height;
    }
    if (params->no_enlarge && (to[0] > width || to[1] > height))
        return (pxw_size){shape.width, shape.height};
    return (pxw_size){(int32_t)fmax(to[0], 1), (int32_t)fmax(to[1], 1)};
}

static uint32_t *pixel_at(const picture *image, int64_t x, int64_t y)
{
    return image->samples + (y * image->shape.width + x) * image->shape.channels;
}

static picture like(const picture *source, int32_t width, int32_t height)
{
    return picture_make((shape){width, height, source->shape.channels, 1, source->shape.type});
}

static void copy_pixel(const picture *to, int32_t x, int32_t y, const uint32_t *from)
{
    memcpy(pixel_at(to, x, y), from, (size_t)to->shape.channels * sizeof *from);
}

picture reference_crop(const picture *source, pxw_box box, const double fill[4])
{
    shape from = source->shape;
    uint32_t outside[4];
    for (int c = 0; c < 4; c++)
        outside[c] = sample_bits(from.type, (float)(fill[c] * full_scale(from.type)));
    picture result = like(source, box.width, box.height);
    for (int32_t y = 0; y < box.height; y++) {
        for (int32_t x = 0; x < box.width; x++) {
            int64_t u = (int64_t)box.x + x, v = (int64_t)box.y + y;
            bool inside = u >= 0 && u < from.width && v >= 0 && v < from.height;
            copy_pixel(&result, x, y, inside ? pixel_at(source, u, v) : outside);
        }
    }
    return result;
}

picture reference_flip(const picture *source, bool vertical)
{
    int32_t width = source->shape.width, height = source->shape.height;
    picture result = like(source, width, height);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            copy_pixel(&result, vertical ? x : width - 1 - x, vertical ? height - 1 - y : y,
                       pixel_at(source, x, y));
    return result;
}

picture reference_quarter_turn(const picture *source)
{
    int32_t width = source->shape.width, height = source->shape.height;
    picture result = like(source, height, width);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            copy_pixel(&result, y, width - 1 - x, pixel_at(source, x, y));
    return result;
}

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

static double strength(pxw_filter filter, double x)
{
    double far = fabs(x);
    if (filter == PXW_FILTER_BOX)
        return x > -0.5 && x <= 0.5;
    if (filter == PXW_FILTER_BILINEAR)
        return fmax(1 - far, 0);
    if (filter == PXW_FILTER_LANCZOS)
        return x >= -3 && x < 3 ? sinc(x) * sinc(x / 3) : 0;
    if (far < 1)
        return (1.5 * far - 2.5) * far * far + 1;
    return far < 2 ? (((far - 5) * far + 8) * far - 4) * -0.5 : 0;
}

/* The samples of a line that one result takes. */
typedef struct taps {
    int32_t count, *sample;
    double *weight;
} taps;

static void find_smooth_taps(taps *taps, pxw_filter filter, int32_t size, int32_t count, int32_t at)
{
    double step = (double)size / count, widening = fmax(step, 1), centre = (at + 0.5) * step;
    double reach = widening * (filter == PXW_FILTER_BOX        ? 0.5
                               : filter == PXW_FILTER_BILINEAR ? 1
                               : filter == PXW_FILTER_BICUBIC  ? 2
                                                               : 3);
    int32_t first = (int32_t)fmax(centre - reach + 0.5, 0);
    taps->count = (int32_t)fmin(centre + reach + 0.5, size) - first;
    double sum = 0;
    for (int32_t t = 0; t < taps->count; t++) {
        taps->sample[t] = first + t;
        sum += taps->weight[t] = strength(filter, (first + t - centre + 0.5) * (1 / widening));
    }
    for (int32_t t = 0; t < taps->count; t++)
        taps->weight[t] /= sum;
}

static void find_two_taps(taps *taps, bool across, int32_t size, int32_t count, int32_t at)
{
    float place = (float)((at + 0.5) * (1 / ((double)count / size)) - 0.5);
    float share = place - floorf(place);
    taps->count = 2;
    for (int t = 0; t < 2; t++)
        taps->sample[t] = (int32_t)fmin(fmax(floorf(place) + (float)t, 0), size - 1);
    share = across && taps->sample[0] == taps->sample[1] ? 0 : share;
    taps->weight[0] = 1 - share;
    taps->weight[1] = share;
}

typedef struct pass {
    pxw_filter filter;
    bool of_bytes, across;
} pass;

static double weighed_sum(pass how, const taps *taps, const double *line, size_t stride)
{
    double sum = 0;
    bool two_taps = how.filter == PXW_FILTER_OPENCV;
    for (int32_t t = 0; t < taps->count; t++) {
        double sample = line[(size_t)taps->sample[t] * stride], weight = taps->weight[t];
        if (!how.of_bytes)
            sum += weight != 0 ? weight * sample : 0;
        else if (!two_taps)
            sum += round(ldexp(weight, 22)) * sample;
        else if (how.across)
            sum += rint(weight * 2048) * sample;
        else
            sum += floor(rint(weight * 2048) * sample / 65536);
    }
    if (!how.of_bytes)
        return sum;
    if (two_taps)
        return how.across ? floor(sum / 16) : floor((sum + 2) / 4);
    return fmin(fmax(floor(ldexp(sum, -22) + 0.5), 0), 255);
}

/* Resizes the middle axis of an array [outer][size][inner], and frees that. */
static double *filtered(pass how, double *values, size_t outer, int32_t size, int32_t count,
                        size_t inner)
{
    if (size == count && how.filter != PXW_FILTER_OPENCV)
        return values;
    double *result = allocate(outer * (size_t)count * inner, sizeof *result);
    taps taps = {0, allocate((size_t)size + 1, sizeof(int32_t)),
                 allocate((size_t)size + 1, sizeof(double))};
    for (int32_t at = 0; at < count; at++) {
        if (how.filter == PXW_FILTER_OPENCV)
            find_two_taps(&taps, how.across, size, count, at);
        else
            find_smooth_taps(&taps, how.filter, size, count, at);
        for (size_t o = 0; o < outer; o++)
            for (size_t i = 0; i < inner; i++)
                result[(o * (size_t)count + (size_t)at) * inner + i] =
                    weighed_sum(how, &taps, values + o * (size_t)size * inner + i, inner);
    }
    free(taps.sample);
    free(taps.weight);
    free(values);
    return result;
}

static picture nearest(const picture *source, pxw_size size)
{
    picture result = like(source, size.width, size.height);
    for (int32_t y = 0; y < size.height; y++)
        for (int32_t x = 0; x < size.width; x++)
            copy_pixel(&result, x, y,
                       pixel_at(source, (2LL * x + 1) * source->shape.width / (2LL * size.width),
                                (2LL * y + 1) * source->shape.height / (2LL * size.height)));
    return result;
}

picture reference_resize(const picture *source, pxw_size size, pxw_filter filter, bool by_alpha)
{
    shape from = source->shape;
    if (filter == PXW_FILTER_NEAREST || (size.width == from.width && size.height == from.height))
        return nearest(source, size);
    size_t channels = (size_t)from.channels, last = channels - 1;
    bool bytes = from.type == PXW_U8;
    by_alpha = by_alpha && shape_has_alpha(from) && filter != PXW_FILTER_OPENCV;
    double *values = allocate(shape_samples(from), sizeof *values), full = full_scale(from.type);
    for (size_t i = 0; i < shape_samples(from); i++) {
        values[i] = sample_value(from.type, source->samples[i]);
        if (by_alpha && i % channels != last) {
            values[i] *= sample_value(from.type, source->samples[i - i % channels + last]) / full;
            values[i] = bytes ? round(values[i]) : values[i];
        }
    }
    values = filtered((pass){filter, bytes, true}, values, (size_t)from.height, from.width,
                      size.width, channels);
    values = filtered((pass){filter, bytes, false}, values, 1, from.height, size.height,
                      (size_t)size.width * channels);
    picture result = like(source, size.width, size.height);
    for (size_t i = 0; i < shape_samples(result.shape); i++) {
        double value = values[i], alpha = values[i - i % channels + last];
        if (by_alpha && i % channels != last && alpha > 0)
            value = bytes ? floor(value * full / alpha) : value * full / alpha;
        result.samples[i] = sample_bits(from.type, (float)value);
    }
    free(values);
    return result;
}
