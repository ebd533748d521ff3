#include "io/formats/tiff/tags.h"

#include "io/photoshop.h"
#include "io/previews.h"
#include <stdlib.h>
#include <tiff.h>

#define EXIF_ENTRY_SIZE 12
#define GDAL_METADATA 42112

static const struct {
    uint16_t first, last;
    tag_role role;
} roles[] = {
    {TIFFTAG_SUBFILETYPE, TIFFTAG_FILLORDER, TAG_OF_STORAGE},
    {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MODEL, TAG_OF_EXIF},
    {TIFFTAG_ORIENTATION, TIFFTAG_ORIENTATION, TAG_OF_EXIF},
    {TIFFTAG_STRIPOFFSETS, TIFFTAG_PLANARCONFIG, TAG_OF_STORAGE},
    {TIFFTAG_XPOSITION, TIFFTAG_YPOSITION, TAG_OF_GRID},
    {TIFFTAG_FREEOFFSETS, TIFFTAG_FREEBYTECOUNTS, TAG_OF_STORAGE},
    {TIFFTAG_GROUP3OPTIONS, TIFFTAG_PAGENUMBER, TAG_OF_STORAGE},
    {TIFFTAG_TRANSFERFUNCTION, TIFFTAG_TRANSFERFUNCTION, TAG_OF_LAYOUT},
    {TIFFTAG_SOFTWARE, TIFFTAG_HOSTCOMPUTER, TAG_OF_EXIF},
    {TIFFTAG_PREDICTOR, TIFFTAG_PREDICTOR, TAG_OF_STORAGE},
    {TIFFTAG_COLORMAP, TIFFTAG_JPEGTABLES, TAG_OF_STORAGE},
    {TIFFTAG_JPEGPROC, TIFFTAG_REFERENCEBLACKWHITE, TAG_OF_STORAGE},
    {TIFFTAG_XMLPACKET, TIFFTAG_XMLPACKET, TAG_OF_STORAGE},
    {18246, 18249, TAG_OF_EXIF}, /* Windows' rating. */
    {TIFFTAG_MATTEING, TIFFTAG_TILEDEPTH, TAG_OF_STORAGE},
    {TIFFTAG_COPYRIGHT, TIFFTAG_COPYRIGHT, TAG_OF_EXIF},
    {33550, 33550, TAG_OF_GRID}, /* GeoTIFF's pixel scale, */
    {33920, 33922, TAG_OF_GRID}, /* tie points, */
    {34264, 34264, TAG_OF_GRID}, /* transformation */
    {34735, 34737, TAG_OF_GRID}, /* and keys. */
    {TIFFTAG_RICHTIFFIPTC, TIFFTAG_RICHTIFFIPTC, TAG_OF_STORAGE},
    {TIFFTAG_PHOTOSHOP, TIFFTAG_PHOTOSHOP, TAG_OF_STORAGE},
    {TIFFTAG_EXIFIFD, TIFFTAG_EXIFIFD, TAG_OF_EXIF},
    {TIFFTAG_ICCPROFILE, TIFFTAG_ICCPROFILE, TAG_OF_STORAGE},
    {TIFFTAG_GPSIFD, TIFFTAG_GPSIFD, TAG_OF_EXIF},
    {PHOTOSHOP_LAYERS, PHOTOSHOP_LAYERS, TAG_OF_STORAGE},
    {40091, 40095, TAG_OF_EXIF}, /* Windows' title, comment and the like. */
    {50341, 50341, TAG_OF_EXIF}, /* Hints for printers. */
    {TIFFTAG_LERC_PARAMETERS, TIFFTAG_LERC_PARAMETERS, TAG_OF_STORAGE},
    {TIFFTAG_DNGVERSION, TIFFTAG_DNGVERSION, TAG_OF_STORAGE},
    {50838, 50839, TAG_OF_LAYOUT}, /* ImageJ's labels and overlays. */
    {50844, 50844, TAG_OF_GRID},   /* A satellite's camera model. */
};

tag_role tiff_tag_role(uint32_t tag)
{
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (tag >= roles[i].first && tag <= roles[i].last)
            return roles[i].role;
    return TAG_OTHER;
}

static blob *exif_of(const walker *walker)
{
    return &walker->reader->metadata.exif;
}

static bool leads_to_directory(const entry *entry)
{
    return entry->tag == TIFFTAG_EXIFIFD || entry->tag == TIFFTAG_GPSIFD ||
           entry->tag == TIFFTAG_INTEROPERABILITYIFD;
}

static bool belongs_in_exif(walker *walker, const entry *entry, int depth)
{
    if (leads_to_directory(entry))
        return depth == (entry->tag == TIFFTAG_INTEROPERABILITYIFD) &&
               walker_first_value(walker, entry);
    if (entry->count == 0 || (depth == 0 && tiff_tag_role(entry->tag) != TAG_OF_EXIF))
        return false;
    if (entry->tag == TIFFTAG_ORIENTATION)
        return entry->type <= TIFF_LONG && walker_first_value(walker, entry) > ORIENTATION_TOPLEFT;
    /* The offsets in a maker's note would no longer be true. */
    bool fits = entry->size && entry->type <= TIFF_DOUBLE && entry->tag != EXIFTAG_MAKERNOTE;
    if (!fits)
        walker->reader->metadata.left_out = "a maker's note, or other EXIF that cannot be moved";
    return fits;
}

/* Adds zeros, to an even length. */
static pxw_status grow_exif(walker *walker, uint64_t more)
{
    more += more % 2;
    if (exif_of(walker)->size + more > MAX_METADATA)
        return reader_refuse_header(walker->reader, MAX_METADATA);
    return blob_append(exif_of(walker), NULL, more, walker->reader->fault);
}

static void put_number(const walker *walker, size_t at, uint64_t number, size_t size)
{
    number = tiff_in_order(number, size, walker->big_endian);
    memcpy(exif_of(walker)->bytes + at, &number, size);
}

// NOLINTBEGIN(misc-no-recursion): belongs_in_exif() allows three levels.
static pxw_status copy_directory(walker *walker, directory *directory, int depth);

static pxw_status copy_entry(walker *walker, const entry *entry, size_t to, int depth)
{
    bool leads_on = leads_to_directory(entry);
    size_t value = to + 8, end = exif_of(walker)->size;
    put_number(walker, to, entry->tag, 2);
    put_number(walker, to + 2, leads_on ? TIFF_LONG : entry->type, 2);
    put_number(walker, to + 4, leads_on ? 1 : entry->count, 4);
    if (leads_on) {
        directory below = {0};
        pxw_status status = walker_directory(walker, walker_first_value(walker, entry), &below);
        put_number(walker, value, end, 4);
        if (status == PXW_OK)
            status = copy_directory(walker, &below, depth + 1);
        free(below.entries);
        /* Editors leave such offsets stale, in files whose pixels are whole. */
        if (status != PXW_ERROR_DAMAGED)
            return status;
        warnings_add(walker->reader->warnings, "part of its EXIF is damaged, and was left out");
        walker->reader->metadata.left_out = "damaged EXIF";
        return grow_exif(walker, 6); /* An empty directory. */
    }
    if (entry->size > 4) {
        TRY(grow_exif(walker, entry->size));
        put_number(walker, value, end, 4);
        value = end;
    }
    return walker_values(walker, entry, exif_of(walker)->bytes + value);
}

/* Adds it to the EXIF block, and leaves in `directory` the entries that were taken. */
static pxw_status copy_directory(walker *walker, directory *directory, int depth)
{
    size_t count = 0, start = exif_of(walker)->size;
    for (size_t i = 0; i < directory->count; i++) {
        entry entry = directory->entries[i];
        /* A repeated tag could make the work grow with the cube of the entries. */
        struct directory taken = {.entries = directory->entries, .count = count};
        if (belongs_in_exif(walker, &entry, depth) && !directory_find(&taken, entry.tag))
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
    memcpy(exif_of(walker)->bytes, walker->big_endian ? "MM\0*\0\0\0\10" : "II*\0\10\0\0\0", 8);
    TRY(copy_directory(walker, first, 0));
    if (first->count == 0) {
        free(exif_of(walker)->bytes);
        *exif_of(walker) = (blob){0};
    }
    return PXW_OK;
}

/* They are of the values that were, and GDAL computes them again. */
static void blank_statistics(blob text)
{
    static const char start[] = "<Item name=\"STATISTICS_", stop[] = "</Item>";
    for (uint8_t *at = text.bytes, *end = at + text.size, *last;
         (at = memmem(at, (size_t)(end - at), start, strlen(start))) &&
         (last = memmem(at, (size_t)(end - at), stop, strlen(stop)));
         at = last)
        memset(at, ' ', (size_t)(last - at) + strlen(stop));
}

/* What it points to would stay behind. */
static bool may_hold_offsets(walker *walker, const entry *entry)
{
    uint64_t first = walker_first_value(walker, entry);
    return entry->type == TIFF_LONG
               ? first >= 8 && first < walker->file_size
               : (entry->type == TIFF_BYTE || entry->type == TIFF_UNDEFINED) && entry->size >= 4;
}

static pxw_status read_note(walker *walker, const entry *entry)
{
    pxw_metadata *metadata = &walker->reader->metadata;
    if (!tiff_size_of_type(entry->type) || entry->type > TIFF_DOUBLE) {
        metadata->left_out = "a tag of a type that is not carried";
        return PXW_OK;
    }
    if (tiff_tag_role(entry->tag) == TAG_OTHER && may_hold_offsets(walker, entry))
        reader_pass_over(walker->reader, "an unknown tag that may point to more data");
    TRY(metadata_add_note(metadata, entry->type << 16 | entry->tag, NULL, entry->size,
                          walker->reader->fault));
    blob values = {metadata->last_note->bytes, entry->size};
    TRY(walker_values(walker, entry, values.bytes));
    previews_erase(values);
    if (entry->tag == GDAL_METADATA)
        blank_statistics(values);
    return PXW_OK;
}

static pxw_status read_iptc(walker *walker, const entry *entry)
{
    reader *reader = walker->reader;
    blob values = {0};
    TRY(blob_append(&values, NULL, entry->size, reader->fault));
    pxw_status status = walker_values(walker, entry, values.bytes);
    if (status == PXW_OK)
        status = photoshop_read(&reader->metadata, values, reader->fault);
    free(values.bytes);
    return status;
}

pxw_status tiff_read_tags(walker *walker, directory *page)
{
    walker->reader->metadata.origin.big_endian = walker->big_endian;
    for (const entry *entry = page->entries; entry < page->entries + page->count; entry++) {
        tag_role role = tiff_tag_role(entry->tag);
        if (entry->count == 0)
            continue;
        if (entry->size && (entry->tag == TIFFTAG_RICHTIFFIPTC || entry->tag == TIFFTAG_PHOTOSHOP))
            TRY(read_iptc(walker, entry));
        else if (role != TAG_OF_EXIF && role != TAG_OF_STORAGE)
            TRY(read_note(walker, entry));
    }
    return make_exif(walker, page);
}
