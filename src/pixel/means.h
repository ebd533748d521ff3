/* The mean of a cell of pixels, and the weighted mean of two samples. */
#ifndef PIXWEFT_PIXEL_MEANS_H
#define PIXWEFT_PIXEL_MEANS_H

#include "pixel/sample.h"

/* Every device adds floats up in double and in one order: each column of a cell from the top, and
 * then the columns from the left. Whole numbers are exact, and a column of them fits 32 bits. */
PIXEL_FUNCTION uint32_t cell_mean(double total, double count, pxw_type type)
{
    return type_is_float(type) ? sample_narrow((float)(total / count), type)
                               : (uint32_t)(int32_t)((2 * total + count) / (2 * count));
}

typedef struct mix_weights {
    float first, second;
} mix_weights;

PIXEL_FUNCTION uint32_t mixed_sample(uint32_t first, uint32_t second, mix_weights weights,
                                     pxw_type type)
{
    return sample_narrow(sample_widen(first, type) * weights.first +
                             sample_widen(second, type) * weights.second,
                         type);
}

#endif
