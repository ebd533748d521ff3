/* One coded picture of a HEIF file, on its way through a codec into a window. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_PICTURE_H
#define PIXWEFT_IO_FORMATS_HEIF_PICTURE_H

#include "io/formats/heif/geometry.h"

/* Pixels by which a codec's blocks may pass the side that the index states. */
#define CODED_MARGIN 256

typedef struct coded_picture {
    span configuration, data;
    extent size;
    span code_points; /* Of ITU-T H.273, or empty. */
    window window;    /* Of three channels for colours, or one for alpha. */
    bool is_alone;    /* It is no tile, so its decoder may start threads. */
} coded_picture;

typedef struct heif_codec {
    const char *configuration; /* The type of that property. */
    bool (*is_deep)(span configuration);
    /* Sets its size from its configuration and data, or to zeros. */
    pxw_status (*measure)(coded_picture *picture, fault *fault);
    pxw_status (*decode)(const coded_picture *picture, fault *fault);
} heif_codec;

extern const heif_codec heif_hevc, heif_av1;

#define UNSPECIFIED 2 /* As a code point of ITU-T H.273. */

/* What a codec gives. */
typedef struct planes {
    extent size;
    int count; /* 1 or 3 */
    bool half_width, half_height;
    struct plane {
        const uint8_t *samples; /* Of two bytes above 8 bits. */
        ptrdiff_t stride;
        int bits;
    } plane[3];
    unsigned primaries, matrix;
    bool full_range;
} planes;

/* Fills the picture's window with RGB or alpha of full range. */
pxw_status paint_planes(const coded_picture *picture, planes planes, fault *fault);

/* Takes a value of 16 bits for each channel. */
void paint_plain(const pxw_image *view, const uint16_t *values);

/* Blends RGBA into the view, which has its size and type. */
void paint_over(const pxw_image *view, const pxw_image *layer, bool is_premultiplied);

#endif
