/* The crops, turns and mirrorings that make a HEIF item upright. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_GEOMETRY_H
#define PIXWEFT_IO_FORMATS_HEIF_GEOMETRY_H

#include "io/formats/heif/index.h"
#include "io/row_sink.h"

#define MAX_TRANSFORMS 8

typedef struct extent {
    int32_t width, height;
} extent;

static inline extent take_extent(span *from, size_t field_size)
{
    int32_t width = (int32_t)take(from, field_size);
    return (extent){width, (int32_t)take(from, field_size)};
}

typedef struct geometry {
    extent stored, upright;
    int count;
    struct transform {
        extent before;
        int32_t left, top; /* Of a crop. */
        orientation turn;
    } transforms[MAX_TRANSFORMS];
} geometry;

/* A view that is to receive an image's pixels from (x, y) on. */
typedef struct window {
    pxw_image view;
    int32_t x, y;
} window;

/* The size that the index states, or zeros. One that is listed after a quarter turn `is_doubtful`:
 * Sony's cameras mean the stored size, and libheif 1.15 the turned one. */
extent geometry_stated_size(const heif_index *index, const heif_item *item, bool *is_doubtful);

/* Returns whether the size and the item's transforms are sound. */
bool geometry_read(const heif_index *index, const heif_item *item, extent stored,
                   geometry *geometry);

/* Makes a window on the upright image one on the stored image, so that no pixel moves twice. */
window geometry_undo(const geometry *geometry, window upright);

#endif
