#include "io/formats/heif/layout.h"

#include "io/formats/heif/pieces.h"
#include <stdlib.h>

bool has_layout(const heif_item *item)
{
    return is(item->type, "grid") || is(item->type, "iovl");
}

layout read_layout(const heif_item *item, blob data)
{
    span from = {data.bytes, data.size, false};
    layout layout = {.field_size = take(&from, 2) & 1 ? 4 : 2};
    if (is(item->type, "grid")) {
        layout.rows = (size_t)take(&from, 1) + 1;
        layout.columns = (size_t)take(&from, 1) + 1;
    } else {
        for (int c = 0; c < 4; c++)
            layout.background[c] = (uint16_t)take(&from, 2);
    }
    layout.size = take_extent(&from, layout.field_size);
    layout.places = from;
    return layout;
}

static pxw_status size_in_data(const heif_index *index, const heif_item *item, blob data,
                               extent *size, fault *fault)
{
    if (has_layout(item)) {
        *size = read_layout(item, data).size;
        return PXW_OK;
    }
    const heif_codec *codec;
    TRY(heif_codec_of(item, &codec, fault));
    coded_picture picture = {.configuration = heif_property(index, item, codec->configuration),
                             .data = {data.bytes, data.size, false}};
    TRY(codec->measure(&picture, fault));
    *size = picture.size;
    return PXW_OK;
}

pxw_status heif_measure(reader *reader, const heif_index *index, const heif_item *item,
                        geometry *geometry)
{
    bool is_doubtful = false;
    extent size = item ? geometry_stated_size(index, item, &is_doubtful) : (extent){0};
    if (is_doubtful && !is(item->type, "iden")) {
        blob data;
        pxw_status status = heif_item_read(index, item, &reader->input, &data, reader->fault);
        if (status == PXW_OK)
            status = size_in_data(index, item, data, &size, reader->fault);
        free(data.bytes);
        TRY(status);
    }
    if (!item || !geometry_read(index, item, size, geometry))
        return DAMAGED(reader, "one of its pictures is missing, or has no valid size");
    /* All of it is decoded, before any crop. */
    pxw_image shape = reader->stored;
    pxw_status status = reader_set_size(reader, geometry->stored.width, geometry->stored.height);
    reader->stored = shape;
    return status;
}
