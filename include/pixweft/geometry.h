/* Changing an image's size and direction. docs/geometry.md has recipes and the exact arithmetic.
 *
 * The source may be YUV. The destination has its type, channels and kind of alpha, and may be the
 * same pixels where the size stays. In a plan, these steps and the scales after them are one pass,
 * which computes only the pixels that the last crop keeps. */
#ifndef PIXWEFT_GEOMETRY_H
#define PIXWEFT_GEOMETRY_H

#include <pixweft/image.h>

typedef struct pxw_size {
    int32_t width, height;
} pxw_size;

typedef struct pxw_box {
    int32_t x, y, width, height;
} pxw_box;

/* The first four are antialiased, weigh colours by straight alpha, and give u8 Pillow's bits. */
typedef enum pxw_filter {
    PXW_FILTER_BICUBIC = 0,
    PXW_FILTER_BOX = 1,
    PXW_FILTER_BILINEAR = 2,
    PXW_FILTER_LANCZOS = 3,
    PXW_FILTER_OPENCV = 4, /* Two samples each way, with the bits of cv::INTER_LINEAR for u8. */
    PXW_FILTER_NEAREST = 5 /* The pixel under each centre, bit for bit. */
} pxw_filter;

/* Set one of the first four, and leave the others 0. No side of a result is less than 1. */
typedef struct pxw_resize_params {
    size_t size;
    pxw_size to;
    pxw_size fit;   /* The largest size inside this with the picture's proportions. */
    pxw_size cover; /* The smallest that covers this. */
    double by;
    pxw_filter filter;
    bool no_enlarge; /* A picture is left alone if a side of it would grow. */
} pxw_resize_params;

PXW_API void pxw_resize_params_init(pxw_resize_params *params, size_t size);

/* With no size among the parameters, it resizes to the destination's. */
PXW_API pxw_status pxw_resize(pxw_context *context, const pxw_image *source,
                              const pxw_image *destination, const pxw_resize_params *params);

/* Which side loses the odd pixel of a centred crop. */
typedef enum pxw_halves {
    PXW_HALVES_DOWN = 0, /* The right and the bottom. */
    PXW_HALVES_EVEN = 1  /* Whichever leaves an even margin before, as in torchvision. */
} pxw_halves;

/* Set either `to` or `boxes`. What lies outside the image is `fill`. */
typedef struct pxw_crop_params {
    size_t size;
    pxw_size to;
    int32_t x, y; /* With `placed`, its top left corner. Otherwise it is centred. */
    bool placed;
    pxw_halves halves;
    double fill[4]; /* By channel, in shares of full scale. Default 0. */
    /* One for each image of a batch, or any number for a single image, which then gives a batch.
     * They are on the host. A plan keeps the pointer and reads them when a run is called, so new
     * boxes need no new plan. */
    const pxw_box *boxes;
    int32_t box_count;
} pxw_crop_params;

PXW_API void pxw_crop_params_init(pxw_crop_params *params, size_t size);

PXW_API pxw_status pxw_crop(pxw_context *context, const pxw_image *source,
                            const pxw_image *destination, const pxw_crop_params *params);

/* A centred crop that never cuts. Of `params`, only `to` and `fill` may be set. */
PXW_API pxw_status pxw_pad(pxw_context *context, const pxw_image *source,
                           const pxw_image *destination, const pxw_crop_params *params);

typedef struct pxw_flip_params {
    size_t size;
    bool vertical; /* Top and bottom change places, and not left and right. */
    /* Unless NULL, 1 for each image to flip and 0 for the others. It is kept and read as the boxes
     * of a crop are. */
    const int32_t *where;
    int32_t where_count;
} pxw_flip_params;

PXW_API void pxw_flip_params_init(pxw_flip_params *params, size_t size);

PXW_API pxw_status pxw_flip(pxw_context *context, const pxw_image *source,
                            const pxw_image *destination, const pxw_flip_params *params);

typedef struct pxw_rotate_params {
    size_t size;
    int32_t degrees; /* Counter-clockwise: 90, 180 or 270. */
} pxw_rotate_params;

PXW_API void pxw_rotate_params_init(pxw_rotate_params *params, size_t size);

PXW_API pxw_status pxw_rotate(pxw_context *context, const pxw_image *source,
                              const pxw_image *destination, const pxw_rotate_params *params);

#endif
