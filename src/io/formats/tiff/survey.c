#include "io/formats/tiff/survey.h"

#include "base/sizes.h"
#include <stdlib.h>
#include <string.h>
#include <tiff.h>

#define MAX_ENTRIES 4096 /* In a directory, as in libtiff. */
#define EXIF_ENTRY_SIZE 12
#define PHOTOMETRIC_LINEAR_RAW 34892
#define PHOTOSHOP_LAYERS 37724

typedef struct survey {
    reader *reader;
    bool big_endian;
    size_t word; /* The bytes of an offset: 4, or 8 in BigTIFF. */
    uint64_t file_size, end;
    blob *exif;
} survey;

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

static bool is_inside(survey *survey, uint64_t at, uint64_t size)
{
    bool inside = at <= survey->file_size && size <= survey->file_size - at;
    survey->end = inside ? larger(survey->end, at + size) : survey->end;
    return inside;
}

/* 0 outside the file. */
static uint64_t number_at(survey *survey, uint64_t at, size_t size)
{
    uint64_t number = 0;
    if (size == 0 || !is_inside(survey, at, size))
        return 0;
    input_seek(&survey->reader->input, (int64_t)at);
    input_read(&survey->reader->input, &number, size);
    return survey->big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

/* 0 for a type that is not known. */
static size_t size_of_type(uint32_t type)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < sizeof sizes ? sizes[type] : 0;
}

static uint64_t first_value(survey *survey, const entry *entry)
{
    return entry ? number_at(survey, entry->at, size_of_type(entry->type)) : 0;
}

static entry entry_at(survey *survey, uint64_t at)
{
    entry made = {.at = at + 4 + survey->word};
    made.tag = (uint32_t)number_at(survey, at, 2);
    made.type = (uint32_t)number_at(survey, at + 2, 2);
    made.count = number_at(survey, at + 4, survey->word);
    made.size = smaller(made.count, survey->file_size + 1) * size_of_type(made.type);
    if (made.size > survey->word)
        made.at = number_at(survey, made.at, survey->word);
    return made;
}

/* The caller frees the entries, after a failure too. */
static pxw_status read_directory(survey *survey, uint64_t at, directory *directory)
{
    reader *reader = survey->reader;
    size_t count_size = survey->word == 8 ? 8 : 2, entry_size = 4 + 2 * survey->word;
    size_t count = number_at(survey, at, count_size);
    if (count > MAX_ENTRIES)
        return DAMAGED(reader, "damaged TIFF: a directory has %zu entries", count);
    if (!is_inside(survey, at, count_size + count * entry_size + survey->word))
        return input_ended(&reader->input, reader->fault);
    directory->entries = calloc(count + 1, sizeof(entry));
    if (!directory->entries)
        return OUT_OF_MEMORY(reader->fault);
    for (at += count_size; directory->count < count; at += entry_size) {
        entry found = directory->entries[directory->count++] = entry_at(survey, at);
        if (!is_inside(survey, found.at, found.size))
            return input_ended(&reader->input, reader->fault);
    }
    directory->next = number_at(survey, at, survey->word);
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
static const char *camera_raw_name(survey *survey, const directory *first)
{
    uint64_t photometric = first_value(survey, find(first, TIFFTAG_PHOTOMETRIC));
    bool thumbnail = first_value(survey, find(first, TIFFTAG_SUBFILETYPE)) & FILETYPE_REDUCEDIMAGE;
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
static bool belongs_in_exif(survey *survey, const entry *entry, int depth)
{
    if (leads_to_directory(entry))
        return depth == (entry->tag == TIFFTAG_INTEROPERABILITYIFD) && first_value(survey, entry);
    if (entry->size == 0 || entry->type > TIFF_DOUBLE)
        return false;
    if (depth > 0)
        return entry->tag != EXIFTAG_MAKERNOTE;
    return tiff_is_exif_text(entry->tag) ||
           (entry->tag == TIFFTAG_ORIENTATION && first_value(survey, entry) > ORIENTATION_TOPLEFT);
}

/* Adds zeros, to an even length. */
static pxw_status grow_exif(survey *survey, uint64_t more)
{
    blob *exif = survey->exif;
    more += more % 2;
    if (exif->size + more > MAX_METADATA)
        return reader_refuse_header(survey->reader, MAX_METADATA);
    uint8_t *grown = realloc(exif->bytes, exif->size + more);
    if (!grown)
        return OUT_OF_MEMORY(survey->reader->fault);
    memset(grown + exif->size, 0, more);
    *exif = (blob){grown, exif->size + more};
    return PXW_OK;
}

static void put_number(const survey *survey, size_t at, uint64_t number, size_t size)
{
    number = survey->big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
    memcpy(survey->exif->bytes + at, &number, size);
}

// NOLINTBEGIN(misc-no-recursion): belongs_in_exif() allows three levels.
static pxw_status copy_directory(survey *survey, directory *directory, int depth);

static pxw_status copy_entry(survey *survey, const entry *entry, size_t to, int depth)
{
    bool leads_on = leads_to_directory(entry);
    size_t value = to + 8, end = survey->exif->size;
    put_number(survey, to, entry->tag, 2);
    put_number(survey, to + 2, leads_on ? TIFF_LONG : entry->type, 2);
    put_number(survey, to + 4, leads_on ? 1 : entry->count, 4);
    if (leads_on) {
        directory below = {0};
        pxw_status status = read_directory(survey, first_value(survey, entry), &below);
        put_number(survey, value, end, 4);
        if (status == PXW_OK)
            status = copy_directory(survey, &below, depth + 1);
        free(below.entries);
        /* Editors leave such offsets stale, in files whose pixels are whole. */
        if (status != PXW_ERROR_DAMAGED)
            return status;
        warnings_add(survey->reader->warnings, "part of its EXIF is damaged, and was left out");
        return grow_exif(survey, 6); /* An empty directory. */
    }
    if (entry->size > 4) {
        TRY(grow_exif(survey, entry->size));
        put_number(survey, value, end, 4);
        value = end;
    }
    input_seek(&survey->reader->input, (int64_t)entry->at);
    return input_need(&survey->reader->input, survey->exif->bytes + value, entry->size,
                      survey->reader->fault);
}

/* Adds it to the EXIF block, and leaves in `directory` the entries that were taken. */
static pxw_status copy_directory(survey *survey, directory *directory, int depth)
{
    size_t count = 0, start = survey->exif->size;
    for (size_t i = 0; i < directory->count; i++) {
        entry entry = directory->entries[i];
        /* A repeated tag could make the work grow with the cube of the entries. */
        struct directory taken = {.entries = directory->entries, .count = count};
        if (belongs_in_exif(survey, &entry, depth) && !find(&taken, entry.tag))
            directory->entries[count++] = entry;
    }
    directory->count = count;
    TRY(grow_exif(survey, 2 + count * EXIF_ENTRY_SIZE + 4));
    put_number(survey, start, count, 2);
    for (size_t i = 0; i < count; i++)
        TRY(copy_entry(survey, &directory->entries[i], start + 2 + i * EXIF_ENTRY_SIZE, depth));
    return PXW_OK;
}
// NOLINTEND(misc-no-recursion)

static pxw_status make_exif(survey *survey, directory *first)
{
    TRY(grow_exif(survey, 8));
    memcpy(survey->exif->bytes, survey->big_endian ? "MM\0*\0\0\0\10" : "II*\0\10\0\0\0", 8);
    TRY(copy_directory(survey, first, 0));
    if (first->count == 0) {
        free(survey->exif->bytes);
        *survey->exif = (blob){0};
    }
    return PXW_OK;
}

static pxw_status survey_first(survey *survey, directory *first)
{
    reader *reader = survey->reader;
    if (!is_inside(survey, survey->word, survey->word))
        return input_ended(&reader->input, reader->fault);
    pxw_status status =
        read_directory(survey, number_at(survey, survey->word, survey->word), first);
    const char *raw = camera_raw_name(survey, first);
    if (raw)
        return UNSUPPORTED(reader, "this is camera raw (%s), which pixweft does not read", raw);
    TRY(status);
    if (metadata_size(first) > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    if (first->next) {
        if (!is_inside(survey, first->next, 2))
            return input_ended(&reader->input, reader->fault);
        warnings_add(reader->warnings, "only the first of its pages was read");
    }
    reader->unread = first->next                     ? "later pages"
                     : find(first, TIFFTAG_SUBIFD)   ? "other levels"
                     : find(first, PHOTOSHOP_LAYERS) ? "Photoshop's layers"
                                                     : NULL;
    return make_exif(survey, first);
}

pxw_status tiff_survey(reader *reader, uint64_t file_size, uint64_t *end)
{
    survey survey = {.reader = reader, .file_size = file_size, .exif = &reader->metadata.exif};
    survey.big_endian = number_at(&survey, 0, 1) == 'M';
    survey.word = number_at(&survey, 2, 2) == TIFF_VERSION_BIG ? 8 : 4;
    directory first = {0};
    pxw_status status = survey_first(&survey, &first);
    free(first.entries);
    *end = survey.end;
    return status;
}
