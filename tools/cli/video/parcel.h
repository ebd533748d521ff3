/* A frame as ffmpeg takes it: a Netpbm image, or bare planes of YUV. We make those several times as
 * fast as ffmpeg would, and its white is 0.4% too bright if it is given 16 bits. */
#ifndef PIXWEFT_CLI_PARCEL_H
#define PIXWEFT_CLI_PARCEL_H

#include "tools/cli/report/messages.h"

typedef struct planar_pixels {
    const char *name, *code; /* ffmpeg's, and the four bytes that tell it so in Matroska. */
    pxw_yuv_layout layout;
    int bits;
} planar_pixels;

/* NULL for any that ffmpeg has to make from RGB. */
const planar_pixels *planar_pixels_named(const char *name);

/* How to pack a frame, and with what. No other thread may use the handle or the context. */
typedef struct packing {
    const char *name;
    warner *warn;
    pxw_io *io;
    pxw_context *context;
    pxw_save_params params;      /* For PAM or PPM, and with the matrix. */
    const planar_pixels *planar; /* Or NULL. */
    int32_t width, height;       /* Of the planes, which may repeat the last column and row. */
} packing;

/* Its memory serves frame after frame, for one size and kind of planes. */
typedef struct parcel {
    const void *bytes;
    size_t size;

    FILE *stream;
    char *saved;
    size_t saved_size;
    pxw_io *io; /* That reads it back. */
    pxw_image rgb;
    uint8_t *planes;
} parcel;

/* Says what is wrong itself. */
bool parcel_pack(parcel *parcel, const pxw_image *image, const packing *how);

/* Leaves it as new. */
void parcel_free(parcel *parcel, pxw_context *context);

#endif
