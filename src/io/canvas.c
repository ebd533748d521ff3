#include "io/canvas.h"

#include "io/rows.h"
#include <stdlib.h>

static pxw_image transposed(pxw_image view)
{
    pxw_image result = view;
    result.width = view.height;
    result.height = view.width;
    for (int c = 0; c < view.channels; c++) {
        result.channel[c].pixel_stride = view.channel[c].row_stride;
        result.channel[c].row_stride = view.channel[c].pixel_stride;
    }
    return result;
}

/* The pixels from (x, y) on in the given steps, which may be negative. */
static pxw_image lattice(const pxw_image *view, int32_t x, int32_t y, int32_t x_step,
                         int32_t y_step)
{
    pxw_image result = pxw_view_crop(view, x, y, 1, 1);
    result.width = x_step < 0 ? x + 1 : (view->width - x - 1) / x_step + 1;
    result.height = y_step < 0 ? y + 1 : (view->height - y - 1) / y_step + 1;
    for (int c = 0; c < view->channels; c++) {
        result.channel[c].pixel_stride *= x_step;
        result.channel[c].row_stride *= y_step;
    }
    return result;
}

static void aim(canvas *canvas, pxw_image target)
{
    pxw_image *stored = &canvas->stored;
    stored->width = target.width;
    stored->height = target.height;
    bool in_place = target.channels == stored->channels && target.type == stored->type &&
                    rows_are_interleaved(&target);
    canvas->target = target;
    canvas->band_rows = in_place ? 0 : rows_per_band(stored);
    canvas->band_top = -1;
}

canvas canvas_make(pxw_context *context, report *report, const pxw_image *destination,
                   const pxw_image *stored, turn turn)
{
    pxw_image view = turn.transpose ? transposed(*destination) : *destination;
    canvas made = {.context = context, .report = report, .stored = *stored};
    made.transposed = turn.transpose;
    made.whole = lattice(&view, turn.flip_x ? view.width - 1 : 0, turn.flip_y ? view.height - 1 : 0,
                         turn.flip_x ? -1 : 1, turn.flip_y ? -1 : 1);
    aim(&made, made.whole);
    return made;
}

void canvas_free(canvas *canvas)
{
    free(canvas->band);
    free(canvas->converted);
}

static pxw_status put_as_it_is(canvas *canvas, pxw_image from, int32_t x, int32_t y)
{
    pxw_image to = pxw_view_crop(&canvas->target, x, y, from.width, from.height);
    /* Walk along the destination's rows: the band is in the cache, and they are not. */
    if (canvas->transposed) {
        from = transposed(from);
        to = transposed(to);
    }
    if (to.channel[0].pixel_stride < 0) {
        from = lattice(&from, from.width - 1, 0, -1, 1);
        to = lattice(&to, to.width - 1, 0, -1, 1);
    }
    if (to.channel[0].pixel_stride != 4 * (ptrdiff_t)pxw_type_size(to.type))
        to.padding = PXW_PADDING_NONE;
    return report_call(canvas->report, canvas->context, pxw_convert(canvas->context, &from, &to));
}

static pxw_status put_converted(canvas *canvas, const pxw_image *from, int32_t x, int32_t y)
{
    pxw_image shape = *from;
    shape.channels = canvas->target.channels;
    size_t size = rows_row_size(&shape) * (size_t)shape.height;
    if (size > canvas->converted_size) {
        free(canvas->converted);
        canvas->converted = malloc(size);
        canvas->converted_size = canvas->converted ? size : 0;
    }
    if (!canvas->converted)
        return OUT_OF_MEMORY(canvas->report);
    pxw_image converted = rows_dense(canvas->converted, &shape);
    TRY(report_call(canvas->report, canvas->context,
                    rows_change_channels(canvas->context, from, &converted)));
    return put_as_it_is(canvas, converted, x, y);
}

pxw_status canvas_put(canvas *canvas, const pxw_image *pixels, int32_t x, int32_t y)
{
    int32_t most = rows_per_band(pixels);
    for (int32_t top = 0, rows; top < pixels->height; top += rows) {
        rows = pixels->height - top < most ? pixels->height - top : most;
        pxw_image band = pxw_view_crop(pixels, 0, top, pixels->width, rows);
        TRY(band.channels == canvas->target.channels ? put_as_it_is(canvas, band, x, y + top)
                                                     : put_converted(canvas, &band, x, y + top));
    }
    return PXW_OK;
}

pxw_status canvas_flush(canvas *canvas)
{
    int32_t top = canvas->band_top;
    if (top < 0)
        return PXW_OK;
    canvas->band_top = -1;
    pxw_image shape = canvas->stored;
    shape.height = shape.height - top < canvas->band_rows ? shape.height - top : canvas->band_rows;
    pxw_image band = rows_dense(canvas->band, &shape);
    return canvas_put(canvas, &band, 0, top);
}

pxw_status canvas_row(canvas *canvas, int32_t y, uint8_t **row)
{
    if (canvas->band_rows == 0) {
        *row = rows_at(&canvas->target, 0, y);
        return PXW_OK;
    }
    size_t row_size = rows_row_size(&canvas->stored);
    if (!canvas->band)
        canvas->band = malloc(row_size * (size_t)canvas->band_rows);
    if (!canvas->band)
        return OUT_OF_MEMORY(canvas->report);
    int32_t top = y - y % canvas->band_rows;
    if (top != canvas->band_top)
        TRY(canvas_flush(canvas));
    canvas->band_top = top;
    *row = canvas->band + (size_t)(y - top) * row_size;
    return PXW_OK;
}

pxw_status canvas_interlace(canvas *canvas, int32_t x, int32_t y, int32_t x_step, int32_t y_step)
{
    TRY(canvas_flush(canvas));
    free(canvas->band);
    canvas->band = NULL;
    aim(canvas, lattice(&canvas->whole, x, y, x_step, y_step));
    return PXW_OK;
}
