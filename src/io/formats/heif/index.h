/* The `meta` box of a HEIF file (ISO/IEC 23008-12). It lists items, such as coded pictures, grids
 * of those and EXIF, with their properties, their places in the file and how they are related. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_INDEX_H
#define PIXWEFT_IO_FORMATS_HEIF_INDEX_H

#include "io/formats/heif/boxes.h"
#include "io/input.h"
#include "io/metadata.h"

/* A row of numbers, each of `width` bytes. */
typedef struct numbers {
    span bytes;
    size_t width;
} numbers;

typedef struct heif_item {
    uint32_t id;
    char type[NAME_SIZE];
    bool is_xmp, is_encrypted;
    bool is_subordinate; /* Hidden, or a tile, thumbnail or map of another. */
    bool describes_primary, has_map, is_premultiplied;
    const struct heif_item *alpha;
    numbers properties; /* Their places in the index, from 1. */
    numbers parts;      /* The IDs of the images that it is made of. */

    enum {
        IN_FILE,
        IN_INDEX,
        ELSEWHERE
    } storage;
    uint64_t base, extent_count;
    span extents;
} heif_item;

typedef struct heif_index {
    uint64_t file_size;
    heif_item *items; /* In the order of their IDs. */
    size_t item_count;
    const heif_item *primary;
    box *properties;
    size_t property_count;
    span data; /* Of the items that lie in the index. */
    struct {
        size_t number, offset, length;
    } extent_widths;
} heif_index;

/* `meta` must outlive the index, which is to be freed after a failure too. */
pxw_status heif_index_read(heif_index *index, span meta, uint64_t file_size, fault *fault);
void heif_index_free(heif_index *index);

static inline size_t heif_part_count(const heif_item *item)
{
    return item->parts.width ? item->parts.bytes.size / item->parts.width : 0;
}

/* NULL if there is none. */
const heif_item *heif_part(const heif_index *index, const heif_item *item, size_t number);

/* Takes the next from a copy of an item's `properties`; NULL after the last. */
const box *heif_next_property(const heif_index *index, numbers *properties);

/* The body of the first of that type. It is overrun if there is none. */
span heif_property(const heif_index *index, const heif_item *item, const char *type);

/* The same for a description of colours: "nclx" for code points, or "prof" or "rICC". */
span heif_colours(const heif_index *index, const heif_item *item, const char *kind);

/* The caller frees `data`, after a failure too. */
pxw_status heif_item_read(const heif_index *index, const heif_item *item, input *input, blob *data,
                          fault *fault);

#endif
