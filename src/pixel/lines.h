/* The digital lines that a sort runs along.
 *
 * A line takes one step along the major axis (x, or y when it is steep) for each position, and
 * drifts along the minor axis: line = minor + drift(major). Every pixel is on exactly one line.
 *
 * Listed lines, which are straightened curves, count as `height` rows of up to `width` pixels, but
 * lie end to end in an image of one row. */
#ifndef PIXWEFT_PIXEL_LINES_H
#define PIXWEFT_PIXEL_LINES_H

#include "pixel/sample.h"

typedef struct line_set {
    int32_t width, height;
    int32_t slope; /* In 65536ths, at most one whole either way. */
    bool whole;    /* A single line, number 0, in reading order. */
    bool steep;
    bool backward; /* Positions count against the major axis. */
    bool listed;
    int32_t first_listed;   /* The number of the first. */
    const uint32_t *starts; /* Of each listed line, and the end of the last. */
    uint32_t *gaps;         /* A bit for each of their pixels that a gap lies before; or NULL. */
} line_set;

typedef struct point {
    int32_t x, y;
} point;

/* The positions from `first` to `first + length - 1`. */
typedef struct line_extent {
    int32_t first, length;
} line_extent;

PIXEL_FUNCTION bool lines_are_rows(const line_set *lines)
{
    return !lines->whole && !lines->steep && !lines->backward && lines->slope == 0;
}

/* How many positions there are; a slanted line may use only some. */
PIXEL_FUNCTION int32_t lines_major_size(const line_set *lines)
{
    return lines->whole   ? lines->width * lines->height
           : lines->steep ? lines->height
                          : lines->width;
}

PIXEL_FUNCTION int32_t lines_minor_size(const line_set *lines)
{
    return lines->whole ? 1 : lines->steep ? lines->width : lines->height;
}

PIXEL_FUNCTION int32_t drift_at(int32_t slope, int32_t major)
{
    return (int32_t)(((int64_t)major * slope + 32768) >> 16);
}

PIXEL_FUNCTION int32_t lines_drift(const line_set *lines, int32_t major)
{
    return drift_at(lines->slope, major);
}

/* What the drift has rounded away, in 65536ths. */
PIXEL_FUNCTION int32_t lines_drift_fraction(const line_set *lines, int32_t major)
{
    return (int32_t)(((int64_t)major * lines->slope + 32768) & 0xFFFF);
}

/* Turns a position into its major coordinate, and back. */
PIXEL_FUNCTION int32_t lines_mirror(const line_set *lines, int32_t position)
{
    return lines->backward ? lines_major_size(lines) - 1 - position : position;
}

PIXEL_FUNCTION int32_t lines_first(const line_set *lines)
{
    return lines->slope < 0 ? lines_drift(lines, lines_major_size(lines) - 1) : lines->first_listed;
}

/* Lines are numbered from lines_first() with no gap. Only a listed one can be empty. */
PIXEL_FUNCTION int32_t lines_count(const line_set *lines)
{
    int32_t drift = lines_drift(lines, lines_major_size(lines) - 1);
    return lines_minor_size(lines) + (drift < 0 ? -drift : drift);
}

/* The first major coordinate at which the drift has gone `distance` from zero. */
PIXEL_FUNCTION int32_t lines_reach(const line_set *lines, int64_t distance)
{
    if (distance <= 0)
        return 0;
    int64_t rate = lines->slope < 0 ? -lines->slope : lines->slope;
    int64_t major = (distance * 65536 - 32768 + (lines->slope < 0) + rate - 1) / rate;
    return major < lines_major_size(lines) ? (int32_t)major : lines_major_size(lines);
}

/* The index in reading order at which a row or a listed line begins. */
PIXEL_FUNCTION uint32_t line_start(const line_set *lines, int32_t line)
{
    return lines->listed ? lines->starts[line - lines->first_listed]
                         : (uint32_t)line * (uint32_t)lines->width;
}

PIXEL_FUNCTION line_extent line_extent_of(const line_set *lines, int32_t line)
{
    int32_t begin = 0, end = lines_major_size(lines);
    if (lines->slope != 0) {
        int64_t entry = lines->slope < 0 ? -line : (int64_t)line - lines_minor_size(lines) + 1;
        begin = lines_reach(lines, entry);
        end = lines_reach(lines, entry + lines_minor_size(lines));
    } else if (lines->listed) {
        end = (int32_t)(line_start(lines, line + 1) - line_start(lines, line));
    }
    line_extent extent = {lines->backward ? lines_major_size(lines) - end : begin, end - begin};
    return extent;
}

PIXEL_FUNCTION point line_point(const line_set *lines, int32_t line, int32_t position)
{
    if (lines->whole) {
        point in_order = {position % lines->width, position / lines->width};
        return in_order;
    }
    int32_t major = lines_mirror(lines, position), minor = line - lines_drift(lines, major);
    point result = {lines->steep ? minor : major, lines->steep ? major : minor};
    return result;
}

#endif
