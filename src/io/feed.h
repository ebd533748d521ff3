/* Gives an encoder the rows of a view as interleaved samples of the file's type and channels. */
#ifndef PIXWEFT_IO_FEED_H
#define PIXWEFT_IO_FEED_H

#include "io/report.h"

typedef struct feed {
    pxw_context *context;
    report *report;
    pxw_image image;
    pxw_image stored;  /* A shape. */
    int32_t band_rows; /* 0 if the view's own rows will do. */
    int32_t band_top;
    uint8_t *typed; /* A band with the file's type. */
    uint8_t *band;  /* And with its channels, where those differ. */
    bool laid_on_white;
} feed;

feed feed_make(pxw_context *context, report *report, const pxw_image *image,
               const pxw_image *stored);
void feed_free(feed *feed);

/* The row is valid until the next call. */
pxw_status feed_row(feed *feed, int32_t y, const uint8_t **row);

/* All rows with no gap, for an encoder that takes no less; always a copy if `to_change` is set.
 * Not to be mixed with feed_row(). */
pxw_status feed_whole(feed *feed, bool to_change, uint8_t **pixels);

#endif
