/* Gives an encoder the rows of a view as interleaved samples of the file's type and channels. */
#ifndef PIXWEFT_IO_ROW_SOURCE_H
#define PIXWEFT_IO_ROW_SOURCE_H

#include "io/colour/conversion.h"
#include "io/rows.h"
#include "io/sample_count.h"

typedef struct row_source {
    pxw_context *context;
    fault *fault;
    sample_count *counted;        /* Or NULL. */
    const conversion *conversion; /* Of colours and alpha, or NULL. */
    pxw_image image;
    pxw_image stored;  /* A shape. */
    int32_t band_rows; /* 0 if the view's own rows will do. */
    int32_t band_top;
    uint8_t *typed; /* A band of rows in the file's type. */
    uint8_t *band;  /* The same with the file's channels, where those differ. */
    bool laid_on_white;
} row_source;

row_source row_source_make(pxw_context *context, fault *fault, const pxw_image *image,
                           const pxw_image *stored, const conversion *conversion);
void row_source_free(row_source *source);

/* The row is valid until the next call. */
pxw_status row_source_get(row_source *source, int32_t y, const uint8_t **row);

#endif
