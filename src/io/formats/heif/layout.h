/* How large a HEIF image is, and where its parts lie. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_LAYOUT_H
#define PIXWEFT_IO_FORMATS_HEIF_LAYOUT_H

#include "io/formats/heif/geometry.h"
#include "io/reader.h"

/* The data of a grid or an overlay. */
typedef struct layout {
    extent size;
    size_t rows, columns; /* Of a grid. */
    uint16_t background[4];
    span places; /* Of the layers. */
    size_t field_size;
} layout;

bool has_layout(const heif_item *item);
layout read_layout(const heif_item *item, blob data);

/* Checks an item's geometry and size as it reads them. The item may be NULL. */
pxw_status heif_measure(reader *reader, const heif_index *index, const heif_item *item,
                        geometry *geometry);

#endif
