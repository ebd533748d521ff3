#include "io/feed.h"

#include "io/rows.h"
#include <stdlib.h>

feed feed_make(pxw_context *context, report *report, const pxw_image *image,
               const pxw_image *stored)
{
    bool as_it_is = image->type == stored->type && image->channels == stored->channels &&
                    rows_are_interleaved(image);
    return (feed){.context = context,
                  .report = report,
                  .image = *image,
                  .stored = *stored,
                  .band_rows = as_it_is ? 0 : rows_per_band(stored),
                  .band_top = -1};
}

void feed_free(feed *feed)
{
    free(feed->typed);
    free(feed->band);
}

static pxw_status band_view(feed *feed, uint8_t **pixels, pxw_image shape, pxw_image *view)
{
    if (!*pixels)
        *pixels = malloc(rows_row_size(&shape) * (size_t)feed->band_rows);
    *view = rows_dense(*pixels, &shape);
    return *pixels ? PXW_OK : OUT_OF_MEMORY(feed->report);
}

static pxw_status fill_band(feed *feed, int32_t top)
{
    int32_t left = feed->image.height - top;
    pxw_image rows = pxw_view_crop(&feed->image, 0, top, feed->image.width,
                                   left < feed->band_rows ? left : feed->band_rows);
    pxw_image shape = rows, typed, band;
    shape.type = feed->stored.type;
    TRY(band_view(feed, &feed->typed, shape, &typed));
    TRY(report_call(feed->report, feed->context, pxw_convert(feed->context, &rows, &typed)));
    feed->band_top = top;
    if (shape.channels == feed->stored.channels)
        return PXW_OK;
    if (has_alpha(shape.channels) && !has_alpha(feed->stored.channels))
        feed->laid_on_white |= rows_lay_on_white(&typed);
    shape.channels = feed->stored.channels;
    TRY(band_view(feed, &feed->band, shape, &band));
    return report_call(feed->report, feed->context,
                       rows_change_channels(feed->context, &typed, &band));
}

pxw_status feed_row(feed *feed, int32_t y, const uint8_t **row)
{
    if (feed->band_rows == 0) {
        *row = rows_at(&feed->image, 0, y);
        return PXW_OK;
    }
    int32_t top = y - y % feed->band_rows;
    if (top != feed->band_top)
        TRY(fill_band(feed, top));
    *row =
        (feed->band ? feed->band : feed->typed) + (size_t)(y - top) * rows_row_size(&feed->stored);
    return PXW_OK;
}

pxw_status feed_whole(feed *feed, bool to_change, uint8_t **pixels)
{
    const pxw_channel *first = &feed->image.channel[0];
    *pixels = first->data;
    if (!to_change && feed->band_rows == 0 &&
        first->row_stride == (ptrdiff_t)rows_row_size(&feed->stored))
        return PXW_OK;
    feed->band_rows = feed->stored.height;
    TRY(fill_band(feed, 0));
    *pixels = feed->band ? feed->band : feed->typed;
    return PXW_OK;
}
