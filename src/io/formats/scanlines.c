#include "io/formats/scanlines.h"

#include <limits.h>
#include <stdlib.h>

#define MAX_SIDE (1 << 24)
/* What a file may add to the pixels' bytes, in a header and at the end of each row. */
#define HEADER_ALLOWANCE 2048
#define ROW_ALLOWANCE 3

pxw_status scanlines_check_size(fault *fault, const pxw_image *shape)
{
    size_t size = (rows_row_size(shape) + ROW_ALLOWANCE) * (size_t)shape->height;
    if (size > INT_MAX - HEADER_ALLOWANCE || shape->width > MAX_SIDE || shape->height > MAX_SIDE)
        return FAIL(fault, PXW_ERROR_LIMIT,
                    "%dx%d is past the limits of BMP, TGA and HDR: 2 GiB of pixels, %d a side",
                    shape->width, shape->height, MAX_SIDE);
    return PXW_OK;
}

pxw_status scanlines_check_input(reader *reader, int64_t least_size)
{
    TRY(scanlines_check_size(reader->fault, &reader->stored));
    return input_has(&reader->input, least_size) ? PXW_OK
                                                 : input_ended(&reader->input, reader->fault);
}

static void make_opaque_if_all_zero(uint8_t *pixels, size_t size, size_t channels)
{
    for (size_t i = channels - 1; i < size; i += channels)
        if (pixels[i])
            return;
    for (size_t i = channels - 1; i < size; i += channels)
        pixels[i] = UINT8_MAX;
}

/* Rows wait in `whole` if there is one. */
static pxw_status read_rows(reader *reader, row_sink *sink, const scanlines *lines,
                            uint8_t *scratch, uint8_t *whole)
{
    const pxw_image *shape = &reader->stored;
    size_t row_size = rows_row_size(shape);
    for (int32_t i = 0; i < shape->height; i++) {
        int32_t y = lines->bottom_up ? shape->height - 1 - i : i;
        uint8_t *row = whole ? whole + (size_t)y * row_size : NULL;
        if (!whole)
            TRY(row_sink_get(sink, y, &row));
        TRY(lines->read_row(reader, scratch, row));
    }
    if (!whole)
        return PXW_OK;
    make_opaque_if_all_zero(whole, row_size * (size_t)shape->height, (size_t)shape->channels);
    pxw_image view = rows_dense(whole, shape);
    return row_sink_put(sink, &view, 0, 0);
}

pxw_status scanlines_read(reader *reader, row_sink *sink, const scanlines *lines)
{
    const pxw_image *shape = &reader->stored;
    bool waits = lines->alpha_is_undeclared && has_alpha(shape->channels);
    uint8_t *scratch = malloc(4 * (size_t)shape->width);
    uint8_t *whole = waits ? calloc((size_t)shape->height, rows_row_size(shape)) : NULL;
    pxw_status status = scratch && (whole || !waits)
                            ? read_rows(reader, sink, lines, scratch, whole)
                            : OUT_OF_MEMORY(reader->fault);
    free(whole);
    free(scratch);
    return status;
}
