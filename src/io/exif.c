/* The EXIF orientation, through libexif. */
#include "io/reader.h"
#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

/* libexif reads no further than a JPEG segment reaches. */
#define MAX_EXIF_SIZE 0xFFFE

static const orientation orientations[] = {
    [2] = {.flip_x = true},
    [3] = {.flip_x = true, .flip_y = true},
    [4] = {.flip_y = true},
    [5] = {.transpose = true},
    [6] = {.flip_y = true, .transpose = true},
    [7] = {.flip_x = true, .flip_y = true, .transpose = true},
    [8] = {.flip_x = true, .transpose = true},
};

/* libexif carries on without an entry that it could not allocate, and its hooks get no context. */
static _Thread_local bool out_of_memory;

static void *allocate(ExifLong size)
{
    void *memory = calloc(1, size ? size : 1);
    out_of_memory |= !memory;
    return memory;
}

static void *reallocate(void *old, ExifLong size)
{
    void *memory = realloc(old, size ? size : 1);
    out_of_memory |= !memory;
    return memory;
}

static uint32_t orientation_of(ExifData *data)
{
    /* IFD 1 has the tag too, for the thumbnail. */
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    ExifByteOrder order = exif_data_get_byte_order(data);
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        return exif_get_short(entry->data, order);
    if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
        return exif_get_long(entry->data, order);
    return 1;
}

pxw_status reader_orient(reader *reader, const uint8_t *exif, size_t size)
{
    static const uint8_t prefix[6] = "Exif";
    reader->metadata.has_exif = true;
    if (reader->params.no_orient)
        return PXW_OK;
    size_t skipped = size >= sizeof prefix && memcmp(exif, prefix, 4) == 0 ? sizeof prefix : 0;
    size = size - skipped < MAX_EXIF_SIZE ? size - skipped : MAX_EXIF_SIZE;
    uint8_t *block = malloc(sizeof prefix + size);
    ExifMem *memory = exif_mem_new(allocate, reallocate, free);
    ExifData *data = exif_data_new_mem(memory);
    out_of_memory = !block || !data;
    if (!out_of_memory) {
        memcpy(block, prefix, sizeof prefix);
        memcpy(block + sizeof prefix, exif + skipped, size);
        exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(data, block, (unsigned)(sizeof prefix + size));
        uint32_t orientation = orientation_of(data);
        reader->orientation = orientations[orientation <= 8 ? orientation : 1];
    }
    exif_data_unref(data);
    exif_mem_unref(memory);
    free(block);
    return out_of_memory ? OUT_OF_MEMORY(reader->fault) : PXW_OK;
}
