#include "io/formats/tiff/metadata.h"

#include "io/exif.h"
#include "io/formats/tiff/tags.h"
#include <stdlib.h>
#include <tiff.h>

#define FINEST_FRACTION 10000000

static void add_short(tiff_page *page, uint32_t tag, uint64_t value)
{
    tiff_page_add_numbers(page, tag, TIFF_SHORT, &value, 1);
}

static void add_fraction(tiff_page *page, uint32_t tag, double value)
{
    uint64_t bottom = FINEST_FRACTION;
    while (bottom > 1 && value * (double)bottom > INT32_MAX)
        bottom /= 10;
    uint64_t top = (uint64_t)fmin(rint(value * (double)bottom), UINT32_MAX);
    for (; bottom > 1 && top % 10 == 0; bottom /= 10)
        top /= 10;
    tiff_page_add_numbers(page, tag, TIFF_RATIONAL, (uint64_t[]){top, bottom}, 2);
}

static void add_looks(tiff_page *page, const pxw_metadata *metadata, int32_t channels)
{
    if (has_alpha(channels))
        add_short(page, TIFFTAG_EXTRASAMPLES,
                  metadata->alpha == PXW_ALPHA_PREMULTIPLIED ? EXTRASAMPLE_ASSOCALPHA
                  : metadata->alpha == PXW_ALPHA_NONE        ? EXTRASAMPLE_UNSPECIFIED
                                                             : EXTRASAMPLE_UNASSALPHA);
    resolution resolution = metadata->resolution;
    if (resolution.x > 0) {
        bool metric = metadata->origin.in_centimetres;
        double unit = !resolution.per_metre ? 1 : metric ? METRES_PER_CENTIMETRE : METRES_PER_INCH;
        add_short(page, TIFFTAG_RESOLUTIONUNIT,
                  !resolution.per_metre ? RESUNIT_NONE
                  : metric              ? RESUNIT_CENTIMETER
                                        : RESUNIT_INCH);
        add_fraction(page, TIFFTAG_XRESOLUTION, resolution.x * unit);
        add_fraction(page, TIFFTAG_YRESOLUTION, resolution.y * unit);
    }
    tiff_page_add(page, TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, metadata->profile);
}

/* The first directory of EXIF is the page's own. Those below it are in the file already. */
static void add_exif(tiff_page *page, writer *writer)
{
    exif_entry entry;
    for (size_t i = 0; exif_entry_at(writer->metadata.exif, i, &entry); i++) {
        bool leads_on = entry.tag == TIFFTAG_EXIFIFD || entry.tag == TIFFTAG_GPSIFD;
        size_t size = entry.count * tiff_size_of_type(entry.type);
        blob values = exif_values(writer->metadata.exif, &entry, size);
        /* A description that was shortened ends in several NULs. */
        while (entry.type == TIFF_ASCII && values.size > 1 &&
               is_zeros(values.bytes + values.size - 2, 2))
            values.size--;
        if (leads_on && page->word == 8)
            writer_drop(writer, "EXIF, since the image needs BigTIFF");
        else if (tiff_tag_role(entry.tag) != TAG_OF_STORAGE && entry.type <= TIFF_IFD)
            tiff_page_add(page, entry.tag, entry.type, values);
    }
}

/* A TIFF has one place for a description or a comment. */
static void add_comment(tiff_page *page, writer *writer)
{
    const char *description = exif_description(writer->metadata.exif);
    blob comment = writer->metadata.comment, text = {0};
    if (comment.size == 0 || page->status != PXW_OK)
        return;
    if (description && description[strspn(description, " ")]) {
        writer_drop(writer, "a comment beside EXIF's description");
        return;
    }
    page->status = blob_append(&text, NULL, comment.size + 1, writer->fault);
    if (page->status == PXW_OK)
        memcpy(text.bytes, comment.bytes, comment.size);
    tiff_page_add(page, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, text);
    free(text.bytes);
}

static void add_notes(tiff_page *page, writer *writer)
{
    for (note *note = writer->metadata.notes; note; note = note->next) {
        uint32_t tag = note->label & UINT16_MAX;
        tag_role role = tiff_tag_role(tag);
        if (role == TAG_OF_GRID && !writer->same_grid)
            writer_drop(writer, "georeferencing that no longer holds");
        else if (role == TAG_OF_LAYOUT && !writer->same_layout)
            writer_drop(writer, "tags about its former layout");
        else
            tiff_page_add(page, tag, note->label >> 16, (blob){note->bytes, note->size});
    }
}

void tiff_add_metadata(tiff_page *page, writer *writer)
{
    const pxw_metadata *metadata = &writer->metadata;
    add_looks(page, metadata, writer->source.stored.channels);
    tiff_page_add(page, TIFFTAG_XMLPACKET, TIFF_BYTE, metadata->xmp);
    tiff_page_add(page, TIFFTAG_RICHTIFFIPTC, TIFF_UNDEFINED, metadata->iptc);
    tiff_page_add(page, TIFFTAG_PHOTOSHOP, TIFF_BYTE, metadata->photoshop);
    add_comment(page, writer);
    add_exif(page, writer);
    add_notes(page, writer);
}
