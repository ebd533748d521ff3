#include "io/row_source.h"

#include <stdlib.h>

row_source row_source_make(pxw_context *context, fault *fault, const pxw_image *image,
                           const pxw_image *stored, const conversion *conversion)
{
    bool as_it_is = !conversion && image->type == stored->type &&
                    image->channels == stored->channels && rows_are_interleaved(image);
    return (row_source){.context = context,
                        .fault = fault,
                        .conversion = conversion,
                        .image = *image,
                        .stored = *stored,
                        .band_rows = as_it_is ? 0 : rows_per_band(stored),
                        .band_top = -1};
}

void row_source_free(row_source *source)
{
    free(source->typed);
    free(source->band);
}

static pxw_status band_view(row_source *source, uint8_t **pixels, pxw_image shape, pxw_image *view)
{
    if (!*pixels)
        *pixels = malloc(rows_row_size(&shape) * (size_t)source->band_rows);
    *view = rows_dense(*pixels, &shape);
    return *pixels ? PXW_OK : OUT_OF_MEMORY(source->fault);
}

static pxw_status fill_band(row_source *source, int32_t top)
{
    int32_t left = source->image.height - top;
    pxw_image rows = pxw_view_crop(&source->image, 0, top, source->image.width,
                                   left < source->band_rows ? left : source->band_rows);
    pxw_image shape = rows, typed, band;
    shape.type = source->stored.type;
    TRY(band_view(source, &source->typed, shape, &typed));
    if (source->conversion)
        conversion_run(source->conversion, &rows, &typed);
    else
        TRY(with_error_of(source->fault, source->context,
                          pxw_convert(source->context, &rows, &typed)));
    source->band_top = top;
    if (shape.channels == source->stored.channels)
        return PXW_OK;
    if (has_alpha(shape.channels) && !has_alpha(source->stored.channels))
        source->laid_on_white |= rows_lay_on_white(&typed);
    shape.channels = source->stored.channels;
    TRY(band_view(source, &source->band, shape, &band));
    rows_change_channels(&typed, &band);
    return PXW_OK;
}

pxw_status row_source_get(row_source *source, int32_t y, const uint8_t **row)
{
    TRY(sample_count_add(source->counted, samples_in_rows(&source->stored, 1), source->fault));
    if (source->band_rows == 0) {
        *row = rows_at(&source->image, 0, y);
        return PXW_OK;
    }
    int32_t top = y - y % source->band_rows;
    if (top != source->band_top)
        TRY(fill_band(source, top));
    *row = (source->band ? source->band : source->typed) +
           (size_t)(y - top) * rows_row_size(&source->stored);
    return PXW_OK;
}
