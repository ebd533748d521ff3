#include "io/formats/tiff/directory.h"

#include "base/sizes.h"
#include <stdlib.h>
#include <string.h>
#include <tiff.h>

#define MAX_ENTRIES 4096         /* In a directory, as in libtiff. */
#define MAX_LATER_ENTRIES 100000 /* That are looked at, since pages may form a loop. */
#define EXIF_ENTRY_SIZE 12
#define PHOTOMETRIC_LINEAR_RAW 34892
#define PHOTOSHOP_LAYERS 37724

typedef struct walker {
    reader *reader;
    bool big_endian;
    size_t word; /* The bytes of an offset: 4, or 8 in BigTIFF. */
    uint64_t file_size, end;
    blob *exif;
} walker;

typedef struct entry {
    uint32_t tag, type;
    uint64_t count;
    uint64_t at, size; /* Of its values. */
} entry;

typedef struct directory {
    entry *entries;
    size_t count;
    uint64_t next;
} directory;

static bool is_inside(walker *walker, uint64_t at, uint64_t size)
{
    bool inside = at <= walker->file_size && size <= walker->file_size - at;
    walker->end = inside ? larger(walker->end, at + size) : walker->end;
    return inside;
}

/* 0 outside the file. */
static uint64_t number_at(walker *walker, uint64_t at, size_t size)
{
    uint64_t number = 0;
    if (size == 0 || !is_inside(walker, at, size))
        return 0;
    input_seek(&walker->reader->input, (int64_t)at);
    input_read(&walker->reader->input, &number, size);
    return walker->big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

/* 0 for a type that is not known. */
static size_t size_of_type(uint32_t type)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizeof sizes ? sizes[type] : 0;
}

static uint64_t first_value(walker *walker, const entry *entry)
{
    return entry ? number_at(walker, entry->at, size_of_type(entry->type)) : 0;
}

static uint64_t last_value(walker *walker, const entry *entry)
{
    size_t size = entry && entry->count ? size_of_type(entry->type) : 0;
    return size ? number_at(walker, entry->at + entry->size - size, size) : 0;
}

static entry entry_at(walker *walker, uint64_t at)
{
    entry made = {.at = at + 4 + walker->word};
    made.tag = (uint32_t)number_at(walker, at, 2);
    made.type = (uint32_t)number_at(walker, at + 2, 2);
    made.count = number_at(walker, at + 4, walker->word);
    made.size = smaller(made.count, walker->file_size + 1) * size_of_type(made.type);
    if (made.size > walker->word)
        made.at = number_at(walker, made.at, walker->word);
    return made;
}

/* The caller frees the entries, after a failure too. */
static pxw_status read_directory(walker *walker, uint64_t at, directory *directory)
{
    reader *reader = walker->reader;
    size_t count_size = walker->word == 8 ? 8 : 2, entry_size = 4 + 2 * walker->word;
    size_t count = number_at(walker, at, count_size);
    if (count > MAX_ENTRIES)
        return DAMAGED(reader, "damaged TIFF: a directory has %zu entries", count);
    if (!is_inside(walker, at, count_size + count * entry_size + walker->word))
        return input_ended(&reader->input, reader->fault);
    directory->entries = calloc(count + 1, sizeof(entry));
    if (!directory->entries)
        return OUT_OF_MEMORY(reader->fault);
    for (at += count_size; directory->count < count; at += entry_size) {
        entry found = directory->entries[directory->count++] = entry_at(walker, at);
        if (!is_inside(walker, found.at, found.size))
            return input_ended(&reader->input, reader->fault);
    }
    directory->next = number_at(walker, at, walker->word);
    return PXW_OK;
}

static const entry *find(const directory *directory, uint32_t tag)
{
    for (size_t i = 0; i < directory->count; i++)
        if (directory->entries[i].tag == tag)
            return &directory->entries[i];
    return NULL;
}

/* Most raw files start with a thumbnail, and keep the sensor's data in a directory below it. */
static const char *camera_raw_name(walker *walker, const directory *first)
{
    uint64_t photometric = first_value(walker, find(first, TIFFTAG_PHOTOMETRIC));
    bool thumbnail = first_value(walker, find(first, TIFFTAG_SUBFILETYPE)) & FILETYPE_REDUCEDIMAGE;
    if (find(first, TIFFTAG_DNGVERSION))
        return "DNG";
    return (thumbnail && find(first, TIFFTAG_SUBIFD)) || photometric == PHOTOMETRIC_CFA ||
                   photometric == PHOTOMETRIC_LINEAR_RAW
               ? "NEF, ARW or the like"
               : NULL;
}

/* Of what libtiff would load; the tables of strips and tiles grow with the image instead. */
static uint64_t metadata_size(const directory *first)
{
    uint64_t size = 0;
    for (const entry *entry = first->entries; entry < first->entries + first->count; entry++)
        if (entry->tag != TIFFTAG_STRIPOFFSETS && entry->tag != TIFFTAG_STRIPBYTECOUNTS &&
            entry->tag != TIFFTAG_TILEOFFSETS && entry->tag != TIFFTAG_TILEBYTECOUNTS &&
            entry->tag != PHOTOSHOP_LAYERS)
            size += entry->size;
    return size;
}

bool tiff_is_exif_text(uint32_t tag)
{
    return tag == TIFFTAG_IMAGEDESCRIPTION || tag == TIFFTAG_MAKE || tag == TIFFTAG_MODEL ||
           tag == TIFFTAG_SOFTWARE || tag == TIFFTAG_DATETIME || tag == TIFFTAG_ARTIST ||
           tag == TIFFTAG_COPYRIGHT;
}

static bool leads_to_directory(const entry *entry)
{
    return entry->tag == TIFFTAG_EXIFIFD || entry->tag == TIFFTAG_GPSIFD ||
           entry->tag == TIFFTAG_INTEROPERABILITYIFD;
}

/* A maker's note is left out, since the offsets in it would no longer be true. */
static bool belongs_in_exif(walker *walker, const entry *entry, int depth)
{
    if (leads_to_directory(entry))
        return depth == (entry->tag == TIFFTAG_INTEROPERABILITYIFD) && first_value(walker, entry);
    if (entry->size == 0 || entry->type > TIFF_DOUBLE)
        return false;
    if (depth > 0)
        return entry->tag != EXIFTAG_MAKERNOTE;
    return tiff_is_exif_text(entry->tag) ||
           (entry->tag == TIFFTAG_ORIENTATION && first_value(walker, entry) > ORIENTATION_TOPLEFT);
}

/* Adds zeros, to an even length. */
static pxw_status grow_exif(walker *walker, uint64_t more)
{
    blob *exif = walker->exif;
    more += more % 2;
    if (exif->size + more > MAX_METADATA)
        return reader_refuse_header(walker->reader, MAX_METADATA);
    uint8_t *grown = realloc(exif->bytes, exif->size + more);
    if (!grown)
        return OUT_OF_MEMORY(walker->reader->fault);
    memset(grown + exif->size, 0, more);
    *exif = (blob){grown, exif->size + more};
    return PXW_OK;
}

static void put_number(const walker *walker, size_t at, uint64_t number, size_t size)
{
    number = walker->big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
    memcpy(walker->exif->bytes + at, &number, size);
}

// NOLINTBEGIN(misc-no-recursion): belongs_in_exif() allows three levels.
static pxw_status copy_directory(walker *walker, directory *directory, int depth);

static pxw_status copy_entry(walker *walker, const entry *entry, size_t to, int depth)
{
    bool leads_on = leads_to_directory(entry);
    size_t value = to + 8, end = walker->exif->size;
    put_number(walker, to, entry->tag, 2);
    put_number(walker, to + 2, leads_on ? TIFF_LONG : entry->type, 2);
    put_number(walker, to + 4, leads_on ? 1 : entry->count, 4);
    if (leads_on) {
        directory below = {0};
        pxw_status status = read_directory(walker, first_value(walker, entry), &below);
        put_number(walker, value, end, 4);
        if (status == PXW_OK)
            status = copy_directory(walker, &below, depth + 1);
        free(below.entries);
        /* Editors leave such offsets stale, in files whose pixels are whole. */
        if (status != PXW_ERROR_DAMAGED)
            return status;
        warnings_add(walker->reader->warnings, "part of its EXIF is damaged, and was left out");
        return grow_exif(walker, 6); /* An empty directory. */
    }
    if (entry->size > 4) {
        TRY(grow_exif(walker, entry->size));
        put_number(walker, value, end, 4);
        value = end;
    }
    input_seek(&walker->reader->input, (int64_t)entry->at);
    return input_need(&walker->reader->input, walker->exif->bytes + value, entry->size,
                      walker->reader->fault);
}

/* Adds it to the EXIF block, and leaves in `directory` the entries that were taken. */
static pxw_status copy_directory(walker *walker, directory *directory, int depth)
{
    size_t count = 0, start = walker->exif->size;
    for (size_t i = 0; i < directory->count; i++) {
        entry entry = directory->entries[i];
        /* A repeated tag could make the work grow with the cube of the entries. */
        struct directory taken = {.entries = directory->entries, .count = count};
        if (belongs_in_exif(walker, &entry, depth) && !find(&taken, entry.tag))
            directory->entries[count++] = entry;
    }
    directory->count = count;
    TRY(grow_exif(walker, 2 + count * EXIF_ENTRY_SIZE + 4));
    put_number(walker, start, count, 2);
    for (size_t i = 0; i < count; i++)
        TRY(copy_entry(walker, &directory->entries[i], start + 2 + i * EXIF_ENTRY_SIZE, depth));
    return PXW_OK;
}
// NOLINTEND(misc-no-recursion)

static pxw_status make_exif(walker *walker, directory *first)
{
    TRY(grow_exif(walker, 8));
    memcpy(walker->exif->bytes, walker->big_endian ? "MM\0*\0\0\0\10" : "II*\0\10\0\0\0", 8);
    TRY(copy_directory(walker, first, 0));
    if (first->count == 0) {
        free(walker->exif->bytes);
        *walker->exif = (blob){0};
    }
    return PXW_OK;
}

/* A writer puts a page's blocks in order, so the last tells whether all are there. */
static bool has_last_block(walker *walker, const directory *page)
{
    bool tiled = find(page, TIFFTAG_TILEOFFSETS);
    const entry *offsets = find(page, tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
    const entry *sizes = find(page, tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
    return is_inside(walker, last_value(walker, offsets), last_value(walker, sizes));
}

/* They are not read, but a file that ends in one is cut short all the same. */
static pxw_status check_later_pages(walker *walker, uint64_t at)
{
    for (size_t entries = 0; at && entries < MAX_LATER_ENTRIES;) {
        directory page = {0};
        pxw_status status = read_directory(walker, at, &page);
        if (status == PXW_OK && !has_last_block(walker, &page))
            status = input_ended(&walker->reader->input, walker->reader->fault);
        free(page.entries);
        TRY(status);
        entries += page.count + 1;
        at = page.next;
    }
    return PXW_OK;
}

static pxw_status walk_first(walker *walker, directory *first)
{
    reader *reader = walker->reader;
    if (!is_inside(walker, walker->word, walker->word))
        return input_ended(&reader->input, reader->fault);
    pxw_status status =
        read_directory(walker, number_at(walker, walker->word, walker->word), first);
    const char *raw = camera_raw_name(walker, first);
    if (raw)
        return UNSUPPORTED(reader, "this is camera raw (%s), which pixweft does not read", raw);
    TRY(status);
    if (metadata_size(first) > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    TRY(check_later_pages(walker, first->next));
    if (first->next)
        warnings_add(reader->warnings, "only the first of its pages was read");
    reader->unread = first->next                     ? "later pages"
                     : find(first, TIFFTAG_SUBIFD)   ? "other levels"
                     : find(first, PHOTOSHOP_LAYERS) ? "Photoshop's layers"
                                                     : NULL;
    return make_exif(walker, first);
}

pxw_status tiff_walk_directory(reader *reader, uint64_t file_size, uint64_t *end)
{
    walker walker = {.reader = reader, .file_size = file_size, .exif = &reader->metadata.exif};
    walker.big_endian = number_at(&walker, 0, 1) == 'M';
    walker.word = number_at(&walker, 2, 2) == TIFF_VERSION_BIG ? 8 : 4;
    directory first = {0};
    pxw_status status = walk_first(&walker, &first);
    free(first.entries);
    *end = walker.end;
    return status;
}
