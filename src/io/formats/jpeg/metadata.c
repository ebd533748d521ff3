#include "io/formats/jpeg/metadata.h"

#include "io/exif.h"

enum density_unit {
    NO_UNIT,
    INCH,
    CENTIMETRE
};

static const double metres_in[] = {
    [NO_UNIT] = 0, [INCH] = METRES_PER_INCH, [CENTIMETRE] = METRES_PER_CENTIMETRE};

pxw_status jpeg_metadata_read(reader *reader, j_decompress_ptr jpeg)
{
    pxw_metadata *metadata = &reader->metadata;
    JOCTET *profile;
    unsigned size;
    if (jpeg->out_color_space != JCS_CMYK && jpeg_read_icc_profile(jpeg, &profile, &size))
        metadata->profile = (blob){profile, size};
    if (jpeg->saw_JFIF_marker && jpeg->density_unit <= CENTIMETRE)
        metadata->resolution =
            resolution_of(jpeg->X_density, jpeg->Y_density, metres_in[jpeg->density_unit]);
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment; segment = segment->next)
        if (segment->marker == JPEG_APP1)
            TRY(metadata_add_app1(metadata, segment->data, segment->data_length, reader->fault));
    reader->orientation = exif_apply(metadata, !reader->params.no_orient);
    return PXW_OK;
}

static void fit_segment(blob *block, size_t prefix_size, const char *name, warnings *warnings)
{
    if (prefix_size + block->size <= MAX_SEGMENT_SIZE)
        return;
    warnings_add(warnings, "%s of %zu bytes was dropped, since jpeg holds no more than 64 KiB",
                 name, block->size);
    *block = (blob){0};
}

void jpeg_metadata_fit(pxw_metadata *metadata, warnings *warnings)
{
    fit_segment(&metadata->exif, sizeof EXIF_PREFIX, "EXIF", warnings);
    fit_segment(&metadata->xmp, sizeof XMP_PREFIX, "XMP", warnings);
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

static void write_app1(j_compress_ptr jpeg, const char *prefix, size_t prefix_size, blob block)
{
    if (block.size == 0)
        return;
    jpeg_write_m_header(jpeg, JPEG_APP1, (unsigned)(prefix_size + block.size));
    for (size_t i = 0; i < prefix_size + block.size; i++)
        jpeg_write_m_byte(jpeg, i < prefix_size ? prefix[i] : block.bytes[i - prefix_size]);
}

void jpeg_start_with_metadata(j_compress_ptr jpeg, const pxw_metadata *metadata)
{
    set_density(jpeg, metadata->resolution);
    jpeg_start_compress(jpeg, TRUE);
    write_app1(jpeg, EXIF_PREFIX, sizeof EXIF_PREFIX, metadata->exif);
    write_app1(jpeg, XMP_PREFIX, sizeof XMP_PREFIX, metadata->xmp);
    if (metadata->profile.size)
        jpeg_write_icc_profile(jpeg, metadata->profile.bytes, (unsigned)metadata->profile.size);
}
