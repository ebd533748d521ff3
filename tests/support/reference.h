/* What the library must compute, written for plainness. It shares no code with the library,
 * except for flow. */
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

/* Every pixel of an image, line after line, for free(). NULL for flow. */
stop *reference_walk(shape shape, const pxw_sort_params *params, const picture *bend);

/* The number under which a line draws its lots. */
int32_t reference_group(int32_t line, int32_t grain);

/* These stand in for the views in a sort's `params`. Each may be NULL, and one of another size than
 * the source's is u8. */
typedef struct guide_pictures {
    const picture *key_image, *mask, *protect, *bend;
} guide_pictures;

#define NO_GUIDES ((guide_pictures){0})

picture reference_sort(const picture *source, const pxw_sort_params *params, guide_pictures guides);
picture reference_mask(const picture *source, const pxw_sort_params *params, guide_pictures guides);

/* The same sort's indices, as the bits of gray f32. */
picture reference_permutation(const picture *source, const pxw_sort_params *params,
                              guide_pictures guides);

/* The strokes of flow have no second definition, so here alone the library is asked: for the
 * indices of one image on the plainest CPU. They are checked to be a permutation, and applied by
 * the test. */
void reference_flow(const picture *source, const pxw_sort_params *params, guide_pictures guides,
                    const picture *result, bool gives_indices);

/* Of one image: each pixel as the mean of its cell. */
picture reference_cell_means(const picture *source, int32_t grain);

/* Blends `source` into `result`. */
void reference_mix(const picture *source, const picture *result, double share);

/* A row of the distinct pixels, which may have a width of 0. */
picture reference_unique(const picture *source, const pxw_unique_params *params, int32_t *dropped);

#endif
