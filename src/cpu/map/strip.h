/* A thread resamples a strip of the destination from top to bottom: so few columns that the
 * source's rows for them stay in its cache. This file has the two ends of that work, and the ways
 * between. */
#ifndef PIXWEFT_CPU_MAP_STRIP_H
#define PIXWEFT_CPU_MAP_STRIP_H

#include "base/arena.h"
#include "cpu/map/planes.h"
#include "pixel/filter.h"

#define MOST_STRIP_COLUMNS 960

/* The numbers from `first` to `end - 1`. */
typedef struct interval {
    int32_t first, end;
} interval;

typedef struct strip {
    const plane_program *program;
    parted_image from;
    accessor to;
    geometry shape;
    axis_filter across, down;
    int channels, sample_size; /* Of the source. */
    interval columns, rows;    /* Of the destination. */
    interval placed;           /* Those of the columns that are not filled. */
    planes *planes;
} strip;

static inline size_t length_of(interval numbers)
{
    return (size_t)(numbers.end - numbers.first);
}

/* With room for a filter to run on past the end. */
static inline size_t padded_columns(size_t columns)
{
    return (divide_up(columns, FILTERED_COLUMNS) + 1) * FILTERED_COLUMNS;
}

/* The part of an interval that is placed, which may be empty. */
interval placed_part(const placement *place, interval all);

/* Reads some columns of one row of what is resized, into a plane for each channel. */
void strip_read(const strip *strip, int32_t row, interval columns, void *const plane[4]);

/* Takes the planes of the `placed` columns through the map's operations, to a row of the
 * destination. They have room for the filled columns before and after them. NULL stands for a row
 * of fill. */
void strip_write(const strip *strip, int32_t y, void *const plane[4]);

/* Planes for strip_write(), of samples of this size. */
void strip_take_planes(const strip *strip, arena *arena, int sample_size, void *plane[4]);

/* The destination's row that comes `number`th, among the placed `rows`, as the source goes down. */
static inline int32_t strip_row(const strip *strip, interval rows, int32_t number)
{
    return strip->shape.y.after.direction > 0 ? rows.first + number : rows.end - 1 - number;
}

/* A way to make the placed pixels of a strip. With an arena that has no memory, it only measures
 * its scratch. */
typedef void strip_method(const strip *strip, interval placed_rows, arena *arena);

strip_method resample_by_moving, resample_by_nearest, resample_by_two_taps, resample_by_filter;

#endif
