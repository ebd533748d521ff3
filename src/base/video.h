/* What video takes for granted, for Y4M and for the command's clips alike. */
#ifndef PIXWEFT_BASE_VIDEO_H
#define PIXWEFT_BASE_VIDEO_H

#include <math.h>
#include <pixweft/frames.h>
#include <stdlib.h>

#define STANDARD_DEFINITION_ROWS 576
#define MIN_FPS 1e-3
#define MAX_FPS 1e6

typedef pxw_ratio ratio;

static inline pxw_matrix matrix_or_usual(pxw_matrix matrix, int64_t rows)
{
    return matrix ? matrix : rows > STANDARD_DEFINITION_ROWS ? PXW_BT709 : PXW_BT601;
}

/* Takes "A/B" or "A:B". The result is 0 unless both are above 0 and fit ffmpeg's numbers. */
static inline ratio ratio_in(const char *text)
{
    char *end = NULL;
    int64_t top = text ? strtoll(text, &end, 10) : 0;
    int64_t bottom = end && (*end == '/' || *end == ':') ? strtoll(end + 1, NULL, 10) : 0;
    bool valid = top > 0 && top <= INT32_MAX && bottom > 0 && bottom <= INT32_MAX;
    return valid ? (ratio){top, bottom} : (ratio){0};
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
