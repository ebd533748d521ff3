/* A costly curve as straight segments, which are shorter towards 0, where curves of light bend
 * most. It is within a few parts in a million of a power, and goes straight on past its ends. */
#ifndef PIXWEFT_IO_COLOUR_POLYLINE_H
#define PIXWEFT_IO_COLOUR_POLYLINE_H

#include "pixel/sample.h"

#define POLYLINE_START 0x1p-16F
#define POLYLINE_OCTAVES 24
#define SEGMENT_SHIFT 15 /* Of a float's bits, which leaves 256 segments an octave. */
#define LAST_SEGMENT (POLYLINE_OCTAVES << (23 - SEGMENT_SHIFT))

typedef struct segment {
    float offset, slope;
} segment;

typedef struct polyline {
    segment segment[LAST_SEGMENT + 1]; /* The first is for all below the start. */
} polyline;

typedef float curve_function(const void *user, float x);

static inline float segment_end(uint32_t number)
{
    return float_from_bits(float_bits(POLYLINE_START) + (number << SEGMENT_SHIFT));
}

static inline void polyline_fill(polyline *line, curve_function *curve, const void *user)
{
    float x = 0, y = curve(user, 0);
    for (uint32_t i = 0; i <= LAST_SEGMENT; i++) {
        float next_x = segment_end(i);
        float next_y = curve(user, next_x), slope = (next_y - y) / (next_x - x);
        line->segment[i] = (segment){y - slope * x, slope};
        x = next_x;
        y = next_y;
    }
}

static inline uint32_t segment_number(float x)
{
    int32_t number = ((int32_t)float_bits(x) >> SEGMENT_SHIFT) -
                     (int32_t)(float_bits(POLYLINE_START) >> SEGMENT_SHIFT) + 1;
    number = number > 0 ? number : 0;
    return (uint32_t)(number < LAST_SEGMENT ? number : LAST_SEGMENT);
}

static inline float segment_at(segment segment, float x)
{
    return segment.offset + segment.slope * x;
}

static inline float polyline_at(const polyline *line, float x)
{
    return segment_at(line->segment[segment_number(x)], x);
}

#endif
