/* Curved lines. Every pixel gets a line and a position, and the pixels in that order, ties in
 * reading order, are the lines end to end. So any curve is a permutation.
 *
 * Round lines measure in half pixels, in which the centre of every pixel is whole. Doubles stand in
 * for 64-bit division and roots, where they are exact: nothing here reaches 2^52. */
#ifndef PIXWEFT_PIXEL_CURVES_H
#define PIXWEFT_PIXEL_CURVES_H

#include "pixel/lines.h"
#include "pixel/spans.h"

enum {
    MAX_CURVE_SIDE = 1 << 20,
    TURN_BITS = 27, /* Of a position on a circle. */
    FLOW_POSITION_BITS = 16,
    LONGEST_STEP = 8 /* Along x or y. After a longer one comes a gap. */
};

/* A pixel's place, in a table, is where it is in that order, with this if a gap lies before it. */
#define AFTER_GAP SIGN_BIT

typedef enum curve_kind {
    CURVE_NONE,
    CURVE_SHIFTED, /* Straight lines that are waved or bent. */
    CURVE_RAYS,
    CURVE_CIRCLES,
    CURVE_SPIRAL, /* Ordered as circles are, and then taken for one line. */
    CURVE_FLOW    /* Its lines and positions depend on the picture, and are in flow.h. */
} curve_kind;

/* What a caller's kind of line comes to. */
typedef struct along_traits {
    bool exists;
    bool parallel;    /* The lines are straight and side by side, so they can be waved or bent. */
    bool round;       /* They lie around a centre. */
    curve_kind curve; /* That they are, before any wave or bend. */
    int degrees;      /* Of parallel lines that have no angle of their own. */
} along_traits;

/* The switch has no default, so a new kind of line does not compile until it is described here. */
static inline along_traits traits_of_along(pxw_along along)
{
    along_traits traits = {true, false, false, CURVE_NONE, 0};
    switch (along) {
    case PXW_ALONG_IMAGE:
        return traits;
    case PXW_ALONG_FLOW:
        traits.curve = CURVE_FLOW;
        return traits;
    case PXW_ALONG_ROWS:
    case PXW_ALONG_ANGLE:
        traits.parallel = true;
        return traits;
    case PXW_ALONG_COLUMNS:
        traits.parallel = true, traits.degrees = 270;
        return traits;
    case PXW_ALONG_RAYS:
        traits.round = true, traits.curve = CURVE_RAYS;
        return traits;
    case PXW_ALONG_CIRCLES:
        traits.round = true, traits.curve = CURVE_CIRCLES;
        return traits;
    case PXW_ALONG_SPIRAL:
        traits.round = true, traits.curve = CURVE_SPIRAL;
        return traits;
    }
    traits.exists = false;
    return traits;
}

/* Words alone, so that memcmp() tells whether two curves have one shape. */
typedef struct curve_rule {
    curve_kind kind;
    int32_t width, height;
    int32_t slope, steep, backward; /* Of the lines that are shifted. */
    int32_t center_x, center_y;
    int32_t ray_steps;
    int32_t wave_size, wave_period, bend_by;
    uint32_t own_seams, seam;       /* With seams of their own, `seam` is the seed. */
    int32_t grain;                  /* So many circles share a seam of their own. */
    int32_t first_line, line_count; /* No line is outside these, but some may be empty. */
} curve_rule;

PIXEL_FUNCTION bool curve_has_gaps(const curve_rule *curve)
{
    switch (curve->kind) {
    case CURVE_SHIFTED:
    case CURVE_CIRCLES:
    case CURVE_FLOW:
        return true;
    case CURVE_RAYS:
    case CURVE_SPIRAL:
    case CURVE_NONE:
        break;
    }
    return false;
}

PIXEL_FUNCTION point point_of_index(const curve_rule *curve, uint32_t index)
{
    point at = {(int32_t)(index % (uint32_t)curve->width),
                (int32_t)(index / (uint32_t)curve->width)};
    return at;
}

PIXEL_FUNCTION int32_t distance_of(int32_t offset)
{
    return offset < 0 ? -offset : offset;
}

PIXEL_FUNCTION bool is_gap_between(const curve_rule *curve, point a, point b)
{
    return curve_has_gaps(curve) &&
           (distance_of(a.x - b.x) > LONGEST_STEP || distance_of(a.y - b.y) > LONGEST_STEP);
}

/* With y upwards. */
PIXEL_FUNCTION point offset_from_center(const curve_rule *curve, point at)
{
    point offset = {2 * at.x + 1 - curve->center_x, curve->center_y - 2 * at.y - 1};
    return offset;
}

/* The two distances of an offset, as x the larger. */
PIXEL_FUNCTION point major_and_minor(point offset)
{
    int32_t x = distance_of(offset.x), y = distance_of(offset.y);
    point sizes = {x > y ? x : y, x > y ? y : x};
    return sizes;
}

/* How far round an offset lies, counter-clockwise from "right", on a square with `steps` to each
 * half of a side. */
PIXEL_FUNCTION int32_t turn_of(point offset, int32_t steps)
{
    point sizes = major_and_minor(offset);
    if (sizes.x == 0)
        return 0;
    bool below = offset.y < 0 || (offset.y == 0 && offset.x < 0);
    int32_t x = below ? -offset.x : offset.x, y = below ? -offset.y : offset.y;
    int32_t quarter = 2 * below + (x <= 0), rise = (int32_t)((double)steps * sizes.y / sizes.x);
    bool first_half = x > 0 ? y <= x : -x <= y;
    return 2 * steps * quarter + (first_half ? rise : 2 * steps - 1 - rise);
}

PIXEL_FUNCTION int32_t ring_of(point offset)
{
    return (int32_t)sqrt((double)offset.x * offset.x + (double)offset.y * offset.y) / 2;
}

PIXEL_FUNCTION int32_t straight_position(const curve_rule *curve, point at)
{
    int32_t major = curve->steep ? at.y : at.x;
    return curve->backward ? (curve->steep ? curve->height : curve->width) - 1 - major : major;
}

/* Each half of a period is a parabola. */
PIXEL_FUNCTION int32_t wave_shift(const curve_rule *curve, int32_t position)
{
    int32_t period = curve->wave_period, twice = 2 * (position % period);
    double half = twice < period ? twice : twice - period;
    int32_t size =
        (int32_t)(4.0 * curve->wave_size * half * (period - half) / ((double)period * period));
    return twice < period ? size : -size;
}

/* For a pixel of the bend map, which counts as u16. */
PIXEL_FUNCTION int32_t bend_shift(const curve_rule *curve, pixel p, pxw_type type)
{
    pixel deep = pixel_as_u16(p, type);
    uint32_t luminance = integer_luminance(deep.red, deep.green, deep.blue);
    return (int32_t)floor((double)curve->bend_by * luminance / (WEIGHT_SUM * 65535.0));
}

/* The offset of a point somewhere inside the pixel, 256 times finer. Pixels' centres lie on few
 * rays near the middle, which would show as spokes. */
PIXEL_FUNCTION point dithered_offset(const curve_rule *curve, point at)
{
    uint32_t noise = span_hash(0, at.y, (uint32_t)at.x);
    point offset = offset_from_center(curve, at);
    point inside = {256 * offset.x + 2 * (int32_t)(noise & 255) - 255,
                    256 * offset.y + 2 * (int32_t)(noise >> 8 & 255) - 255};
    return inside;
}

/* Before it is bent. */
PIXEL_FUNCTION int32_t curve_line(const curve_rule *curve, point at)
{
    switch (curve->kind) {
    case CURVE_RAYS:
        return turn_of(dithered_offset(curve, at), curve->ray_steps);
    case CURVE_CIRCLES:
    case CURVE_SPIRAL:
        return ring_of(offset_from_center(curve, at));
    case CURVE_SHIFTED:
    case CURVE_FLOW:
    case CURVE_NONE:
        break;
    }
    return (curve->steep ? at.x : at.y) + drift_at(curve->slope, curve->steep ? at.y : at.x) +
           (curve->wave_period ? wave_shift(curve, straight_position(curve, at)) : 0);
}

/* Where a circle begins. */
PIXEL_FUNCTION uint32_t seam_of(const curve_rule *curve, int32_t line)
{
    return curve->own_seams
               ? span_hash(curve->seam, line_group(line, curve->grain), 0) >> (32 - TURN_BITS)
               : curve->seam;
}

/* A number that orders the pixels of a line, and is below 2^TURN_BITS. */
PIXEL_FUNCTION uint32_t curve_position(const curve_rule *curve, point at, int32_t line)
{
    point offset = offset_from_center(curve, at), sizes = major_and_minor(offset);
    switch (curve->kind) {
    case CURVE_RAYS:
        /* A ray is so thin that this orders it as the distance does, in half the bits. */
        return (uint32_t)(2 * sizes.x + sizes.y);
    case CURVE_CIRCLES:
    case CURVE_SPIRAL:
        return ((uint32_t)turn_of(offset, 1 << (TURN_BITS - 3)) - seam_of(curve, line)) &
               ((1U << TURN_BITS) - 1);
    case CURVE_SHIFTED:
    case CURVE_FLOW:
    case CURVE_NONE:
        break;
    }
    return (uint32_t)straight_position(curve, at);
}

PIXEL_FUNCTION uint32_t largest_position(const curve_rule *curve)
{
    switch (curve->kind) {
    case CURVE_RAYS:
        return 3 * (2 * (uint32_t)curve->ray_steps + 1);
    case CURVE_CIRCLES:
    case CURVE_SPIRAL:
        return (1U << TURN_BITS) - 1;
    case CURVE_FLOW:
        return (1U << FLOW_POSITION_BITS) - 1;
    case CURVE_SHIFTED:
    case CURVE_NONE:
        break;
    }
    return (uint32_t)(curve->steep ? curve->height : curve->width);
}

#endif
