/* The range of each channel, and where an image is not finite. */
#ifndef PIXWEFT_STATISTICS_H
#define PIXWEFT_STATISTICS_H

#include <pixweft/image.h>

typedef struct pxw_channel_statistics {
    /* Of the finite samples, in stored units, with -0 as 0; NaN if there are none. The last digits
     * of the mean may depend on the device and the threads. */
    double min, max, mean;
    int64_t nans, infinities;
} pxw_channel_statistics;

typedef struct pxw_statistics {
    pxw_channel_statistics channel[4];
    /* The first pixel in reading order with a NaN or an infinity; -1 if there is none. */
    int32_t first_nonfinite_x, first_nonfinite_y;
} pxw_statistics;

/* Measures one image where it lies. Waits for the stream. */
PXW_API pxw_status pxw_measure(pxw_context *context, const pxw_image *image,
                               pxw_statistics *statistics);

/* The same for each image of a batch, with room for `count` statistics. */
PXW_API pxw_status pxw_measure_batch(pxw_context *context, const pxw_image *image,
                                     pxw_statistics *statistics, int32_t count);

/* Percentiles, from 0 to 100, of each channel's finite samples, as values[image][channel][count].
 * Of n in order, that is number floor(percent * (n - 1) / 100), in stored units and with -0 as 0;
 * or NaN if there are none. Waits for the stream. */
PXW_API pxw_status pxw_quantiles(pxw_context *context, const pxw_image *image,
                                 const double *percents, size_t count, double *values);

#endif
