/* How a map reads its source: the resizes, crops, flips and turns that lie before its operations.
 * They are kept as they were asked for, since what they come to depends on each image's size. */
#ifndef PIXWEFT_BASE_GEOMETRY_H
#define PIXWEFT_BASE_GEOMETRY_H

#include "base/fault.h"
#include "pixel/placement.h"
#include <pixweft/geometry.h>

#define MAX_MOVES 6

typedef enum move_kind {
    MOVE_RESIZE,
    MOVE_CROP,
    MOVE_PAD,
    MOVE_FLIP,
    MOVE_TRANSPOSE /* Never after a resize. */
} move_kind;

typedef struct move {
    move_kind kind;
    union {
        struct {
            pxw_size to, fit, cover;
            double by;
            bool no_enlarge;
        } resize;
        struct {
            pxw_box box;
            bool placed;
            pxw_halves halves;
            const pxw_box *boxes;
        } crop;
        struct {
            bool vertical;
            const int32_t *where;
        } flip;
    };
} move;

/* With no moves, each pixel is read where it is written. */
typedef struct map_read {
    int count;
    move move[MAX_MOVES]; /* At most one is a resize. */
    bool resizes, transposes;
    bool by_image; /* Some move has a box or a flag for each image. */
    pxw_filter filter;
    bool weighs_by_alpha;
    uint32_t fill[4]; /* The samples that the resize sees outside the source. */
} map_read;

/* What the moves come to for image `index`, of this size. It is in terms of the source with x and y
 * exchanged, if the read `transposes`. A size that is out of range is refused. Both of these
 * round, and so need the default floating-point mode. */
pxw_status geometry_find(fault *fault, const map_read *read, pxw_size source, int32_t index,
                         geometry *found);

/* The same, for one image of a source whose sizes have been checked that way. */
geometry geometry_of(const map_read *read, const pxw_image *source, int32_t index);

#endif
