#include "io/formats/jpeg/metadata.h"

#include "base/sizes.h"
#include "io/exif.h"
#include "io/formats/jpeg/coding.h"
#include "io/photoshop.h"
#include "io/previews.h"
#include <stdlib.h>

#define MAX_SEGMENT_SIZE 65533
#define PHOTOSHOP_PREFIX "Photoshop 3.0"
#define INDEX_PREFIX "MPF"

enum segment {
    EXIF_OR_XMP = JPEG_APP0 + 1,
    PROFILE_OR_INDEX = JPEG_APP0 + 2,
    SAVE_FOR_WEB = JPEG_APP0 + 12,
    PHOTOSHOP = JPEG_APP0 + 13,
    ADOBE = JPEG_APP0 + 14,
    LAST_APP = JPEG_APP0 + 15
};

enum density_unit {
    NO_UNIT,
    INCH,
    CENTIMETRE
};

static const double metres_in[] = {
    [NO_UNIT] = 0, [INCH] = METRES_PER_INCH, [CENTIMETRE] = METRES_PER_CENTIMETRE};

/* libjpeg reads APP0 and Adobe's segment itself. */
void jpeg_metadata_save(j_decompress_ptr jpeg, bool save)
{
    for (int marker = EXIF_OR_XMP; marker <= LAST_APP; marker++)
        if (marker != ADOBE)
            jpeg_save_markers(jpeg, marker, save ? MAX_SEGMENT_SIZE : 0);
    jpeg_save_markers(jpeg, JPEG_COM, save ? MAX_SEGMENT_SIZE : 0);
}

static pxw_status take_segment(reader *reader, jpeg_saved_marker_ptr segment, blob *resources)
{
    pxw_metadata *metadata = &reader->metadata;
    uint8_t *bytes = segment->data;
    size_t size = segment->data_length;
    int marker = segment->marker;
    if (marker == EXIF_OR_XMP)
        return metadata_add_app1(metadata, bytes, size, reader->fault);
    if (marker == PHOTOSHOP && HAS_PREFIX(bytes, size, PHOTOSHOP_PREFIX))
        return blob_append(resources, bytes + sizeof PHOTOSHOP_PREFIX,
                           size - sizeof PHOTOSHOP_PREFIX, reader->fault);
    if (marker == JPEG_COM || (marker == SAVE_FOR_WEB && STARTS_WITH(bytes, size, "Ducky"))) {
        TRY(metadata_add_note(metadata, (uint32_t)marker, bytes, size, reader->fault));
        previews_erase((blob){metadata->last_note->bytes, size});
        metadata->last_note->is_optional = true;
        return metadata_add_comment(metadata, bytes, marker == JPEG_COM ? size : 0, reader->fault);
    }
    if (marker == PROFILE_OR_INDEX && HAS_PREFIX(bytes, size, INDEX_PREFIX))
        reader->previews_size =
            exif_size_of_previews((blob){bytes + sizeof INDEX_PREFIX, size - sizeof INDEX_PREFIX});
    else if (marker != PROFILE_OR_INDEX || !HAS_PREFIX(bytes, size, "ICC_PROFILE"))
        reader_pass_over(reader, UNKNOWN_SEGMENT);
    else if (!metadata->profile.bytes)
        reader_pass_over(reader, "a profile that is not used");
    return PXW_OK;
}

pxw_status jpeg_metadata_read(reader *reader, j_decompress_ptr jpeg)
{
    pxw_metadata *metadata = &reader->metadata;
    JOCTET *profile;
    unsigned size;
    if (jpeg_read_icc_profile(jpeg, &profile, &size))
        metadata->profile = (blob){profile, size};
    if (jpeg->saw_JFIF_marker && jpeg->density_unit <= CENTIMETRE)
        metadata->resolution =
            resolution_of(jpeg->X_density, jpeg->Y_density, metres_in[jpeg->density_unit]);
    metadata->origin.jpeg = jpeg_coding_of(jpeg);
    /* A resource may go on in the next segment. */
    blob resources = {0};
    pxw_status status = PXW_OK;
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment && status == PXW_OK;
         segment = segment->next)
        status = take_segment(reader, segment, &resources);
    if (status == PXW_OK)
        status = photoshop_read(metadata, resources, reader->fault);
    free(resources.bytes);
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
    return status;
}

static void fit_segment(writer *writer, blob *block, size_t prefix_size, const char *excess)
{
    if (prefix_size + block->size <= MAX_SEGMENT_SIZE)
        return;
    writer_drop(writer, excess);
    *block = (blob){0};
}

pxw_status jpeg_metadata_fit(writer *writer, blob *resources)
{
    pxw_metadata *metadata = &writer->metadata;
    fit_segment(writer, &metadata->exif, sizeof EXIF_PREFIX, "EXIF of over 64 KiB");
    fit_segment(writer, &metadata->xmp, sizeof XMP_PREFIX, "XMP of over 64 KiB");
    TRY(photoshop_write(metadata, resources, writer->fault));
    metadata->photoshop = *resources;
    return PXW_OK;
}

/* JFIF has whole numbers of 16 bits, so this takes the unit in which they come closest. */
static void set_density(j_compress_ptr jpeg, resolution wanted)
{
    double least_error = INFINITY, largest = fmax(wanted.x, wanted.y);
    for (int unit = wanted.per_metre ? INCH : NO_UNIT;
         unit <= (wanted.per_metre ? CENTIMETRE : NO_UNIT); unit++) {
        double factor = unit == NO_UNIT ? UINT16_MAX / fmax(largest, UINT16_MAX) : metres_in[unit];
        double x = rint(wanted.x * factor), y = rint(wanted.y * factor);
        double error = fabs(x / factor - wanted.x) + fabs(y / factor - wanted.y);
        /* Within PNG's rounding, inches are what was meant. */
        if (fmin(x, y) < 1 || fmax(x, y) > UINT16_MAX || error + 1 >= least_error)
            continue;
        least_error = error;
        jpeg->density_unit = (UINT8)unit;
        jpeg->X_density = (UINT16)x;
        jpeg->Y_density = (UINT16)y;
    }
}

/* As many as the block needs, each with the prefix. */
static void write_segments(j_compress_ptr jpeg, int marker, const char *prefix, size_t prefix_size,
                           blob block)
{
    for (size_t at = 0, size; at < block.size; at += size) {
        size = smaller(block.size - at, MAX_SEGMENT_SIZE - prefix_size);
        jpeg_write_m_header(jpeg, marker, (unsigned)(prefix_size + size));
        for (size_t i = 0; i < prefix_size + size; i++)
            jpeg_write_m_byte(jpeg,
                              i < prefix_size ? prefix[i] : block.bytes[at + i - prefix_size]);
    }
}

void jpeg_start_with_metadata(j_compress_ptr jpeg, const pxw_metadata *metadata)
{
    set_density(jpeg, metadata->resolution);
    jpeg_start_compress(jpeg, TRUE);
    write_segments(jpeg, EXIF_OR_XMP, EXIF_PREFIX, sizeof EXIF_PREFIX, metadata->exif);
    write_segments(jpeg, EXIF_OR_XMP, XMP_PREFIX, sizeof XMP_PREFIX, metadata->xmp);
    if (metadata->profile.size)
        jpeg_write_icc_profile(jpeg, metadata->profile.bytes, (unsigned)metadata->profile.size);
    write_segments(jpeg, PHOTOSHOP, PHOTOSHOP_PREFIX, sizeof PHOTOSHOP_PREFIX, metadata->photoshop);
    /* A JPEG's own comments are among its notes. */
    if (!metadata->notes)
        write_segments(jpeg, JPEG_COM, "", 0, metadata->comment);
    for (const note *note = metadata->notes; note; note = note->next)
        jpeg_write_marker(jpeg, (int)note->label, note->bytes, (unsigned)note->size);
}
