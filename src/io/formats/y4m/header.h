/* What the first line of a Y4M stream says, and how its frames lie. */
#ifndef PIXWEFT_IO_FORMATS_Y4M_HEADER_H
#define PIXWEFT_IO_FORMATS_Y4M_HEADER_H

#include "base/fault.h"
#include <pixweft/frames.h>

#define Y4M_FRAME_MARK "FRAME"

typedef struct y4m_header {
    int64_t width, height; /* Not checked; 0 if they are missing. */
    pxw_yuv_layout layout;
    int bits;
    bool full_range;
    pxw_ratio rate, aspect;
} y4m_header;

/* An empty line gives the format's defaults. */
pxw_status y4m_parse(const char *line, y4m_header *header, fault *fault);

/* Sets the channels and the type that a frame has as an image. */
void y4m_set_samples(const y4m_header *header, pxw_image *shape);

size_t y4m_frame_size(const y4m_header *header);

/* With PXW_MATRIX_NONE, the matrix is the usual one for that height. */
pxw_image y4m_view(const y4m_header *header, void *frame, pxw_matrix matrix);

/* How many rows to convert at a time, so that no chroma sample is shared between two bands. */
int32_t y4m_band_rows(const pxw_image *shape);

static inline bool y4m_takes_matrix(pxw_matrix matrix)
{
    return !matrix || matrix == PXW_BT601 || matrix == PXW_BT709 || matrix == PXW_BT2020;
}

#endif
