/* Between RGB and the Y, U and V that video stores. Both sides are in stored units. */
#ifndef PIXWEFT_PIXEL_YUV_H
#define PIXWEFT_PIXEL_YUV_H

#include "pixel/sample.h"

typedef struct yuv_decoding {
    float luma_factor, black, chroma_zero;
    float red_v, green_u, green_v, blue_u;
} yuv_decoding;

typedef struct yuv_encoding {
    float weight[3][3], zero[3]; /* Of Y, U and V. Those of chroma are for a sum of four pixels. */
    uint32_t largest;
    int low_zeros;
} yuv_encoding;

/* What a matrix and a range come to, in units of the bits that are used. */
typedef struct yuv_constants {
    double red, green, blue; /* Shares of Y. */
    double black, luma_range, chroma_zero, chroma_range;
} yuv_constants;

/* Gives the shares of red and blue in Y, or false for a number that is no matrix. The switch has no
 * default, so a new matrix does not compile until it is here. */
static inline bool matrix_shares(pxw_matrix matrix, double *red, double *blue)
{
    switch (matrix) {
    case PXW_BT601:
        *red = 0.299, *blue = 0.114;
        return true;
    case PXW_BT709:
        *red = 0.2126, *blue = 0.0722;
        return true;
    case PXW_BT2020:
        *red = 0.2627, *blue = 0.0593;
        return true;
    case PXW_MATRIX_NONE:
        break;
    }
    return false;
}

static inline yuv_constants yuv_constants_of(pxw_yuv yuv)
{
    double red = 0, blue = 0;
    matrix_shares(yuv.matrix, &red, &blue);
    double unit = 1 << (yuv.bits - 8), largest = 256 * unit - 1;
    yuv_constants made = {red, 1 - red - blue, blue, 16 * unit, 219 * unit, 128 * unit, 224 * unit};
    if (yuv.full_range)
        made.black = 0, made.luma_range = made.chroma_range = largest;
    return made;
}

static inline yuv_decoding yuv_decoding_of(const pxw_image *view)
{
    yuv_constants k = yuv_constants_of(view->yuv);
    double full = type_full_scale(view->type), step = 1 << view->yuv.low_zeros;
    double red_v = (2 - 2 * k.red) * full / (k.chroma_range * step);
    double blue_u = (2 - 2 * k.blue) * full / (k.chroma_range * step);
    yuv_decoding made = {(float)(full / (k.luma_range * step)),
                         (float)(-k.black * full / k.luma_range),
                         (float)(k.chroma_zero * step),
                         (float)red_v,
                         (float)(-blue_u * k.blue / k.green),
                         (float)(-red_v * k.red / k.green),
                         (float)blue_u};
    return made;
}

static inline yuv_encoding yuv_encoding_of(const pxw_image *view)
{
    yuv_constants k = yuv_constants_of(view->yuv);
    double full = type_full_scale(view->type), share[3] = {k.red, k.green, k.blue};
    yuv_encoding made = {{{0}},
                         {(float)k.black, (float)k.chroma_zero, (float)k.chroma_zero},
                         (1U << view->yuv.bits) - 1,
                         view->yuv.low_zeros};
    for (int c = 0; c < 3; c++) {
        double chroma = k.chroma_range / (4 * full);
        made.weight[0][c] = (float)(share[c] * k.luma_range / full);
        made.weight[1][c] = (float)(((c == 2) - share[c]) / (2 - 2 * k.blue) * chroma);
        made.weight[2][c] = (float)(((c == 0) - share[c]) / (2 - 2 * k.red) * chroma);
    }
    return made;
}

/* Channel c of a pixel is scale_value(Y, luma_factor, addend[c]). Gray's addend is `black`. */
PIXEL_FUNCTION void yuv_addends(const yuv_decoding *rule, float u, float v, float addend[3])
{
    u -= rule->chroma_zero;
    v -= rule->chroma_zero;
    addend[0] = fmaf(v, rule->red_v, rule->black);
    addend[1] = fmaf(v, rule->green_v, fmaf(u, rule->green_u, rule->black));
    addend[2] = fmaf(u, rule->blue_u, rule->black);
}

/* Adds a colour's part in Y, U or V to `sum`, which starts from `zero`. A chroma sample takes two
 * rows in turn, each as the sum of two pixels; where it covers fewer, they count twice. */
PIXEL_FUNCTION float yuv_add(const yuv_encoding *rule, int which, float red, float green,
                             float blue, float sum)
{
    const float *weight = rule->weight[which];
    return fmaf(blue, weight[2], fmaf(green, weight[1], fmaf(red, weight[0], sum)));
}

PIXEL_FUNCTION uint32_t yuv_narrow(const yuv_encoding *rule, float sum)
{
    return float_to_integer(sum, rule->largest) << rule->low_zeros;
}

#endif
