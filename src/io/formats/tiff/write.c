/* Writes TIFF as deflated strips. libtiff compresses on one thread for each file, so every strip is
 * made in a file of its own in memory, and copied from there. */
#include "base/sizes.h"
#include "io/bands.h"
#include "io/exif.h"
#include "io/formats/tiff/directory.h"
#include "io/formats/tiff/library.h"
#include "io/seekable_output.h"
#include <stdlib.h>
#include <string.h>

#define MAX_STRIP_ROWS 128
#define MAX_STRIP_BYTES ((size_t)2 << 20)
#define HEADER_SIZE 8
/* Bytes of pixels from which 32-bit offsets may not reach, with noise and metadata. */
#define BIG_TIFF_FROM ((size_t)3900 << 20)

typedef struct tiff_output {
    tiff_file file;
    bool big_endian; /* As the EXIF block is, which goes into the file unchanged. */
} tiff_output;

typedef struct tiff_band {
    uint8_t *rows;
    seekable_output strip;
} tiff_band;

#define SET(file, ...) TRY(tiff_check_tags(file, libtiff.TIFFSetField((file)->tiff, __VA_ARGS__)))

static int32_t strip_rows(const pxw_image *shape)
{
    return (int32_t)smaller(smaller(MAX_STRIP_ROWS, (size_t)shape->height),
                            divide_up(MAX_STRIP_BYTES, rows_row_size(shape)));
}

static pxw_status describe(tiff_file *file, const pxw_image *shape, int32_t height, bool big_endian)
{
    bool is_float = type_is_float(shape->type);
    SET(file, TIFFTAG_IMAGEWIDTH, shape->width);
    SET(file, TIFFTAG_IMAGELENGTH, height);
    SET(file, TIFFTAG_ROWSPERSTRIP, strip_rows(shape));
    SET(file, TIFFTAG_SAMPLESPERPIXEL, shape->channels);
    SET(file, TIFFTAG_BITSPERSAMPLE, 8 * type_size(shape->type));
    SET(file, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    SET(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    SET(file, TIFFTAG_PHOTOMETRIC, shape->channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    SET(file, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    /* libtiff 4.5 predicts floats wrongly in the byte order that is not the host's. */
    SET(file, TIFFTAG_PREDICTOR,
        !is_float    ? PREDICTOR_HORIZONTAL
        : big_endian ? PREDICTOR_NONE
                     : PREDICTOR_FLOATINGPOINT);
    return PXW_OK;
}

static pxw_status encode_strip(band *band, tiff_file *file, bool big_endian)
{
    tiff_band *state = band->state;
    const pxw_image *shape = &band->source.stored;
    tmsize_t size = (tmsize_t)rows_row_size(shape) * band->rows;
    TRY(tiff_open(file, big_endian ? "wb" : "wl"));
    TRY(describe(file, shape, band->rows, big_endian));
    TRY(tiff_check(file, libtiff.TIFFWriteEncodedStrip(file->tiff, 0, state->rows, size) == size));
    TRY(band_reserve(band, state->strip.size - HEADER_SIZE));
    band->size = state->strip.size - HEADER_SIZE;
    memcpy(band->bytes, state->strip.bytes + HEADER_SIZE, band->size);
    return PXW_OK;
}

static pxw_status compress_band(band *band, const void *shared)
{
    tiff_band *state = band->state;
    size_t row_size = rows_row_size(&band->source.stored);
    if (!state->rows)
        state->rows = malloc(row_size * (size_t)strip_rows(&band->source.stored));
    if (!state->rows)
        return OUT_OF_MEMORY(&band->fault);
    for (int32_t y = 0; y < band->rows; y++) {
        const uint8_t *row;
        TRY(row_source_get(&band->source, band->top + y, &row));
        memcpy(state->rows + (size_t)y * row_size, row, row_size);
    }
    state->strip.size = 0;
    tiff_file file = {.output = &state->strip, .fault = &band->fault};
    pxw_status status = encode_strip(band, &file, ((const tiff_output *)shared)->big_endian);
    tiff_close(&file);
    return status;
}

/* A failure stays in the file's status. */
static void write_band(const band *band, void *shared)
{
    tiff_file *file = &((tiff_output *)shared)->file;
    if (file->status == PXW_OK)
        file->status =
            tiff_check(file, libtiff.TIFFWriteRawStrip(file->tiff, (uint32_t)band->index,
                                                       band->bytes, (tmsize_t)band->size) > 0);
}

static void release_band(void *state)
{
    free(((tiff_band *)state)->rows);
    free(((tiff_band *)state)->strip.bytes);
}

/* The block follows the header, where its offsets are true, and the page points into it. */
static pxw_status write_exif(tiff_file *file, blob exif)
{
    TRY(tiff_append(file, exif.bytes + HEADER_SIZE, exif.size - HEADER_SIZE));
    for (uint32_t tag = TIFFTAG_IMAGEDESCRIPTION; tag <= TIFFTAG_COPYRIGHT; tag++)
        if (tiff_is_exif_text(tag) && exif_text(exif, tag))
            SET(file, tag, exif_text(exif, tag));
    uint32_t orientation = exif_integer(exif, TIFFTAG_ORIENTATION);
    if (orientation >= ORIENTATION_TOPLEFT && orientation <= ORIENTATION_LEFTBOT)
        SET(file, TIFFTAG_ORIENTATION, orientation);
    static const uint32_t directories[] = {TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};
    for (size_t i = 0; i < 2; i++) {
        uint64_t at = exif_integer(exif, directories[i]);
        if (at >= HEADER_SIZE && at < exif.size)
            SET(file, directories[i], at);
    }
    return PXW_OK;
}

static pxw_status write_metadata(tiff_file *file, const pxw_metadata *metadata, int32_t channels)
{
    uint16_t alpha = metadata->premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    if (has_alpha(channels))
        SET(file, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    resolution resolution = metadata->resolution;
    if (resolution.x > 0) {
        double unit = resolution.per_metre ? METRES_PER_INCH : 1;
        SET(file, TIFFTAG_RESOLUTIONUNIT, resolution.per_metre ? RESUNIT_INCH : RESUNIT_NONE);
        SET(file, TIFFTAG_XRESOLUTION, resolution.x * unit);
        SET(file, TIFFTAG_YRESOLUTION, resolution.y * unit);
    }
    if (metadata->profile.size)
        SET(file, TIFFTAG_ICCPROFILE, (uint32_t)metadata->profile.size, metadata->profile.bytes);
    if (metadata->xmp.size)
        SET(file, TIFFTAG_XMLPACKET, (uint32_t)metadata->xmp.size, metadata->xmp.bytes);
    return metadata->exif.size ? write_exif(file, metadata->exif) : PXW_OK;
}

static pxw_status write_file(writer *writer, tiff_output *output)
{
    const pxw_image *shape = &writer->source.stored;
    tiff_file *file = &output->file;
    blob *exif = &writer->metadata.exif;
    bool big = rows_row_size(shape) * (size_t)shape->height >= BIG_TIFF_FROM;
    if (big && exif->size) {
        warnings_add(writer->warnings, "EXIF was dropped, since the image needs BigTIFF");
        *exif = (blob){0};
    }
    output->big_endian = exif->size && exif->bytes[0] == 'M';
    TRY(tiff_open(file, big ? "wl8" : output->big_endian ? "wb" : "wl"));
    TRY(describe(file, shape, shape->height, output->big_endian));
    TRY(write_metadata(file, &writer->metadata, shape->channels));
    TRY(bands_write(writer, &(band_coder){.rows = strip_rows(shape),
                                          .state_size = sizeof(tiff_band),
                                          .shared = output,
                                          .compress = compress_band,
                                          .write = write_band,
                                          .release = release_band}));
    TRY(file->status);
    return tiff_check(file, libtiff.TIFFWriteDirectory(file->tiff));
}

static pxw_status write_tiff(writer *writer)
{
    seekable_output bytes = seekable_output_of(writer);
    tiff_output output = {.file = {.output = &bytes, .fault = writer->fault}};
    pxw_status status = write_file(writer, &output);
    tiff_close(&output.file);
    if (status == PXW_OK)
        seekable_output_finish(&bytes);
    free(bytes.bytes);
    return status;
}

const encoder tiff_encoder = {.types =
                                  HOLDS(PXW_U8) | HOLDS(PXW_U16) | HOLDS(PXW_F16) | HOLDS(PXW_F32),
                              .channels = {1, 2, 3, 4},
                              .holds_either_alpha = true,
                              .holds_exif_and_xmp = true,
                              .write = write_tiff};
