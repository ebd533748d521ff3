/* Work on a few rows of pixels, as they pass between a codec and a view. */
#ifndef PIXWEFT_IO_ROWS_H
#define PIXWEFT_IO_ROWS_H

#include "base/fault.h"
#include "pixel/sample.h"
#include <pixweft/pixweft.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the codecs assume a little-endian host");

/* A context that never starts CUDA; NULL if memory runs out. */
pxw_context *rows_context(void);

/* Passes on the status of a call to libpixweft, with its message. */
static inline pxw_status with_error_of(fault *fault, const pxw_context *context, pxw_status status)
{
    return status == PXW_OK ? PXW_OK : FAIL(fault, status, "%s", pxw_error(context));
}

/* An interleaved view with no gaps, of the width, height, channels and type of `shape`. */
pxw_image rows_dense(void *pixels, const pxw_image *shape);

size_t rows_row_size(const pxw_image *shape);

/* How many of its rows make a band that stays in the cache. */
int32_t rows_per_band(const pxw_image *shape);

/* Whether a codec can use each row of `view` as interleaved, aligned samples. */
bool rows_are_interleaved(const pxw_image *view);

static inline uint8_t *rows_at(const pxw_image *view, int channel, int64_t y)
{
    return (uint8_t *)view->channel[channel].data + y * view->channel[channel].row_stride;
}

static inline bool has_alpha(int channels)
{
    return channels % 2 == 0;
}

/* Reverses the bytes of each sample; `to` may be `from`. */
void rows_swap_bytes(void *to, const void *from, size_t count, size_t sample_size);

/* Changes the channels as pxw_load_params says, between views of one size and type. */
void rows_change_channels(const pxw_image *from, const pxw_image *to);

/* Whether any alpha of a view lies between 0 and full scale. */
bool rows_partly_transparent(const pxw_image *view);

/* Lays dense pixels on white, in place, and leaves their alpha as it is. Returns
 * whether any was not opaque. */
bool rows_lay_on_white(const pxw_image *rows);

#endif
