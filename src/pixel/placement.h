/* Where the pixels of a result come from, along one axis. Any crops, pads and flips around a resize
 * come to this:
 *
 *     source    --before-->    what is resized    --filter-->    `count` pixels    --after-->
 * result
 */
#ifndef PIXWEFT_PIXEL_PLACEMENT_H
#define PIXWEFT_PIXEL_PLACEMENT_H

#include "pixel/sample.h"

/* Of `length` pixels, those from `first` to `end - 1` come from the input, and others are filled.
 */
typedef struct placement {
    int32_t length, first, end;
    int32_t origin;    /* The input's pixel at `first`. */
    int32_t direction; /* 1, or -1 where it is flipped. */
} placement;

typedef struct axis_map {
    placement before;
    int32_t count;
    placement after;
} axis_map;

typedef struct geometry {
    axis_map x, y;
} geometry;

PIXEL_FUNCTION bool is_placed(const placement *place, int32_t at)
{
    return (uint32_t)at - (uint32_t)place->first < (uint32_t)(place->end - place->first);
}

/* It counts on past the input's ends. */
PIXEL_FUNCTION int32_t placed_from(const placement *place, int32_t at)
{
    return (int32_t)((uint32_t)place->origin +
                     (uint32_t)place->direction * ((uint32_t)at - (uint32_t)place->first));
}

PIXEL_FUNCTION bool placement_fills(const placement *place)
{
    return place->end - place->first < place->length;
}

/* An image that keeps its size keeps its bits, whatever the filter. */
PIXEL_FUNCTION bool geometry_resizes(const geometry *shape)
{
    return shape->x.count != shape->x.before.length || shape->y.count != shape->y.before.length;
}

#endif
