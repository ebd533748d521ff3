/* The EXIF orientation, through libexif. */
#include "io/reader.h"
#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

/* libexif reads no further than a JPEG segment reaches. */
#define MAX_EXIF_SIZE 0xFFFE

static const turn turns[] = {
    [2] = {.flip_x = true},
    [3] = {.flip_x = true, .flip_y = true},
    [4] = {.flip_y = true},
    [5] = {.transpose = true},
    [6] = {.flip_y = true, .transpose = true},
    [7] = {.flip_x = true, .flip_y = true, .transpose = true},
    [8] = {.flip_x = true, .transpose = true},
};

/* libexif carries on without what it could not allocate, and tells only its log. */
static void note_failure(ExifLog *log, ExifLogCode code, const char *domain, const char *format,
                         va_list arguments, void *out_of_memory)
{
    (void)log, (void)domain, (void)format, (void)arguments;
    if (code == EXIF_LOG_CODE_NO_MEMORY)
        *(bool *)out_of_memory = true;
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
    if (reader->params.no_orient)
        return PXW_OK;
    size_t skipped = size >= sizeof prefix && memcmp(exif, prefix, 4) == 0 ? sizeof prefix : 0;
    size = size - skipped < MAX_EXIF_SIZE ? size - skipped : MAX_EXIF_SIZE;
    uint8_t *block = malloc(sizeof prefix + size);
    ExifData *data = exif_data_new();
    ExifLog *log = exif_log_new();
    bool out_of_memory = !block || !data || !log;
    if (!out_of_memory) {
        memcpy(block, prefix, sizeof prefix);
        memcpy(block + sizeof prefix, exif + skipped, size);
        exif_log_set_func(log, note_failure, &out_of_memory);
        exif_data_log(data, log);
        exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_load_data(data, block, (unsigned)(sizeof prefix + size));
        uint32_t orientation = orientation_of(data);
        reader->turn = turns[orientation <= 8 ? orientation : 1];
    }
    exif_data_unref(data);
    exif_log_unref(log);
    free(block);
    return out_of_memory ? OUT_OF_MEMORY(reader->report) : PXW_OK;
}
