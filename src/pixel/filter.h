/* The arithmetic of resizing. Each result along an axis is a weighted sum of some neighbouring
 * samples, its taps. Rows are resized first, and then columns.
 *
 * Bytes take weights of 22 bits and are rounded after each of the two passes, as Pillow does it.
 * Other types take floats, add their taps in order, and are rounded at the end. */
#ifndef PIXWEFT_PIXEL_FILTER_H
#define PIXWEFT_PIXEL_FILTER_H

#include "pixel/sample.h"
#include <pixweft/geometry.h>

#define WEIGHT_BITS 22
#define WEIGHT_ROUNDING (1 << (WEIGHT_BITS - 1))

/* How far a filter reaches to each side, where it does not shrink. */
PIXEL_FUNCTION double filter_reach(pxw_filter filter)
{
    switch (filter) {
    case PXW_FILTER_BOX:
    case PXW_FILTER_NEAREST:
        break;
    case PXW_FILTER_BILINEAR:
    case PXW_FILTER_OPENCV:
        return 1;
    case PXW_FILTER_BICUBIC:
        return 2;
    case PXW_FILTER_LANCZOS:
        return 3;
    }
    return 0.5;
}

PIXEL_FUNCTION bool filter_is_antialiased(pxw_filter filter)
{
    return filter != PXW_FILTER_NEAREST && filter != PXW_FILTER_OPENCV;
}

/* For angles up to 3 pi, to about a last place, also next to its zeros. No two libraries' sines
 * agree to the bit, so it is our own: Taylor's series, after the nearest multiple of pi is taken
 * off in two parts. */
PIXEL_FUNCTION double sine_of(double angle)
{
    const double pi_high = 0x1.921FB544p1, pi_low = 0x1.0B4611A626331p-33, rounding = 0x1.8p52;
    double turns = angle * (1 / M_PI) + rounding - rounding;
    double r = angle - turns * pi_high - turns * pi_low, r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
    double early = (-1.0 / 6 + r2 * (1.0 / 120)) + r4 * (-1.0 / 5040 + r2 * (1.0 / 362880));
    double middle = (-1.0 / 39916800 + r2 * (1.0 / 6227020800)) +
                    r4 * (-1.0 / 1307674368000 + r2 * (1.0 / 355687428096000));
    double late = -1.0 / 121645100408832000.0 + r2 * (1.0 / 51090942171709440000.0);
    double sine = r + r * r2 * (early + r8 * (middle + r8 * late));
    return (int32_t)turns & 1 ? -sine : sine;
}

PIXEL_FUNCTION double sinc_of(double x)
{
    return x == 0 ? 1 : sine_of(M_PI * x) / (M_PI * x);
}

/* One axis of a resize. */
typedef struct axis_filter {
    pxw_filter filter;
    int32_t size, count;
    double step;       /* From one result to the next, in samples. */
    double reach;      /* In samples. */
    double narrowing;  /* From samples to the filter's own units. */
    int32_t most_taps; /* No result has more. */
} axis_filter;

PIXEL_FUNCTION axis_filter axis_filter_of(pxw_filter filter, int32_t size, int32_t count)
{
    filter = size == count ? PXW_FILTER_NEAREST : filter;
    double step = (double)size / count;
    double widening = step > 1 && filter_is_antialiased(filter) ? step : 1;
    double reach = filter_reach(filter) * widening, most = 2 * reach + 1;
    axis_filter made = {
        filter, size, count, step, reach, 1 / widening, most < size ? (int32_t)most : size};
    return made;
}

/* No `results` neighbours take more samples than this between them. */
PIXEL_FUNCTION int32_t filter_window(const axis_filter *axis, int32_t results)
{
    double most = (results - 1) * axis->step + 2 * axis->reach + 1.001;
    return most < axis->size ? (int32_t)most : axis->size;
}

PIXEL_FUNCTION int32_t nearest_sample(int32_t size, int32_t count, int32_t result)
{
    return size == count ? result
                         : (int32_t)((2 * (int64_t)result + 1) * size / (2 * (int64_t)count));
}

/* OpenCV's two samples around a result's centre, and the second one's share. */
typedef struct two_taps {
    int32_t sample[2];
    float share;
} two_taps;

PIXEL_FUNCTION two_taps two_taps_of(int32_t size, int32_t count, int32_t result)
{
    float place = (float)((result + 0.5) * (1 / ((double)count / size)) - 0.5),
          before = floorf(place);
    int32_t first = before < (float)(size - 1) ? (int32_t)before : size - 1;
    two_taps taps = {{first < 0 ? 0 : first, first + 1 < size ? first + 1 : size - 1},
                     place - before};
    return taps;
}

/* In 2048ths. At an image's edge, OpenCV shares out the last row with itself, but not the last
 * column. */
PIXEL_FUNCTION int32_t two_tap_weight(two_taps taps, bool across, int which)
{
    float share = across && taps.sample[0] == taps.sample[1] ? 0 : taps.share;
    return (int32_t)float_to_integer((which ? share : 1 - share) * 2048, 2048);
}

PIXEL_FUNCTION int32_t two_taps_across(int32_t left, int32_t right, int32_t left_weight,
                                       int32_t right_weight)
{
    return (left * left_weight + right * right_weight) >> 4;
}

PIXEL_FUNCTION int32_t two_taps_down(int32_t upper, int32_t lower, int32_t upper_weight,
                                     int32_t lower_weight)
{
    return ((upper * upper_weight >> 16) + (lower * lower_weight >> 16) + 2) >> 2;
}

typedef struct filter_taps {
    int32_t first, count;
    double centre; /* For OpenCV's filter, the second one's share. */
} filter_taps;

PIXEL_FUNCTION filter_taps taps_of(const axis_filter *axis, int32_t result)
{
    filter_taps taps = {0, 1, (result + 0.5) * axis->step};
    if (axis->filter == PXW_FILTER_NEAREST) {
        taps.first = nearest_sample(axis->size, axis->count, result);
    } else if (axis->filter == PXW_FILTER_OPENCV) {
        two_taps two = two_taps_of(axis->size, axis->count, result);
        taps.first = two.sample[0];
        taps.count += two.sample[1] > two.sample[0];
        taps.centre = two.share;
    } else {
        double first = taps.centre - axis->reach + 0.5, end = taps.centre + axis->reach + 0.5;
        taps.first = first > 0 ? (int32_t)first : 0;
        taps.count = (end < axis->size ? (int32_t)end : axis->size) - taps.first;
    }
    return taps;
}

/* A tap's weight is this, divided by the sum of those of all taps in order. */
PIXEL_FUNCTION double tap_strength(const axis_filter *axis, const filter_taps *taps, int32_t tap)
{
    double x = (taps->first + tap - taps->centre + 0.5) * axis->narrowing, far = fabs(x);
    switch (taps->count > 1 ? axis->filter : PXW_FILTER_NEAREST) {
    case PXW_FILTER_BOX:
        return x > -0.5 && x <= 0.5;
    case PXW_FILTER_BILINEAR:
        return far < 1 ? 1 - far : 0;
    case PXW_FILTER_BICUBIC:
        return far < 1   ? (1.5 * far - 2.5) * far * far + 1
               : far < 2 ? (((far - 5) * far + 8) * far - 4) * -0.5
                         : 0;
    case PXW_FILTER_LANCZOS:
        return x >= -3 && x < 3 ? sinc_of(x) * sinc_of(x / 3) : 0;
    case PXW_FILTER_OPENCV:
        return tap > 0 ? taps->centre : 1 - taps->centre;
    case PXW_FILTER_NEAREST:
        break;
    }
    return 1;
}

PIXEL_FUNCTION int32_t whole_weight(double weight)
{
    return (int32_t)(weight * (1 << WEIGHT_BITS) + (weight < 0 ? -0.5 : 0.5));
}

/* A tap of no weight is left out, so that a NaN there does not spread. */
PIXEL_FUNCTION float add_tap(float sum, float weight, float sample)
{
    return weight != 0 ? sum + weight * sample : sum;
}

/* Pillow weighs bytes by alpha in bytes. */
PIXEL_FUNCTION uint32_t byte_times_alpha(uint32_t colour, uint32_t alpha)
{
    return (colour * alpha + 128) * 257 >> 16;
}

/* It rounds down. Floats are exact enough for that, and divide faster than integers. */
PIXEL_FUNCTION uint32_t byte_over_alpha(uint32_t colour, uint32_t alpha)
{
    int32_t quotient =
        (int32_t)((float)(int32_t)(255 * colour) / (float)(int32_t)(alpha ? alpha : 255));
    return (uint32_t)(quotient < 255 ? quotient : 255);
}

#endif
