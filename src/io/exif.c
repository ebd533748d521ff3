/* EXIF is a TIFF file with no pixels. Its header points to a directory: a count, entries of twelve
 * bytes, and the offset of the next directory, which describes the thumbnail. */
#include "io/exif.h"

#include "io/input.h"
#include "io/xmp.h"

enum tag {
    DESCRIPTION = 0x10E,
    STRIP_OFFSETS = 0x111,
    ORIENTATION = 0x112,
    STRIP_SIZES = 0x117,
    X_RESOLUTION = 0x11A,
    Y_RESOLUTION = 0x11B,
    RESOLUTION_UNIT = 0x128,
    JPEG_OFFSET = 0x201,
    JPEG_SIZE = 0x202,
    CAMERA_DIRECTORY = 0x8769,
    PIXEL_WIDTH = 0xA002,
    PIXEL_HEIGHT = 0xA003,
    PICTURE_TABLE = 0xB002
};

/* A row of that table has a picture's kind, size and offset. */
enum picture_row {
    PICTURE_SIZE = 4,
    PICTURE_OFFSET = 8,
    PICTURE_ROW_SIZE = 16,
    PREVIEW_CLASS = 1 /* In the third byte of the kind. */
};

/* Offsets in an entry. A value of over four bytes lies elsewhere, and VALUE holds its offset. */
enum field {
    TYPE = 2,
    COUNT = 4,
    VALUE = 8,
    ENTRY_SIZE = 12
};

enum type {
    ASCII = 2,
    SHORT = 3,
    LONG = 4,
    RATIONAL = 5
};

enum unit {
    NO_UNIT = 1,
    CENTIMETRE = 3
};

static const orientation orientations[] = {
    [2] = {.flip_x = true},
    [3] = {.flip_x = true, .flip_y = true},
    [4] = {.flip_y = true},
    [5] = {.transpose = true},
    [6] = {.flip_y = true, .transpose = true},
    [7] = {.flip_x = true, .flip_y = true, .transpose = true},
    [8] = {.flip_x = true, .transpose = true},
};

static bool is_big_endian(blob exif)
{
    return exif.bytes[0] == 'M';
}

/* 0 outside the block. */
static uint32_t number_at(blob exif, uint64_t at, int size)
{
    if (at + (uint64_t)size > exif.size)
        return 0;
    return (is_big_endian(exif) ? big_endian : little_endian)(exif.bytes + at, size);
}

static uint64_t end_of_entries(blob exif, uint64_t directory)
{
    return directory + 2 + ENTRY_SIZE * (uint64_t)number_at(exif, directory, 2);
}

/* The offset of an entry that lies wholly in the block, or 0. So is a missing directory's 0. */
static uint64_t find_entry(blob exif, uint64_t directory, enum tag tag)
{
    uint64_t end = directory ? end_of_entries(exif, directory) : 0;
    for (uint64_t at = directory + 2; at < end && at + ENTRY_SIZE <= exif.size; at += ENTRY_SIZE)
        if (number_at(exif, at, 2) == tag)
            return at;
    return 0;
}

/* 0 unless the entry is there and holds integers. */
static int integer_size(blob exif, uint64_t entry)
{
    uint32_t type = entry ? number_at(exif, entry + TYPE, 2) : 0;
    return type == SHORT || type == LONG ? 2 << (type - SHORT) : 0;
}

/* The first or the last of an entry's integers, or 0. */
static uint32_t integer_of(blob exif, uint64_t entry, bool last)
{
    uint64_t size = (uint64_t)integer_size(exif, entry),
             all = size * number_at(exif, entry + COUNT, 4);
    uint64_t start = all > 4 ? number_at(exif, entry + VALUE, 4) : entry + VALUE;
    return all ? number_at(exif, start + (last ? all - size : 0), (int)size) : 0;
}

static uint32_t find_integer(blob exif, uint64_t directory, enum tag tag)
{
    return integer_of(exif, find_entry(exif, directory, tag), false);
}

static exif_entry entry_at(blob exif, uint64_t at)
{
    return (exif_entry){at, number_at(exif, at, 2), number_at(exif, at + TYPE, 2),
                        number_at(exif, at + COUNT, 4)};
}

bool exif_entry_at(blob exif, size_t index, exif_entry *entry)
{
    uint64_t first = number_at(exif, 4, 4), at = first + 2 + ENTRY_SIZE * index;
    *entry = entry_at(exif, at);
    return first && at < end_of_entries(exif, first) && at + ENTRY_SIZE <= exif.size;
}

blob exif_values(blob exif, const exif_entry *entry, uint64_t size)
{
    uint64_t at = size > 4 ? number_at(exif, entry->at + VALUE, 4) : entry->at + VALUE;
    return entry->at && at + size <= exif.size ? (blob){exif.bytes + at, size} : (blob){0};
}

char *exif_description(blob exif)
{
    exif_entry entry = entry_at(exif, find_entry(exif, number_at(exif, 4, 4), DESCRIPTION));
    blob text = exif_values(exif, &entry, entry.count);
    return entry.type == ASCII && text.size && memchr(text.bytes, '\0', text.size)
               ? (char *)text.bytes
               : NULL;
}

static void put_number(blob exif, uint64_t at, int size, uint32_t number)
{
    for (int i = 0; i < size; i++)
        exif.bytes[at + (uint64_t)i] =
            (uint8_t)(number >> 8 * (is_big_endian(exif) ? size - 1 - i : i));
}

/* Makes the entry, if there is one, a single SHORT or LONG. */
static void set_integer(blob exif, uint64_t entry, enum type type, uint32_t number)
{
    if (!entry)
        return;
    put_number(exif, entry + TYPE, 2, type);
    put_number(exif, entry + COUNT, 4, 1);
    put_number(exif, entry + VALUE, 4, 0);
    put_number(exif, entry + VALUE, integer_size(exif, entry), number);
}

static double find_fraction(blob exif, uint64_t directory, enum tag tag)
{
    uint64_t entry = find_entry(exif, directory, tag), at = number_at(exif, entry + VALUE, 4);
    uint32_t divisor = number_at(exif, at + 4, 4);
    return entry && number_at(exif, entry + TYPE, 2) == RATIONAL && divisor
               ? (double)number_at(exif, at, 4) / divisor
               : 0;
}

static void exchange_values(blob exif, uint64_t directory, enum tag one, enum tag other)
{
    uint64_t a = find_entry(exif, directory, one), b = find_entry(exif, directory, other);
    for (int i = TYPE; a && b && i < ENTRY_SIZE; i++) {
        uint8_t byte = exif.bytes[a + (uint64_t)i];
        exif.bytes[a + (uint64_t)i] = exif.bytes[b + (uint64_t)i];
        exif.bytes[b + (uint64_t)i] = byte;
    }
}

/* Unlinking it is not enough: its pixels would still be in the file. */
static void drop_thumbnail(blob *exif, uint64_t first)
{
    uint64_t link = end_of_entries(*exif, first), directory = number_at(*exif, link, 4);
    if (!first || !directory)
        return;
    uint64_t start = find_integer(*exif, directory, JPEG_OFFSET);
    uint64_t end = start + find_integer(*exif, directory, JPEG_SIZE);
    /* An editor may have left an offset that now points into other data. */
    if (start + 2 > exif->size || memcmp(exif->bytes + start, "\xFF\xD8", 2) != 0) {
        uint64_t offsets = find_entry(*exif, directory, STRIP_OFFSETS);
        start = integer_of(*exif, offsets, false);
        end = (uint64_t)integer_of(*exif, offsets, true) +
              integer_of(*exif, find_entry(*exif, directory, STRIP_SIZES), true);
    }
    memset(exif->bytes + link, 0, 4);
    if (start < 8 || start >= end || start >= exif->size)
        return;
    if (end >= exif->size)
        exif->size = start;
    else
        memset(exif->bytes + start, 0, end - start);
}

static resolution find_resolution(blob exif, uint64_t first)
{
    uint32_t unit = find_integer(exif, first, RESOLUTION_UNIT);
    double metres = unit == CENTIMETRE ? METRES_PER_CENTIMETRE : METRES_PER_INCH;
    return resolution_of(find_fraction(exif, first, X_RESOLUTION),
                         find_fraction(exif, first, Y_RESOLUTION), unit == NO_UNIT ? 0 : metres);
}

static orientation take_orientation(pxw_metadata *metadata, uint64_t first)
{
    blob exif = metadata->exif;
    uint64_t entry = find_entry(exif, first, ORIENTATION);
    uint32_t value = integer_of(exif, entry, false);
    if (value < 2 || value > 8)
        return (orientation){0};
    set_integer(exif, entry, SHORT, 1);
    xmp_reset_orientation(metadata->xmp);
    if (orientations[value].transpose) {
        resolution stored = metadata->resolution;
        metadata->resolution = (resolution){stored.y, stored.x, stored.per_metre};
        exchange_values(exif, first, X_RESOLUTION, Y_RESOLUTION);
        exchange_values(exif, find_integer(exif, first, CAMERA_DIRECTORY), PIXEL_WIDTH,
                        PIXEL_HEIGHT);
    }
    return orientations[value];
}

orientation exif_apply(pxw_metadata *metadata, bool orient)
{
    uint64_t first = number_at(metadata->exif, 4, 4);
    if (metadata->resolution.x == 0)
        metadata->resolution = find_resolution(metadata->exif, first);
    orientation found = orient ? take_orientation(metadata, first) : (orientation){0};
    drop_thumbnail(&metadata->exif, first);
    return found;
}

int64_t exif_size_of_previews(blob index)
{
    uint64_t entry = find_entry(index, number_at(index, 4, 4), PICTURE_TABLE);
    uint64_t table = number_at(index, entry + VALUE, 4);
    uint64_t end = entry ? table + number_at(index, entry + COUNT, 4) : 0;
    int64_t first = number_at(index, table + PICTURE_ROW_SIZE + PICTURE_OFFSET, 4), last = first;
    /* The first row is the image itself. */
    for (uint64_t row = table + PICTURE_ROW_SIZE; row < end; row += PICTURE_ROW_SIZE) {
        if ((number_at(index, row, 4) >> 16 & 0xFF) != PREVIEW_CLASS)
            return 0;
        last = (int64_t)number_at(index, row + PICTURE_OFFSET, 4) +
               number_at(index, row + PICTURE_SIZE, 4);
    }
    return last > first ? last - first : 0;
}

void exif_set_size(blob exif, int32_t width, int32_t height)
{
    uint64_t camera = find_integer(exif, number_at(exif, 4, 4), CAMERA_DIRECTORY);
    set_integer(exif, find_entry(exif, camera, PIXEL_WIDTH), LONG, (uint32_t)width);
    set_integer(exif, find_entry(exif, camera, PIXEL_HEIGHT), LONG, (uint32_t)height);
}
