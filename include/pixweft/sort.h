/* Sorting pixels. docs/sorting.md shows each option and gives its exact arithmetic. */
#ifndef PIXWEFT_SORT_H
#define PIXWEFT_SORT_H

#include <pixweft/image.h>

/* Keys are made from the stored samples, and gray counts as R = G = B. Their order is
 * -Inf < finite < +Inf with -0 equal to +0. A key made from a NaN is NaN; all NaNs are equal. */
typedef enum pxw_key {
    PXW_KEY_LUMINANCE = 0, /* Rec. 709 */
    PXW_KEY_LIGHTNESS = 1, /* max + min of R, G and B */
    PXW_KEY_VALUE = 2,     /* max */
    PXW_KEY_MINIMUM = 3,
    PXW_KEY_INTENSITY = 4, /* R + G + B */
    PXW_KEY_SATURATION = 5,
    PXW_KEY_HUE = 6,
    PXW_KEY_RED = 7,
    PXW_KEY_GREEN = 8,
    PXW_KEY_BLUE = 9,
    PXW_KEY_ALPHA = 10
} pxw_key;

/* Where NaN keys go, in either direction. */
typedef enum pxw_nan {
    PXW_NAN_LAST = 0,
    PXW_NAN_FIRST = 1,
    PXW_NAN_KEEP = 2 /* They stay where they are, and end a span. */
} pxw_nan;

typedef enum pxw_along {
    PXW_ALONG_IMAGE = 0,   /* One line through all pixels in reading order. */
    PXW_ALONG_ROWS = 1,    /* 0 degrees */
    PXW_ALONG_COLUMNS = 2, /* 270 degrees: top to bottom */
    PXW_ALONG_ANGLE = 3,
    PXW_ALONG_RAYS = 4,    /* Outward from a centre. */
    PXW_ALONG_CIRCLES = 5, /* Rings one pixel wide, counter-clockwise. */
    PXW_ALONG_SPIRAL = 6,  /* Those rings as one line, from the inside. */
    PXW_ALONG_FLOW = 7     /* Strokes that follow each image's contours, traced on every run. */
} pxw_along;

/* Pixels with low <= key <= high, in shares of the key's range. Hue is in degrees, and wraps
 * through red if low > high. */
typedef struct pxw_key_range {
    double low, high;
    pxw_key key;
} pxw_key_range;

#define PXW_MAX_KEY_RANGES 4

/* A span is a longest run of selected pixels on one line with no cut inside. Each span is sorted
 * by itself and other pixels stay. By default everything is selected and nothing is cut. A pixel is
 * selected if `threshold`, `percentiles`, `select` and `mask` all agree.
 *
 * The key image and the two masks have any type and channels, and either the source's count or a
 * single image. Each may be the source. One of another size is resized to the source's, if it has
 * the same proportions to within a pixel. Levels are shares of full scale.
 *
 * A list of images that differ in size takes no key image, mask, permutation or curve but flow. */
typedef struct pxw_sort_params {
    size_t size;
    const pxw_image *key_image; /* Sort by this image's luminance; `key` must be the default. */
    const pxw_image *mask;      /* Select where its luminance and alpha are at least a half. */
    double degrees;             /* For PXW_ALONG_ANGLE: counter-clockwise from "right". */
    double low, high;           /* For `threshold`. Default 0 and 1; infinities are allowed. */
    double edges;               /* Cut where luminance jumps by more than this. Default INFINITY. */
    double jitter;              /* Move each `length` cut by up to this share of it, 0 to 1. */
    double skip;                /* Leave this share of spans as they are, 0 to 1. */
    uint32_t length;            /* Cut every so many pixels; 0 for never. */
    uint32_t seed;              /* For `jitter`, `skip`, `soft`, seams and flow. */
    pxw_key key;
    pxw_along along;
    pxw_nan nan;
    bool descending;
    bool threshold;    /* Select pixels with low <= luminance <= high. */
    bool invert;       /* Select what the selecting options do not; needs one of them. */
    bool each_channel; /* Sort each channel but alpha as a gray image. */
    /* Unless NULL, receives for each pixel of the result, image after image, the index
     * y * width + x that it had in its own image. It is on the source's GPU if the source is in
     * PXW_CUDA memory, and else on the host, and overlaps no image. Not with `each_channel`. */
    uint32_t *permutation;

    /* Round, waved and bent lines are curves, for images of at most 2^20 pixels a side. A plan
     * keeps a table of them, with 4 bytes a pixel, which a single call builds anew each time. */
    double center_x, center_y; /* Of round lines, in shares of the size, -1 to 2. Default 0.5. */
    double seam; /* Where circles begin, 0 to 1 from "right". Default NAN: each by `seed`. */
    /* Shifts rows, columns, angles and circles by up to `bend_by` lines, by its luminance. It is a
     * single image, sized as a mask is, which a plan reads when it is made or updated. */
    const pxw_image *bend;
    int32_t bend_by; /* -4096 to 4096. */
    /* Unless the period is 0, rows, columns and angles swing by 0 to 4096 pixels to each side, once
     * in 2 to 65536. */
    int32_t wave_size, wave_period;

    uint32_t min_length; /* Leave shorter spans as they are. */
    double amount;       /* Sort only this first share of each span, 0 to 1. Default 1. */
    double low_percent, high_percent;         /* For `percentiles`. Default 0 and 100. */
    pxw_key_range select[PXW_MAX_KEY_RANGES]; /* Not with `each_channel`. */
    int32_t select_count;
    bool percentiles; /* Select between these of each image's luminance, NaNs left out. */
    /* For pxw_plan_update(): the bend map holds what it did when the plan last read it. */
    bool same_bend;

    /* Each line draws its own level for `mask` and `protect`, so that a feathered edge frays. */
    bool soft;
    /* Selections and edges read the means of cells of so many pixels a side, and so many
     * neighbouring lines draw their lots together. From 1, the default, to 4096. */
    int32_t grain;
    const pxw_image *protect; /* A mask of what is never selected, even with `invert`. */
    double mix;               /* The sort's share in a blend with the source, 0 to 1. Default 1. */
} pxw_sort_params;

PXW_API void pxw_sort_params_init(pxw_sort_params *params, size_t size);

/* Moves whole pixels bit for bit, unless `mix` blends them, so both images have one type and kind
 * of alpha. Equal keys keep their order, in both directions. */
PXW_API pxw_status pxw_sort(pxw_context *context, const pxw_image *source,
                            const pxw_image *destination, const pxw_sort_params *params);

/* Writes what such a sort would select, as gray u8: 255 or 0. Of `params`, only the selecting
 * options, `invert`, `protect` and `grain` count. */
PXW_API pxw_status pxw_mask(pxw_context *context, const pxw_image *source,
                            const pxw_image *destination, const pxw_sort_params *params);

typedef struct pxw_unique_params {
    size_t size;
    pxw_key key;
    bool descending;
} pxw_unique_params;

PXW_API void pxw_unique_params_init(pxw_unique_params *params, size_t size);

/* Writes the distinct pixels of one image in key order, equal keys by their samples, first channel
 * first. -0 equals +0 and the first pixel met is kept. Pixels with a NaN sample or key are dropped.
 *
 * `destination` is one row, at least as wide as the source has pixels, with its channels and type,
 * and does not overlap it. `kept` receives how many of its pixels were written, which may be 0, and
 * `dropped`, unless NULL, how many had a NaN. Waits for the stream. */
PXW_API pxw_status pxw_unique(pxw_context *context, const pxw_image *source,
                              const pxw_image *destination, const pxw_unique_params *params,
                              int32_t *kept, int32_t *dropped);

#endif
