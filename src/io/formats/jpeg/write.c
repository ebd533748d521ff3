/* Writes baseline JPEG through libjpeg-turbo. Each band is coded as a picture of its own with the
 * standard tables, which makes it one restart interval of the whole. */
#include "io/bands.h"
#include "io/formats/jpeg/coding.h"
#include "io/formats/jpeg/metadata.h"
#include "io/formats/jpeg/plain.h"
#include <stdlib.h>

#define BAND_PIXELS (1 << 18)
#define OUTPUT_STEP 65536

typedef struct jpeg_band {
    struct jpeg_compress_struct jpeg;
    jpeg_errors errors;
    struct jpeg_destination_mgr destination;
} jpeg_band;

/* NULL if the quality decides. */
static const jpeg_coding *coding_to_repeat(const writer *writer)
{
    return writer->repeats_coding && writer->model->jpeg.components ? &writer->model->jpeg : NULL;
}

/* A band holds whole MCUs, which are 1 to 4 blocks high. */
static int32_t jpeg_band_rows(const writer *writer)
{
    const jpeg_coding *coding = coding_to_repeat(writer);
    int32_t rows = 2 * DCTSIZE;
    for (int c = 0; coding && c < coding->components; c++)
        if (coding->component[c].down * DCTSIZE > rows)
            rows = coding->component[c].down * DCTSIZE;
    return (BAND_PIXELS / rows / (writer->source.stored.width + rows) + 1) * rows;
}

static void make_room(j_compress_ptr jpeg)
{
    band *band = jpeg->client_data;
    pxw_status status = band_reserve(band, OUTPUT_STEP);
    if (status != PXW_OK)
        jpeg_stop((j_common_ptr)jpeg, status);
    jpeg->dest->next_output_byte = band->bytes + band->size;
    jpeg->dest->free_in_buffer = band->capacity - band->size;
}

static boolean on_full(j_compress_ptr jpeg)
{
    band *band = jpeg->client_data;
    band->size = band->capacity;
    make_room(jpeg);
    return TRUE;
}

static void on_end(j_compress_ptr jpeg)
{
    band *band = jpeg->client_data;
    band->size = band->capacity - jpeg->dest->free_in_buffer;
}

static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0)
        jpeg_fail(jpeg);
}

static void set_up(band *band, jpeg_band *state, const writer *writer)
{
    j_compress_ptr jpeg = &state->jpeg;
    const pxw_image *shape = &band->source.stored;
    jpeg_create_compress(jpeg);
    state->destination = (struct jpeg_destination_mgr){
        .init_destination = make_room, .empty_output_buffer = on_full, .term_destination = on_end};
    jpeg->dest = &state->destination;
    jpeg->image_width = (JDIMENSION)shape->width;
    jpeg->input_components = shape->channels;
    jpeg->in_color_space = shape->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, writer->params.quality, TRUE);
    if (coding_to_repeat(writer))
        jpeg_coding_repeat(coding_to_repeat(writer), jpeg);
    else if (writer->params.quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    int mcu_blocks = 1;
    for (int c = 0; c < jpeg->num_components; c++)
        if (jpeg->comp_info[c].v_samp_factor > mcu_blocks)
            mcu_blocks = jpeg->comp_info[c].v_samp_factor;
    if (jpeg_band_rows(writer) < shape->height)
        jpeg->restart_in_rows = jpeg_band_rows(writer) / DCTSIZE / mcu_blocks;
}

/* Where the segment with this marker starts, in a header that libjpeg wrote. */
static size_t find_segment(const uint8_t *bytes, enum jpeg_marker marker)
{
    size_t at = 2;
    while ((bytes[at + 1] == START_OF_EXTENDED_FRAME ? START_OF_FRAME : bytes[at + 1]) != marker)
        at += 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
    return at;
}

static void begin(band *band, jpeg_band *state, const writer *writer)
{
    j_compress_ptr jpeg = &state->jpeg;
    if (!jpeg->dest)
        set_up(band, state, writer);
    jpeg->image_height = (JDIMENSION)band->rows;
    jpeg_start_with_metadata(jpeg, band->index == 0 ? &writer->metadata : &(pxw_metadata){0});
}

static pxw_status encode(band *band, jpeg_band *state)
{
    j_compress_ptr jpeg = &state->jpeg;
    for (int32_t y = 0; y < band->rows; y++) {
        const uint8_t *row;
        TRY(row_source_get(&band->source, band->top + y, &row));
        jpeg_write_scanlines(jpeg, (JSAMPARRAY)&row, 1);
    }
    jpeg_finish_compress(jpeg);

    uint8_t *height = band->bytes + find_segment(band->bytes, START_OF_FRAME) + 5;
    height[0] = (uint8_t)(band->source.stored.height >> 8);
    height[1] = (uint8_t)band->source.stored.height;
    if (!band->last)
        band->bytes[band->size - 1] = (uint8_t)(JPEG_RST0 + band->index % 8);
    return PXW_OK;
}

static pxw_status compress_band(band *band, const void *shared)
{
    jpeg_band *state = band->state;
    state->jpeg.err = jpeg_errors_init(&state->errors, &band->fault, on_message);
    state->jpeg.client_data = band;
    if (setjmp(state->errors.exit))
        return state->errors.status;
    const writer *writer = shared;
    begin(band, state, writer);
    if (!writer->coded.size)
        return encode(band, state);
    on_end(&state->jpeg);
    return PXW_OK;
}

/* Only the first band keeps its header. */
static void write_band(const band *band, void *shared)
{
    size_t scan = find_segment(band->bytes, START_OF_SCAN);
    size_t start = band->index == 0 ? 0 : scan + 2 + band->bytes[scan + 3];
    writer_put(shared, band->bytes + start, band->size - start);
}

/* The band holds only metadata, which takes the place of the coded file's. */
static void write_coded(const band *band, void *shared)
{
    writer *writer = shared;
    size_t tables = find_segment(writer->coded.bytes, QUANTISERS);
    writer_put(writer, band->bytes, band->size);
    writer_put(writer, writer->coded.bytes + tables, writer->coded.size - tables);
}

static void release_band(void *state)
{
    jpeg_destroy_compress(&((jpeg_band *)state)->jpeg);
}

static pxw_status write_jpeg(writer *writer)
{
    if (writer->repeats_coding && !coding_to_repeat(writer))
        writer_drop(writer, "tables or a subsampling that cannot be repeated");
    bool coded = writer->coded.size > 0;
    band_coder coder = {coded ? writer->source.stored.height : jpeg_band_rows(writer),
                        sizeof(jpeg_band),
                        writer,
                        compress_band,
                        coded ? write_coded : write_band,
                        release_band};
    blob resources = {0};
    pxw_status status = jpeg_metadata_fit(writer, &resources);
    if (status == PXW_OK)
        status = bands_write(writer, &coder);
    free(resources.bytes);
    return status;
}

const encoder jpeg_encoder = {.types = HOLDS(PXW_U8),
                              .channels = {1, 1, 3, 3},
                              .colours = HOLDS_PROFILE,
                              .max_side = JPEG_MAX_DIMENSION,
                              .holds_exif_and_xmp = true,
                              .holds_iptc = true,
                              .holds_comment = true,
                              .write = write_jpeg};
