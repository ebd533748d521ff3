/* How a view's samples lie in memory, which decides how a kernel reaches them. */
#ifndef PIXWEFT_BASE_ACCESS_H
#define PIXWEFT_BASE_ACCESS_H

#include "base/view.h"

typedef enum access_path {
    ACCESS_STRIDED, /* One sample at a time; always right. */
    ACCESS_PLANES,  /* Each channel's row is a run of samples. Gray is one plane. */
    ACCESS_PACKED   /* A row is a run of pixels of two to four slots, a sample each. */
} access_path;

/* Runs may start at any byte, whatever the type. */
typedef struct view_access {
    access_path path;
    bool flat; /* Each run goes on in the next row, so that an image is one long row. */

    /* For ACCESS_PACKED. */
    char *first_slot; /* Of the top left pixel. */
    int slots;
    int slot_of[4]; /* By channel. */
    /* Slots from the first that are surely mapped in a row's last pixel. It is less than `slots`
     * when the pixel ends in bytes that are not the view's, as in an RGB view of RGBA. */
    int readable_slots;
} view_access;

/* These two look at the first image of a list. */
view_access access_for_reading(const pxw_image *view);

/* Packed only if every slot is a channel or the view's own padding. */
view_access access_for_writing(const pxw_image *view);

typedef view_access access_finder(const pxw_image *view);

/* What `find` gives for one of view_parts() in all images of a batch alike, or else the strided
 * path. It is flat only if all are. */
view_access access_of_batch(const pxw_image *batch, int part, access_finder *find);

/* The named layout that a view is in, or PXW_LAYOUT_AUTO for a strided one. */
pxw_layout access_layout(const pxw_image *view);

#endif
