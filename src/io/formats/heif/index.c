#include "io/formats/heif/index.h"

#include "base/sizes.h"
#include <stdlib.h>

/* The format's own limits, but for its widest fields. */
#define MAX_ITEMS 65536
#define MAX_PROPERTIES 32767

static int by_id(const void *a, const void *b)
{
    uint32_t first = ((const heif_item *)a)->id, second = ((const heif_item *)b)->id;
    return (first > second) - (first < second);
}

static heif_item *find_item(const heif_index *index, uint64_t id)
{
    heif_item key = {.id = (uint32_t)id};
    return bsearch(&key, index->items, index->item_count, sizeof key, by_id);
}

static span find_box(span boxes, const char *type)
{
    for (box box; take_box(&boxes, &box);)
        if (is(box.type, type))
            return box.body;
    return (span){.overrun = true};
}

static size_t count_boxes(span boxes)
{
    size_t count = 0;
    for (box box; take_box(&boxes, &box);)
        count++;
    return count;
}

/* These four return whether their box is sound. */
static bool read_items(heif_index *index, span list)
{
    for (box entry; take_box(&list, &entry);) {
        heif_item *item = &index->items[index->item_count++];
        uint64_t version_and_flags = take(&entry.body, 4);
        item->is_subordinate = version_and_flags & 1;
        item->id = (uint32_t)take(&entry.body, version_and_flags >> 24 < 3 ? 2 : 4);
        item->is_encrypted = take(&entry.body, 2);
        take_name(&entry.body, item->type);
        take_text(&entry.body, ""); /* Its name. */
        item->is_xmp = is(item->type, "mime") && take_text(&entry.body, "application/rdf+xml") &&
                       take_text(&entry.body, ""); /* It is not compressed. */
    }
    qsort(index->items, index->item_count, sizeof *index->items, by_id);
    return !list.overrun;
}

static bool read_locations(heif_index *index, span list)
{
    unsigned version = take_version(&list);
    size_t widths = (size_t)take(&list, 2), id_width = version < 2 ? 2 : 4;
    size_t offset = widths >> 12, length = widths >> 8 & 15, number = version ? widths & 15 : 0;
    index->extent_widths.number = number;
    index->extent_widths.offset = offset;
    index->extent_widths.length = length;
    for (uint64_t left = take(&list, id_width); left > 0 && !list.overrun; left--) {
        heif_item unlisted, *item = find_item(index, take(&list, id_width));
        item = item ? item : &unlisted;
        uint64_t method = version ? take(&list, 2) & 15 : IN_FILE;
        bool in_other_file = take(&list, 2);
        item->storage = in_other_file || method > IN_INDEX ? ELSEWHERE : (unsigned)method;
        item->base = take(&list, widths >> 4 & 15);
        item->extent_count = take(&list, 2);
        item->extents = take_span(&list, item->extent_count * (number + offset + length));
    }
    return !list.overrun;
}

static bool read_associations(heif_index *index, span boxes)
{
    for (box box; take_box(&boxes, &box);) {
        if (!is(box.type, "ipma"))
            continue;
        span list = box.body;
        uint64_t version_and_flags = take(&list, 4);
        size_t id_width = version_and_flags >> 24 ? 4 : 2, width = version_and_flags & 1 ? 2 : 1;
        for (uint64_t left = take(&list, 4); left > 0 && !list.overrun; left--) {
            heif_item *item = find_item(index, take(&list, id_width));
            span places = take_span(&list, take(&list, 1) * width);
            if (item)
                item->properties = (numbers){places, width};
        }
        if (list.overrun)
            return false;
    }
    return !boxes.overrun;
}

static bool is_alpha(const heif_index *index, const heif_item *item)
{
    static const char *const names[] = {"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha",
                                        "urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:avc:2015:auxid:1"};
    span kind = heif_property(index, item, "auxC");
    take_version(&kind);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (take_text(&(span){kind.at, kind.size, false}, names[i]))
            return true;
    return false;
}

static void relate(const heif_index *index, const char *relation, heif_item *from, heif_item *to)
{
    if (is(relation, "dimg")) {
        to->is_subordinate = true;
        /* A tone map is made of the plain picture and its gain map. */
        to->has_map |= is(from->type, "tmap");
    } else if (is(relation, "auxl") && is_alpha(index, from)) {
        to->alpha = from;
    } else if (is(relation, "auxl")) {
        to->has_map = true;
    }
    from->is_subordinate |= is(relation, "auxl") || is(relation, "thmb");
    from->is_premultiplied |= is(relation, "prem");
    from->describes_primary |= is(relation, "cdsc") && to == index->primary;
}

static bool read_references(heif_index *index, span list)
{
    size_t width = take_version(&list) ? 4 : 2;
    for (box reference; take_box(&list, &reference);) {
        heif_item *from = find_item(index, take(&reference.body, width));
        span ids = take_span(&reference.body, take(&reference.body, 2) * width);
        if (ids.overrun)
            return false;
        if (from && is(reference.type, "dimg"))
            from->parts = (numbers){ids, width};
        while (from && ids.size > 0) {
            heif_item *to = find_item(index, take(&ids, width));
            if (to)
                relate(index, reference.type, from, to);
        }
    }
    return !list.overrun;
}

pxw_status heif_index_read(heif_index *index, span meta, uint64_t file_size, fault *fault)
{
    take_version(&meta);
    span items = find_box(meta, "iinf"), primary = find_box(meta, "pitm");
    span references = find_box(meta, "iref"), associations = find_box(meta, "iprp");
    span properties = find_box(associations, "ipco");
    take(&items, take_version(&items) ? 4 : 2); /* Their count. */
    size_t item_count = count_boxes(items);
    if (item_count > MAX_ITEMS)
        return FAIL(fault, PXW_ERROR_LIMIT, "it has more than %d items", MAX_ITEMS);
    index->file_size = file_size;
    index->data = find_box(meta, "idat");
    index->property_count = smaller(count_boxes(properties), MAX_PROPERTIES);
    index->items = calloc(item_count + 1, sizeof *index->items);
    index->properties = calloc(index->property_count + 1, sizeof *index->properties);
    if (!index->items || !index->properties)
        return OUT_OF_MEMORY(fault);
    for (size_t i = 0; i < index->property_count; i++)
        take_box(&properties, &index->properties[i]);
    if (read_items(index, items))
        index->primary = find_item(index, take(&primary, take_version(&primary) ? 4 : 2));
    if (!index->primary || !read_locations(index, find_box(meta, "iloc")) ||
        !read_associations(index, associations) ||
        (references.size > 0 && !read_references(index, references)))
        return FAIL(fault, PXW_ERROR_DAMAGED, "its index is damaged, or names no primary image");
    return PXW_OK;
}

void heif_index_free(heif_index *index)
{
    free(index->items);
    free(index->properties);
}

const heif_item *heif_part(const heif_index *index, const heif_item *item, size_t number)
{
    span ids = item->parts.bytes;
    take_span(&ids, number * item->parts.width);
    return ids.size > 0 ? find_item(index, take(&ids, item->parts.width)) : NULL;
}

const box *heif_next_property(const heif_index *index, numbers *properties)
{
    while (properties->bytes.size > 0) {
        /* The top bit marks a property as essential. */
        uint64_t place = take(&properties->bytes, properties->width) &
                         (properties->width == 1 ? INT8_MAX : INT16_MAX);
        if (place > 0 && place <= index->property_count)
            return &index->properties[place - 1];
    }
    return NULL;
}

span heif_property(const heif_index *index, const heif_item *item, const char *type)
{
    numbers left = item->properties;
    for (const box *property; (property = heif_next_property(index, &left));)
        if (is(property->type, type))
            return property->body;
    return (span){.overrun = true};
}

span heif_colours(const heif_index *index, const heif_item *item, const char *kind)
{
    numbers left = item->properties;
    for (const box *property; (property = heif_next_property(index, &left));) {
        span body = property->body;
        char found[NAME_SIZE];
        take_name(&body, found);
        if (is(property->type, "colr") && is(found, kind))
            return body;
    }
    return (span){.overrun = true};
}

pxw_status heif_item_read(const heif_index *index, const heif_item *item, input *input, blob *data,
                          fault *fault)
{
    *data = (blob){0};
    if (item->is_encrypted || item->storage == ELSEWHERE)
        return FAIL(fault, PXW_ERROR_UNSUPPORTED, "its data is %s, which pixweft does not read",
                    item->is_encrypted ? "encrypted" : "kept in another file or item");
    struct input inside = input_of_memory(index->data.at, index->data.size);
    uint64_t end = item->storage == IN_INDEX ? index->data.size : index->file_size;
    input = item->storage == IN_INDEX ? &inside : input;
    span extents = item->extents;
    for (uint64_t i = 0; i < item->extent_count; i++) {
        take(&extents, index->extent_widths.number);
        uint64_t start = item->base + take(&extents, index->extent_widths.offset);
        uint64_t size = take(&extents, index->extent_widths.length);
        size = size ? size : end - start;
        if (start >= end || size > end - start || size > end - data->size)
            return input_ended(input, fault);
        uint8_t *more = realloc(data->bytes, data->size + size);
        if (!more)
            return OUT_OF_MEMORY(fault);
        data->bytes = more;
        input_seek(input, (int64_t)start);
        TRY(input_need(input, more + data->size, size, fault));
        data->size += size;
    }
    return PXW_OK;
}
