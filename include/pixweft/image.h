/* Views: descriptions of pixels that lie in someone else's memory. */
#ifndef PIXWEFT_IMAGE_H
#define PIXWEFT_IMAGE_H

#include <pixweft/context.h>

/* Samples are in the machine's byte order. Full scale is 255, 65535, and 1 for floats. */
typedef enum pxw_type {
    PXW_TYPE_AUTO = 0, /* For parameters; never the type of an image. */
    PXW_U8 = 1,
    PXW_U16 = 2,
    PXW_F16 = 3,
    PXW_F32 = 4,
    PXW_BF16 = 5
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

typedef enum pxw_matrix {
    PXW_MATRIX_NONE = 0, /* The channels are not Y, U and V. */
    PXW_BT601 = 601,
    PXW_BT709 = 709,
    PXW_BT2020 = 2020
} pxw_matrix;

/* Makes a view of u8 or u16 stand for the RGB image of that type which its channels Y, U and V
 * encode, or for the gray one if it has only Y. Reading, a pixel takes the chroma sample that
 * covers it; writing, that sample is the mean over its pixels. Only scales write one, and only
 * they and the steps of geometry.h read one. */
typedef struct pxw_yuv {
    pxw_matrix matrix;
    bool full_range;
    uint8_t bits;      /* That a sample uses, from 8 to all of them. */
    uint8_t low_zeros; /* Bits beneath those: 6 for P010, and 0 for FFmpeg's planar formats. */
    /* U and V have a sample for two columns, and for two rows; odd sizes are rounded up. */
    bool half_width, half_height;
} pxw_yuv;

/* Video's planes, as FFmpeg names and orders them. */
typedef enum pxw_yuv_layout {
    PXW_NV12 = 1, /* Y, and a plane of U and V in turns; 4:2:0. */
    PXW_NV21 = 2,
    PXW_P010 = 3, /* As NV12, in the top 10 of 16 bits. */
    PXW_P016 = 4,
    PXW_I420 = 5, /* Y, U and V apart. For deeper ones, see pxw_view_yuv(). */
    PXW_I422 = 6,
    PXW_I444 = 7,
    PXW_Y_ONLY = 8
} pxw_yuv_layout;

/* What the second of two channels, or the fourth of four, stands for. */
typedef enum pxw_alpha {
    PXW_ALPHA_STRAIGHT = 0,
    PXW_ALPHA_PREMULTIPLIED =
        1,             /* The colours have been multiplied by it, as Cairo's and Qt's are. */
    PXW_ALPHA_NONE = 2 /* It is one more channel of data, such as infrared. */
} pxw_alpha;

/* A view owns nothing and travels by value. Make one with the functions below, or fill in a zeroed
 * one. Only its samples and its declared padding are ever written. */
typedef struct pxw_image {
    /* Gray; gray, alpha; red, green, blue; or red, green, blue, alpha, wherever they lie. */
    pxw_channel channel[4];
    int32_t width, height; /* At most 2^31 - 1 pixels in all. */
    int32_t channels;
    pxw_type type;
    pxw_memory memory;
    int32_t gpu; /* CUDA's number of the card that PXW_CUDA memory is on. */
    pxw_padding padding;
    int32_t count;          /* Images in a batch, each worked on by itself; 0 counts as 1. */
    ptrdiff_t image_stride; /* Bytes from one image of a batch to the next. */
    pxw_yuv yuv;
    pxw_alpha alpha;

    /* The view makers set the rest. */
    const struct pxw_image *images; /* Of a list, from pxw_view_batch(). */
    int32_t crop_x, crop_y;         /* Where a `cropped` list begins in each of them. */
    bool cropped;
    bool read_only;
    const char *error; /* Why the view could not be made, in which case it has no channels. */
} pxw_image;

/* Bytes in one sample; 0 for anything but a sample type. */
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

/* A view of a video frame of limited range, with a pointer and a row stride for each of its
 * layout's planes. A NULL plane after the first follows the one before it, and strides that are 0,
 * or NULL, leave no gap. `bits` is 0 for the layout's own depth; from 9 to 16, it puts that many in
 * the low bits of u16 for a layout of bytes. Set `yuv.full_range` afterwards if the frame has it.
 */
PXW_API pxw_image pxw_view_yuv(void *const planes[], const ptrdiff_t row_strides[], int32_t width,
                               int32_t height, pxw_yuv_layout layout, int bits, pxw_matrix matrix,
                               pxw_memory memory);

/* A list: a batch of up to 4096 single images that lie anywhere. They have one type, number of
 * channels, memory, kind of alpha and kind of YUV, and may differ in size and strides. The view's
 * width and height are the largest among them. The array must outlive the calls that are given the
 * view; a plan does not keep it. */
PXW_API pxw_image pxw_view_batch(const pxw_image *images, int32_t count);

/* A rectangle of `image`, which must lie inside it, and begin at a chroma sample if it has any. Of
 * a batch, it is the same rectangle of each image. */
PXW_API pxw_image pxw_view_crop(const pxw_image *image, int32_t x, int32_t y, int32_t width,
                                int32_t height);

/* One channel of `image` as a gray image; of YUV, that plane as it is stored. Not for a view from
 * pxw_view_batch(). */
PXW_API pxw_image pxw_view_channel(const pxw_image *image, int32_t channel);

/* The same pixels, for reading alone. Such a view may have strides that are 0 or that step over too
 * little, as a broadcast array or a sliding window has; in any other they count as a mistake. For
 * pxw_view_batch(), give it views from here. */
PXW_API pxw_image pxw_view_read_only(const pxw_image *image);

/* Allocates uninitialised pixels, with no gap between rows, planes or images, for the width,
 * height, channels, type, alpha, memory and count that `image` holds, and fills in the rest of it.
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
