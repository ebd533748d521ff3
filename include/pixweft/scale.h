/* Scaling each channel, and changing an image's type, layout or memory. */
#ifndef PIXWEFT_SCALE_H
#define PIXWEFT_SCALE_H

#include <pixweft/image.h>

/* A sample x becomes x * a + b in float, rounded after each operation, where a is the gain times
 * the ratio of the two full scales and b is the offset times the new full scale. Integer results
 * are clamped and rounded to nearest even, and NaN becomes 0. Float results are not clamped, and
 * every NaN becomes the one quiet NaN. A channel whose gain is 1, offset 0 and type unchanged is
 * copied bit for bit. A gain or offset that leaves a or b infinite or NaN is refused.
 *
 * Channels change first. Gray is repeated, a new alpha is full scale, and RGB becomes its
 * luminance.
 *
 * Premultiplied colours are scaled as the straight ones would be, and multiplied again, so a clear
 * pixel stays clear. A gain that leaves alpha alone applies to the stored values. The last scale of
 * a call or plan gives the destination's kind of alpha.
 *
 * To normalise, use gain = 1 / std and offset = -mean / std. */
typedef struct pxw_scale_params {
    size_t size;
    double gain[4];   /* By the result's channel numbers; default 1. */
    double offset[4]; /* In shares of full scale; default 0. */
    /* The result's type. By default the last scale of a call or plan gives the destination's type,
     * and an earlier one keeps the type that it is given. */
    pxw_type type;
    /* With `levels`, these percentiles of the finite samples of each image's channels but alpha,
     * become 0 and full scale; a flat channel is left alone. Default 0 and 100. It takes the place
     * of gain, offset and sRGB, and keeps the channels. */
    double low_percent, high_percent;
    double nan_fill;  /* With `fill_nan`, a sample that was NaN becomes this share of full scale. */
    int32_t channels; /* The result's, chosen by default as its type is. */
    bool levels, fill_nan;
    /* Colours are decoded before the gain and offset, and encoded after them. */
    bool from_srgb, to_srgb;
    bool linked; /* `levels` takes the samples of all colours together, so that hues stay. */
} pxw_scale_params;

PXW_API void pxw_scale_params_init(pxw_scale_params *params, size_t size);

PXW_API pxw_status pxw_scale(pxw_context *context, const pxw_image *source,
                             const pxw_image *destination, const pxw_scale_params *params);

/* pxw_scale() with the defaults: a copy, an upload, a download or a change of layout, type or
 * channels. Between YUV views that differ only in where their samples lie, those are copied. */
PXW_API pxw_status pxw_convert(pxw_context *context, const pxw_image *source,
                               const pxw_image *destination);

#endif
