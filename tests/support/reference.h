/* What the library must compute, written for plainness. It shares no code with the library. */
#ifndef PIXWEFT_TESTS_REFERENCE_H
#define PIXWEFT_TESTS_REFERENCE_H

#include "tests/support/picture.h"

/* Of one image. */
double reference_quantile(const picture *image, int channel, double percent);

/* Without the sRGB curve, whose bits are not defined. */
picture reference_scale(const picture *source, const pxw_scale_params *params, pxw_type type);

/* These four take one image. */
pxw_size reference_resized_size(shape shape, const pxw_resize_params *params);
picture reference_crop(const picture *source, pxw_box box, const double fill[4]);
picture reference_flip(const picture *source, bool vertical);
picture reference_quarter_turn(const picture *source);

/* Exact for u8 and for the nearest pixel. Other types are worked out in double. */
picture reference_resize(const picture *source, pxw_size size, pxw_filter filter, bool by_alpha);

/* Of one pixel's samples. Doubles hold both the integer luminance and every float exactly. */
double reference_luminance(shape shape, const uint32_t *pixel);
double reference_key(shape shape, const uint32_t *pixel, pxw_key key);

/* Reorders `indices` stably by `keys[index]`. */
void reference_order(uint32_t *indices, size_t count, const double *keys, bool descending,
                     pxw_nan nan);

/* A pixel, the line that it is on and its position there. */
typedef struct stop {
    uint32_t pixel;
    int64_t t;
    int32_t line;
    bool after_gap;
} stop;

uint64_t reference_hash(uint32_t seed, int32_t line, uint32_t position);

/* Every pixel of an image, line after line, for free(). */
stop *reference_walk(shape shape, const pxw_sort_params *params, const picture *bend);

/* The last pictures, which may be NULL, stand in for the views in `params`. */
picture reference_sort(const picture *source, const pxw_sort_params *params,
                       const picture *key_image, const picture *mask, const picture *bend);
picture reference_mask(const picture *source, const pxw_sort_params *params, const picture *mask);

/* The same sort's indices, as the bits of gray f32. */
picture reference_permutation(const picture *source, const pxw_sort_params *params,
                              const picture *key_image, const picture *mask, const picture *bend);

/* A row of the distinct pixels, which may have a width of 0. */
picture reference_unique(const picture *source, const pxw_unique_params *params, int32_t *dropped);

#endif
