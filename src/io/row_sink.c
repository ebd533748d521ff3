#include "io/row_sink.h"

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
static pxw_image stepped(const pxw_image *view, int32_t x, int32_t y, int32_t x_step,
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

static void set_target(row_sink *sink, pxw_image target)
{
    pxw_image *stored = &sink->stored;
    stored->width = target.width;
    stored->height = target.height;
    bool in_place = target.channels == stored->channels && target.type == stored->type &&
                    rows_are_interleaved(&target);
    sink->target = target;
    sink->band_rows = in_place ? 0 : rows_per_band(stored);
    sink->band_top = -1;
}

pxw_image view_as_stored(const pxw_image *upright, orientation orientation)
{
    pxw_image view = orientation.transpose ? transposed(*upright) : *upright;
    return stepped(&view, orientation.flip_x ? view.width - 1 : 0,
                   orientation.flip_y ? view.height - 1 : 0, orientation.flip_x ? -1 : 1,
                   orientation.flip_y ? -1 : 1);
}

pxw_box box_as_stored(pxw_box upright, const pxw_image *stored, orientation orientation)
{
    pxw_box box = orientation.transpose
                      ? (pxw_box){upright.y, upright.x, upright.height, upright.width}
                      : upright;
    box.x = orientation.flip_x ? stored->width - box.x - box.width : box.x;
    box.y = orientation.flip_y ? stored->height - box.y - box.height : box.y;
    return box;
}

row_sink row_sink_make(pxw_context *context, fault *fault, const pxw_image *destination,
                       const pxw_image *stored, orientation orientation)
{
    row_sink made = {.context = context, .fault = fault, .stored = *stored};
    made.transposed = orientation.transpose;
    made.whole = view_as_stored(destination, orientation);
    set_target(&made, made.whole);
    return made;
}

void row_sink_free(row_sink *sink)
{
    free(sink->band);
    free(sink->converted);
}

static pxw_status copy_to_target(row_sink *sink, pxw_image from, int32_t x, int32_t y)
{
    pxw_image to = pxw_view_crop(&sink->target, x, y, from.width, from.height);
    /* Walk along the destination's rows: the band is in the cache, and they are not. */
    if (sink->transposed) {
        from = transposed(from);
        to = transposed(to);
    }
    if (to.channel[0].pixel_stride < 0) {
        from = stepped(&from, from.width - 1, 0, -1, 1);
        to = stepped(&to, to.width - 1, 0, -1, 1);
    }
    if (to.channel[0].pixel_stride != 4 * (ptrdiff_t)pxw_type_size(to.type))
        to.padding = PXW_PADDING_NONE;
    return with_error_of(sink->fault, sink->context, pxw_convert(sink->context, &from, &to));
}

static pxw_status put_converted(row_sink *sink, const pxw_image *from, int32_t x, int32_t y)
{
    pxw_image shape = *from;
    shape.channels = sink->target.channels;
    size_t size = rows_row_size(&shape) * (size_t)shape.height;
    if (size > sink->converted_size) {
        free(sink->converted);
        sink->converted = malloc(size);
        sink->converted_size = sink->converted ? size : 0;
    }
    if (!sink->converted)
        return OUT_OF_MEMORY(sink->fault);
    pxw_image converted = rows_dense(sink->converted, &shape);
    rows_change_channels(from, &converted);
    return copy_to_target(sink, converted, x, y);
}

static pxw_status put_rectangle(row_sink *sink, const pxw_image *pixels, int32_t x, int32_t y)
{
    int32_t most = rows_per_band(pixels);
    for (int32_t top = 0, rows; top < pixels->height; top += rows) {
        rows = pixels->height - top < most ? pixels->height - top : most;
        pxw_image band = pxw_view_crop(pixels, 0, top, pixels->width, rows);
        TRY(band.channels == sink->target.channels ? copy_to_target(sink, band, x, y + top)
                                                   : put_converted(sink, &band, x, y + top));
    }
    return PXW_OK;
}

pxw_status row_sink_put(row_sink *sink, const pxw_image *pixels, int32_t x, int32_t y)
{
    TRY(sample_count_add(sink->counted, samples_in_rows(pixels, pixels->height), sink->fault));
    return put_rectangle(sink, pixels, x, y);
}

pxw_status row_sink_flush(row_sink *sink)
{
    int32_t top = sink->band_top;
    if (top < 0)
        return PXW_OK;
    sink->band_top = -1;
    pxw_image shape = sink->stored;
    shape.height = shape.height - top < sink->band_rows ? shape.height - top : sink->band_rows;
    pxw_image band = rows_dense(sink->band, &shape);
    return put_rectangle(sink, &band, 0, top);
}

pxw_status row_sink_get(row_sink *sink, int32_t y, uint8_t **row)
{
    TRY(sample_count_add(sink->counted, samples_in_rows(&sink->stored, 1), sink->fault));
    if (sink->band_rows == 0) {
        *row = rows_at(&sink->target, 0, y);
        return PXW_OK;
    }
    size_t row_size = rows_row_size(&sink->stored);
    if (!sink->band)
        sink->band = malloc(row_size * (size_t)sink->band_rows);
    if (!sink->band)
        return OUT_OF_MEMORY(sink->fault);
    int32_t top = y - y % sink->band_rows;
    if (top != sink->band_top)
        TRY(row_sink_flush(sink));
    sink->band_top = top;
    *row = sink->band + (size_t)(y - top) * row_size;
    return PXW_OK;
}

void row_sink_narrow(row_sink *sink, pxw_box box)
{
    set_target(sink, pxw_view_crop(&sink->whole, box.x, box.y, box.width, box.height));
}

pxw_status row_sink_interlace(row_sink *sink, int32_t x, int32_t y, int32_t x_step, int32_t y_step)
{
    TRY(row_sink_flush(sink));
    free(sink->band);
    sink->band = NULL;
    set_target(sink, stepped(&sink->whole, x, y, x_step, y_step));
    return PXW_OK;
}
