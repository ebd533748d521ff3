#include "io/formats/tiff/directory.h"

#include "io/description.h"
#include "io/exif.h"
#include "io/formats/tiff/tags.h"
#include <stdlib.h>
#include <tiff.h>

#define MAX_LATER_ENTRIES 100000 /* That are looked at, since pages may form a loop. */
#define PHOTOMETRIC_LINEAR_RAW 34892

typedef struct survey {
    directory first;
    directory page;   /* If that is a preview, the first that is none. */
    uint64_t page_at; /* Of the one to read. */
    size_t pages, previews;
    bool has_more; /* Pages, by the directories or by the description. */
} survey;

static bool is_preview(walker *walker, const directory *page)
{
    return walker_first_value(walker, directory_find(page, TIFFTAG_SUBFILETYPE)) &
               FILETYPE_REDUCEDIMAGE ||
           walker_first_value(walker, directory_find(page, TIFFTAG_OSUBFILETYPE)) ==
               OFILETYPE_REDUCEDIMAGE;
}

/* Most raw files start with a thumbnail, and keep the sensor's data in a directory below it. */
static const char *camera_raw_name(walker *walker, const directory *first)
{
    uint64_t photometric = walker_first_value(walker, directory_find(first, TIFFTAG_PHOTOMETRIC));
    if (directory_find(first, TIFFTAG_DNGVERSION))
        return "DNG";
    return (is_preview(walker, first) && directory_find(first, TIFFTAG_SUBIFD)) ||
                   photometric == PHOTOMETRIC_CFA || photometric == PHOTOMETRIC_LINEAR_RAW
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

/* A writer puts a page's blocks in order, so the last tells whether all are there. */
static bool has_last_block(walker *walker, const directory *page)
{
    bool tiled = directory_find(page, TIFFTAG_TILEOFFSETS);
    const entry *offsets = directory_find(page, tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
    const entry *sizes =
        directory_find(page, tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
    return walker_reaches(walker, walker_last_value(walker, offsets),
                          walker_last_value(walker, sizes));
}

/* The other pages are not read, but a file that ends in one is cut short all the same. */
static pxw_status count_pages(walker *walker, uint64_t at, survey *survey)
{
    for (size_t entries = 0; at && entries < MAX_LATER_ENTRIES;) {
        directory page = {0};
        pxw_status status = walker_directory(walker, at, &page);
        if (status == PXW_OK && !has_last_block(walker, &page))
            status = input_ended(&walker->reader->input, walker->reader->fault);
        if (is_preview(walker, &page)) {
            survey->previews++;
        } else if (survey->pages++ == 0) {
            survey->page = page;
            survey->page_at = at;
            page.entries = NULL;
        }
        free(page.entries);
        TRY(status);
        entries += page.count + 1;
        at = page.next;
    }
    return PXW_OK;
}

/* A preview that comes first may have the file's only EXIF or notes. */
static bool tells_more(const directory *first, const directory *page)
{
    for (const entry *entry = first->entries; entry < first->entries + first->count; entry++) {
        uint32_t tag = entry->tag;
        bool is_metadata = tiff_tag_role(tag) != TAG_OF_STORAGE || tag == TIFFTAG_XMLPACKET ||
                           tag == TIFFTAG_RICHTIFFIPTC || tag == TIFFTAG_PHOTOSHOP;
        if (is_metadata && !directory_find(page, tag))
            return true;
    }
    return false;
}

static pxw_status read_page(walker *walker, survey *survey, directory *page)
{
    reader *reader = walker->reader;
    if (metadata_size(page) > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    if (tells_more(&survey->first, page))
        reader->metadata.left_out = "tags that only its preview has";
    reader->unread = survey->previews > 1 || directory_find(page, TIFFTAG_SUBIFD) ? "other levels"
                     : directory_find(page, PHOTOSHOP_LAYERS) ? "Photoshop's layers"
                                                              : NULL;
    reader->metadata.origin.names_extra_samples = directory_find(page, TIFFTAG_EXTRASAMPLES);
    TRY(tiff_read_tags(walker, page));
    if (survey->pages > 1 ||
        description_claimed_pages(exif_description(reader->metadata.exif)) > 1) {
        survey->has_more = true;
        reader->metadata.origin.rearranged = true;
    }
    return PXW_OK;
}

static pxw_status walk(walker *walker, survey *survey)
{
    reader *reader = walker->reader;
    if (!walker_reaches(walker, walker->word, walker->word))
        return input_ended(&reader->input, reader->fault);
    uint64_t first_at = survey->page_at = walker_number(walker, walker->word, walker->word);
    pxw_status status = walker_directory(walker, first_at, &survey->first);
    const char *raw = camera_raw_name(walker, &survey->first);
    if (raw)
        return UNSUPPORTED(reader, "this is camera raw (%s), which pixweft does not read", raw);
    TRY(status);
    /* libtiff loads this one, whichever is read. */
    if (metadata_size(&survey->first) > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    bool starts_with_preview = is_preview(walker, &survey->first);
    survey->pages = !starts_with_preview;
    TRY(count_pages(walker, starts_with_preview ? first_at : survey->first.next, survey));
    return read_page(walker, survey, survey->page.entries ? &survey->page : &survey->first);
}

static walker walker_for(reader *reader, uint64_t file_size)
{
    walker walker = {.reader = reader, .file_size = file_size};
    walker.big_endian = walker_number(&walker, 0, 1) == 'M';
    walker.word = walker_number(&walker, 2, 2) == TIFF_VERSION_BIG ? 8 : 4;
    return walker;
}

/* Gives what kind of directory lies at `*at`, and moves that on to the next. */
static pxw_status step(walker *walker, uint64_t *at, bool *is_page)
{
    directory page = {0};
    pxw_status status = walker_directory(walker, *at, &page);
    *is_page = status == PXW_OK && !is_preview(walker, &page);
    *at = page.next;
    free(page.entries);
    return status;
}

/* A loop comes back to a mark that is moved on after ever longer stretches. */
size_t tiff_count_pages(reader *reader, uint64_t file_size, uint64_t at)
{
    walker walker = walker_for(reader, file_size);
    size_t pages = 0;
    for (uint64_t steps = 1, mark = 0; at; steps++) {
        bool is_page;
        mark = steps & (steps - 1) ? mark : at;
        if (step(&walker, &at, &is_page) != PXW_OK || at == mark)
            return 0;
        pages += is_page;
    }
    return pages;
}

pxw_status tiff_turn_page(reader *reader, uint64_t file_size, uint64_t *at)
{
    walker walker = walker_for(reader, file_size);
    uint64_t next = *at;
    bool is_page;
    TRY(step(&walker, &next, &is_page));
    for (is_page = false; !is_page;) {
        *at = next;
        TRY(next ? step(&walker, &next, &is_page)
                 : DAMAGED(reader, "damaged TIFF: a page is missing"));
    }
    survey survey = {0};
    pxw_status status = walker_directory(&walker, *at, &survey.first);
    if (status == PXW_OK)
        status = read_page(&walker, &survey, &survey.first);
    free(survey.first.entries);
    return status;
}

pxw_status tiff_walk_directory(reader *reader, uint64_t file_size, uint64_t *page, uint64_t *end,
                               bool *has_more)
{
    walker walker = walker_for(reader, file_size);
    survey survey = {0};
    pxw_status status = walk(&walker, &survey);
    free(survey.first.entries);
    free(survey.page.entries);
    *page = survey.page_at;
    *end = walker.end;
    *has_more = survey.has_more;
    return status;
}
