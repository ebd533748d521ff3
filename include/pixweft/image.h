/* Views: descriptions of pixels that lie in someone else's memory. */
#ifndef PIXWEFT_IMAGE_H
#define PIXWEFT_IMAGE_H

#include <pixweft/context.h>

/* Samples are in the machine's byte order. Full scale is 255, 65535, 1 and 1. */
typedef enum pxw_type {
    PXW_TYPE_AUTO = 0, /* For parameters; never the type of an image. */
    PXW_U8 = 1,
    PXW_U16 = 2,
    PXW_F16 = 3,
    PXW_F32 = 4
} pxw_type;

typedef enum pxw_memory {
    PXW_HOST = 0,
    PXW_PINNED = 1, /* Page-locked host memory, which a GPU fetches with no staging copy. */
    PXW_CUDA = 2
} pxw_memory;

typedef enum pxw_layout {
    PXW_LAYOUT_AUTO = 0,
    PXW_INTERLEAVED = 1, /* RGBRGB: an array of structures. */
    PXW_PADDED = 2,      /* RGBXRGBX; interleaved for other channel counts. */
    PXW_PLANAR = 3       /* RR GG BB: a structure of arrays. */
} pxw_layout;

/* The order of samples, or of planes, by rising address. X is padding that may be overwritten. */
typedef enum pxw_order {
    PXW_GRAY = 1,
    PXW_GRAY_ALPHA = 2,
    PXW_RGB = 3,
    PXW_RGBA = 4,
    PXW_BGR = 5,
    PXW_BGRA = 6,
    PXW_ARGB = 7,
    PXW_ABGR = 8,
    PXW_RGBX = 9,
    PXW_BGRX = 10,
    PXW_XRGB = 11,
    PXW_XBGR = 12,
    PXW_GBR = 13
} pxw_order;

/* Whether a three-channel pixel owns a fourth sample beside its own. */
typedef enum pxw_padding {
    PXW_PADDING_NONE = 0,
    PXW_PADDING_AFTER = 1,
    PXW_PADDING_BEFORE = 2
} pxw_padding;

/* The sample at (x, y) lies at data + x * pixel_stride + y * row_stride. Strides are in bytes and
 * may be negative. No alignment is required, though aligned samples are faster. */
typedef struct pxw_channel {
    void *data;
    ptrdiff_t pixel_stride;
    ptrdiff_t row_stride;
} pxw_channel;

/* A view owns nothing and travels by value. Make one with the functions below, or fill in a zeroed
 * one. Only its samples and its declared padding are ever written. */
typedef struct pxw_image {
    /* Gray; gray, alpha; red, green, blue; or red, green, blue, alpha, wherever they lie. Alpha is
     * straight, not premultiplied. */
    pxw_channel channel[4];
    int32_t width, height; /* At most 2^31 - 1 pixels in all. */
    int32_t channels;
    pxw_type type;
    pxw_memory memory;
    int32_t gpu; /* CUDA's number of the card that PXW_CUDA memory is on. */
    pxw_padding padding;
    int32_t count;          /* Images in a batch, each worked on by itself; 0 counts as 1. */
    ptrdiff_t image_stride; /* Bytes from one image of a batch to the next. */
    uint64_t reserved[4];   /* Zero. */
} pxw_image;

/* Bytes in one sample; 0 for anything but the four types. */
PXW_API size_t pxw_type_size(pxw_type type);

/* A view of interleaved pixels whose top row starts at `pixels`. `row_stride` is negative for a
 * bottom-up bitmap, and 0 for rows with no gap. The view makers never fail: wrong arguments give a
 * view that every call refuses. */
PXW_API pxw_image pxw_view_interleaved(void *pixels, int32_t width, int32_t height,
                                       ptrdiff_t row_stride, pxw_order order, pxw_type type,
                                       pxw_memory memory);

/* A view of planes that follow each other in one buffer, `height` rows apart (CHW). For planes
 * elsewhere, change each channel's `data` and `row_stride` afterwards. */
PXW_API pxw_image pxw_view_planar(void *planes, int32_t width, int32_t height, ptrdiff_t row_stride,
                                  pxw_order order, pxw_type type, pxw_memory memory);

/* A rectangle of `image`, which must lie inside it. */
PXW_API pxw_image pxw_view_crop(const pxw_image *image, int32_t x, int32_t y, int32_t width,
                                int32_t height);

/* One channel of `image` as a gray image. */
PXW_API pxw_image pxw_view_channel(const pxw_image *image, int32_t channel);

/* Allocates uninitialised pixels, with no gap between rows, planes or images, for the width,
 * height, channels, type, memory and count that `image` holds, and fills in the rest of it.
 * PXW_CUDA memory is on the context's GPU. PXW_LAYOUT_AUTO means interleaved. A failure leaves
 * `image` as it was.
 *
 *     pxw_image image = {.width = 640, .height = 480, .channels = 3, .type = PXW_U8};
 *     pxw_image_allocate(context, &image, PXW_PLANAR); */
PXW_API pxw_status pxw_image_allocate(pxw_context *context, pxw_image *image, pxw_layout layout);

/* Frees a view as pxw_image_allocate() left it, and zeroes it. A zeroed view is allowed. PXW_HOST
 * images may be freed through any context but NULL, others through the one that made them. */
PXW_API void pxw_image_free(pxw_context *context, pxw_image *image);

#endif
