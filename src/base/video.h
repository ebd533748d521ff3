/* What video takes for granted, for Y4M and for the command's clips alike. */
#ifndef PIXWEFT_BASE_VIDEO_H
#define PIXWEFT_BASE_VIDEO_H

#include <math.h>
#include <pixweft/image.h>

#define STANDARD_DEFINITION_ROWS 576
#define MIN_FPS 1e-3
#define MAX_FPS 1e6

typedef struct ratio {
    int64_t top, bottom;
} ratio;

static inline pxw_matrix matrix_or_usual(pxw_matrix matrix, int64_t rows)
{
    return matrix ? matrix : rows > STANDARD_DEFINITION_ROWS ? PXW_BT709 : PXW_BT601;
}

/* 29.97 and its kin stand for 30000:1001. */
static inline ratio ratio_of_rate(double fps)
{
    double whole = rint(fps * 1.001);
    if (fps == rint(fps))
        return (ratio){llrint(fps), 1};
    if (whole >= 24 && fabs(whole / 1.001 - fps) < 0.005)
        return (ratio){llrint(whole * 1000), 1001};
    return (ratio){llrint(fps * 1000), 1000};
}

#endif
