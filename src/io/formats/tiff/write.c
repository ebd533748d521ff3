/* Writes TIFF as deflated strips. libtiff compresses on one thread for each file, so every strip is
 * made in a file of its own in memory, and copied from there. */
#include "base/sizes.h"
#include "io/bands.h"
#include "io/formats/tiff/library.h"
#include "io/formats/tiff/metadata.h"
#include <stdlib.h>

#define MAX_STRIP_ROWS 128
#define MAX_STRIP_BYTES ((size_t)2 << 20)
#define HEADER_SIZE 8
/* Bytes of pixels from which 32-bit offsets may not reach, with noise and metadata. */
#define BIG_TIFF_FROM ((size_t)3900 << 20)

typedef struct tiff_output {
    tiff_page page;
    uint64_t *offsets, *sizes; /* Of the strips. */
} tiff_output;

/* A tag of one number. */
typedef struct setting {
    uint32_t tag, value;
} setting;

#define SETTING_COUNT 10

typedef struct tiff_band {
    uint8_t *rows;
    seekable_output strip;
} tiff_band;

static int32_t strip_rows(const pxw_image *shape)
{
    return (int32_t)smaller(smaller(MAX_STRIP_ROWS, (size_t)shape->height),
                            divide_up(MAX_STRIP_BYTES, rows_row_size(shape)));
}

/* How the strips are coded, for libtiff and for the directory. */
static void describe(const pxw_image *shape, int32_t height, bool big_endian,
                     setting settings[SETTING_COUNT])
{
    bool is_float = type_is_float(shape->type);
    const setting all[SETTING_COUNT] = {
        {TIFFTAG_IMAGEWIDTH, (uint32_t)shape->width},
        {TIFFTAG_IMAGELENGTH, (uint32_t)height},
        {TIFFTAG_ROWSPERSTRIP, (uint32_t)strip_rows(shape)},
        {TIFFTAG_SAMPLESPERPIXEL, (uint32_t)shape->channels},
        {TIFFTAG_BITSPERSAMPLE, 8 * (uint32_t)type_size(shape->type)},
        {TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_PHOTOMETRIC, shape->channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
        {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
        /* libtiff 4.5 predicts floats wrongly in the byte order that is not the host's. */
        {TIFFTAG_PREDICTOR, !is_float    ? PREDICTOR_HORIZONTAL
                            : big_endian ? PREDICTOR_NONE
                                         : PREDICTOR_FLOATINGPOINT}};
    memcpy(settings, all, sizeof all);
}

static pxw_status encode_strip(band *band, tiff_file *file, bool big_endian)
{
    tiff_band *state = band->state;
    const pxw_image *shape = &band->source.stored;
    tmsize_t size = (tmsize_t)rows_row_size(shape) * band->rows;
    TRY(tiff_open(file, big_endian ? "wb" : "wl"));
    setting settings[SETTING_COUNT];
    describe(shape, band->rows, big_endian, settings);
    for (const setting *setting = settings; setting < settings + SETTING_COUNT; setting++)
        TRY(tiff_check_tags(file, libtiff.TIFFSetField(file->tiff, setting->tag, setting->value)));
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
    pxw_status status = encode_strip(band, &file, ((const tiff_output *)shared)->page.big_endian);
    tiff_close(&file);
    return status;
}

static void write_band(const band *band, void *shared)
{
    tiff_output *output = shared;
    output->offsets[band->index] = tiff_page_append(&output->page, band->bytes, band->size);
    output->sizes[band->index] = band->size;
}

static void release_band(void *state)
{
    free(((tiff_band *)state)->rows);
    free(((tiff_band *)state)->strip.bytes);
}

static void add_storage(tiff_output *output, const pxw_image *shape, size_t strips)
{
    tiff_page *page = &output->page;
    setting settings[SETTING_COUNT];
    describe(shape, shape->height, page->big_endian, settings);
    for (const setting *setting = settings; setting < settings + SETTING_COUNT; setting++) {
        uint64_t value = setting->value;
        bool for_each_channel =
            setting->tag == TIFFTAG_BITSPERSAMPLE || setting->tag == TIFFTAG_SAMPLEFORMAT;
        tiff_page_add_numbers(page, setting->tag, value > UINT16_MAX ? TIFF_LONG : TIFF_SHORT,
                              (uint64_t[]){value, value, value, value},
                              for_each_channel ? (size_t)shape->channels : 1);
    }
    uint32_t type = page->word == 8 ? TIFF_LONG8 : TIFF_LONG;
    tiff_page_add_numbers(page, TIFFTAG_STRIPOFFSETS, type, output->offsets, strips);
    tiff_page_add_numbers(page, TIFFTAG_STRIPBYTECOUNTS, type, output->sizes, strips);
}

static pxw_status write_strips(writer *writer, tiff_output *output)
{
    const pxw_image *shape = &writer->source.stored;
    size_t strips = divide_up((size_t)shape->height, (size_t)strip_rows(shape));
    output->offsets = calloc(2 * strips, sizeof *output->offsets);
    if (!output->offsets)
        return OUT_OF_MEMORY(writer->fault);
    output->sizes = output->offsets + strips;
    TRY(bands_write(writer, &(band_coder){.rows = strip_rows(shape),
                                          .state_size = sizeof(tiff_band),
                                          .shared = output,
                                          .compress = compress_band,
                                          .write = write_band,
                                          .release = release_band}));
    add_storage(output, shape, strips);
    return output->page.status;
}

static tiff_page begin_first_page(writer *writer)
{
    const pxw_image *shape = &writer->source.stored;
    const pxw_metadata *metadata = &writer->metadata;
    size_t pages = writer->joined ? larger(writer->joined->clip.count, 1) : 1;
    bool big = rows_row_size(shape) * (size_t)shape->height >= BIG_TIFF_FROM / pages;
    /* EXIF and notes go into the file unchanged. If there are both, they are from one TIFF. */
    tiff_page page = {.output = seekable_output_of(writer),
                      .big_endian = metadata->exif.size
                                        ? metadata->exif.bytes[0] == 'M'
                                        : metadata->notes && metadata->origin.big_endian,
                      .word = big ? 8 : 4};
    tiff_page_begin(&page, big ? (blob){0} : metadata->exif);
    return page;
}

/* EXIF's offsets hold only at the file's start, and notes only in their own byte order. */
static tiff_page begin_later_page(writer *writer)
{
    const joined_file *joined = writer->joined;
    writer->metadata.exif = (blob){0};
    if (writer->metadata.origin.big_endian != joined->big_endian)
        writer->metadata.notes = NULL;
    return (tiff_page){.output = seekable_output_of(writer),
                       .big_endian = joined->big_endian,
                       .word = joined->big ? 8 : 4,
                       .link = joined->link};
}

static pxw_status write_tiff(writer *writer)
{
    joined_file *joined = writer->joined;
    tiff_output output = {.page = joined && writer->continues ? begin_later_page(writer)
                                                              : begin_first_page(writer)};
    output.page.status = write_strips(writer, &output);
    tiff_add_metadata(&output.page, writer);
    free(output.offsets);
    TRY(tiff_page_end(&output.page));
    if (joined) {
        joined->big_endian = output.page.big_endian;
        joined->big = output.page.word == 8;
        joined->link = output.page.link;
    }
    return PXW_OK;
}

const encoder tiff_encoder = {.types =
                                  HOLDS(PXW_U8) | HOLDS(PXW_U16) | HOLDS(PXW_F16) | HOLDS(PXW_F32),
                              .channels = {1, 2, 3, 4},
                              .colours = HOLDS_PROFILE,
                              .holds_any_alpha = true,
                              .holds_exif_and_xmp = true,
                              .holds_iptc = true,
                              .holds_comment = true,
                              .write = write_tiff};
