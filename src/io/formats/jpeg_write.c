/* Writes baseline JPEG through libjpeg-turbo. Each strip is coded as a picture of its own with the
 * standard tables, which makes it one restart interval of the whole. */
#include "io/codec.h"
#include "io/formats/jpeg_errors.h"
#include "io/strips.h"

#define STRIP_PIXELS (1 << 18)
#define MCU_ROWS 16 /* At most. */
#define FULL_CHROMA_QUALITY 90
#define OUTPUT_STEP 65536

enum marker {
    START_OF_FRAME = 0xC0,
    START_OF_SCAN = 0xDA
};

typedef struct jpeg_strip {
    struct jpeg_compress_struct jpeg;
    jpeg_errors errors;
    struct jpeg_destination_mgr destination;
} jpeg_strip;

static int32_t rows_per_strip(const pxw_image *shape)
{
    return (STRIP_PIXELS / MCU_ROWS / (shape->width + MCU_ROWS) + 1) * MCU_ROWS;
}

static void make_room(j_compress_ptr jpeg)
{
    strip *strip = jpeg->client_data;
    pxw_status status = strip_reserve(strip, OUTPUT_STEP);
    if (status != PXW_OK)
        jpeg_stop((j_common_ptr)jpeg, status);
    jpeg->dest->next_output_byte = strip->bytes + strip->size;
    jpeg->dest->free_in_buffer = strip->capacity - strip->size;
}

static boolean on_full(j_compress_ptr jpeg)
{
    strip *strip = jpeg->client_data;
    strip->size = strip->capacity;
    make_room(jpeg);
    return TRUE;
}

static void on_end(j_compress_ptr jpeg)
{
    strip *strip = jpeg->client_data;
    strip->size = strip->capacity - jpeg->dest->free_in_buffer;
}

static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0)
        jpeg_fail(jpeg);
}

static void set_up(strip *strip, jpeg_strip *state, int quality)
{
    j_compress_ptr jpeg = &state->jpeg;
    const pxw_image *shape = &strip->feed.stored;
    jpeg_create_compress(jpeg);
    state->destination = (struct jpeg_destination_mgr){
        .init_destination = make_room, .empty_output_buffer = on_full, .term_destination = on_end};
    jpeg->dest = &state->destination;
    jpeg->image_width = (JDIMENSION)shape->width;
    jpeg->input_components = shape->channels;
    jpeg->in_color_space = shape->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    if (quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    if (rows_per_strip(shape) < shape->height)
        jpeg->restart_in_rows = rows_per_strip(shape) / DCTSIZE / jpeg->comp_info[0].v_samp_factor;
}

/* Where the segment with this marker starts, in a header that libjpeg wrote. */
static size_t find_segment(const uint8_t *bytes, enum marker marker)
{
    size_t at = 2;
    while (bytes[at + 1] != marker)
        at += 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
    return at;
}

static pxw_status encode(strip *strip, jpeg_strip *state, const pxw_save_params *params)
{
    j_compress_ptr jpeg = &state->jpeg;
    if (!jpeg->dest)
        set_up(strip, state, params->quality);
    jpeg->image_height = (JDIMENSION)strip->rows;
    jpeg_start_compress(jpeg, TRUE);
    if (strip->index == 0 && params->profile_size)
        jpeg_write_icc_profile(jpeg, params->profile, (unsigned)params->profile_size);
    for (int32_t y = 0; y < strip->rows; y++) {
        const uint8_t *row;
        TRY(feed_row(&strip->feed, strip->top + y, &row));
        jpeg_write_scanlines(jpeg, (JSAMPARRAY)&row, 1);
    }
    jpeg_finish_compress(jpeg);

    uint8_t *height = strip->bytes + find_segment(strip->bytes, START_OF_FRAME) + 5;
    height[0] = (uint8_t)(strip->feed.stored.height >> 8);
    height[1] = (uint8_t)strip->feed.stored.height;
    if (!strip->last)
        strip->bytes[strip->size - 1] = (uint8_t)(JPEG_RST0 + strip->index % 8);
    return PXW_OK;
}

static pxw_status compress_strip(strip *strip, const void *shared)
{
    jpeg_strip *state = strip->state;
    state->jpeg.err = jpeg_errors_init(&state->errors, &strip->report, on_message);
    state->jpeg.client_data = strip;
    if (setjmp(state->errors.exit))
        return state->errors.status;
    return encode(strip, state, &((const writer *)shared)->params);
}

/* Only the first strip keeps its header. */
static void write_strip(const strip *strip, void *shared)
{
    size_t scan = find_segment(strip->bytes, START_OF_SCAN);
    size_t start = strip->index == 0 ? 0 : scan + 2 + strip->bytes[scan + 3];
    writer_put(shared, strip->bytes + start, strip->size - start);
}

static void release_strip(void *state)
{
    jpeg_destroy_compress(&((jpeg_strip *)state)->jpeg);
}

static pxw_status write_jpeg(writer *writer)
{
    return strips_write(writer,
                        &(strip_coder){rows_per_strip(&writer->feed.stored), sizeof(jpeg_strip),
                                       writer, compress_strip, write_strip, release_strip});
}

const encoder jpeg_encoder = {HOLDS(PXW_U8), {1, 1, 3, 3}, JPEG_MAX_DIMENSION, write_jpeg};
