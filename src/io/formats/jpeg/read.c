/* Reads JPEG through libjpeg-turbo. */
#include "base/sizes.h"
#include "io/colour/inks.h"
#include "io/formats/jpeg/metadata.h"
#include "io/formats/jpeg/plain.h"
#include "io/formats/jpeg/source.h"

/* Each scan of a progressive file costs a pass over the image, however few bytes it has. */
#define MAX_SCANS 100
/* libjpeg walks its list of saved segments to add one. */
#define MAX_SEGMENTS 4096
#define MARKER_SIZE 2
#define SMALLEST_DRAFT 8
/* libjpeg takes the sides of a crop for the picture's, and interpolates chroma otherwise there. */
#define CHROMA_MARGIN 8
#define LOSSLESS_BITS 3 /* Set in the marker that starts such a frame. */

typedef struct jpeg_state {
    struct jpeg_decompress_struct jpeg;
    jpeg_errors errors;
    jpeg_source source;
    int scans, segments;
    bool started;
    int64_t stray_bytes; /* After pixel data. */
} jpeg_state;

static void on_trace(j_common_ptr jpeg, reader *reader)
{
    jpeg_state *state = reader->state;
    int code = jpeg->err->msg_code;
    /* Only libjpeg-turbo 3 could read it, and a file should open with every build or none. */
    if (code == JTRC_SOF && (jpeg->err->msg_parm.i[0] & LOSSLESS_BITS) == LOSSLESS_BITS)
        ERREXIT(jpeg, JERR_SOF_UNSUPPORTED);
    if (code == JTRC_SOS && ++state->scans > MAX_SCANS)
        jpeg_stop(jpeg, FAIL(reader->fault, PXW_ERROR_LIMIT,
                             "this JPEG is past the limit of %d scans", MAX_SCANS));
    if (code == JTRC_APP0 || code == JTRC_APP14)
        reader_pass_over(reader, UNKNOWN_SEGMENT);
    if (code == JTRC_MISC_MARKER && state->scans > 0)
        reader_pass_over(reader, "a segment behind its header");
    if (code == JTRC_MISC_MARKER && ++state->segments > MAX_SEGMENTS)
        jpeg_stop(jpeg, FAIL(reader->fault, PXW_ERROR_LIMIT,
                             "this JPEG is past the limit of %d metadata segments", MAX_SEGMENTS));
}

/* Most warnings mean that libjpeg is about to make up pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    reader *reader = jpeg->client_data;
    jpeg_state *state = reader->state;
    int code = jpeg->err->msg_code;
    if (level >= 0) {
        on_trace(jpeg, reader);
    } else if (code == JWRN_EXTRANEOUS_DATA && state->scans == 0) {
        warnings_add(reader->warnings, "stray bytes between JPEG markers were passed over");
        reader_pass_over(reader, "stray bytes");
    } else if (code == JWRN_EXTRANEOUS_DATA) {
        state->stray_bytes += (unsigned)jpeg->err->msg_parm.i[0];
        reader_pass_over(reader, "stray bytes");
    } else if (code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_BOGUS_ICC ||
               code == JWRN_NOT_SEQUENTIAL) {
        char message[JMSG_LENGTH_MAX];
        jpeg->err->format_message(jpeg, message);
        warnings_add(reader->warnings, "a flaw in the JPEG was passed over: %s", message);
    } else {
        jpeg_fail(jpeg);
    }
}

static pxw_status read_header(reader *reader)
{
    jpeg_state *state = reader->state;
    j_decompress_ptr jpeg = &state->jpeg;
    jpeg->err = jpeg_errors_init(&state->errors, reader->fault, on_message);
    jpeg->client_data = reader;
    if (setjmp(state->errors.exit))
        return state->errors.status;
    jpeg_create_decompress(jpeg);
    jpeg_source_attach(&state->source, jpeg, reader);
    jpeg_metadata_save(jpeg, true);
    jpeg_read_header(jpeg, TRUE);
    jpeg_metadata_save(jpeg, false);
    state->source.in_pixels = true;
    if (jpeg->data_precision != 8)
        ERREXIT1(jpeg, JERR_BAD_PRECISION, jpeg->data_precision);
    TRY(reader_set_size(reader, jpeg->image_width, jpeg->image_height));
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return UNSUPPORTED(reader, "JPEG with %d components is not supported",
                           jpeg->num_components);
    reader->stored.channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    reader->stored.type = PXW_U8;
    TRY(jpeg_metadata_read(reader, jpeg));
    return jpeg->out_color_space == JCS_CMYK ? reader_use_inks(reader) : PXW_OK;
}

static pxw_status draft(reader *reader, int64_t width, int64_t height)
{
    jpeg_state *state = reader->state;
    j_decompress_ptr jpeg = &state->jpeg;
    if (setjmp(state->errors.exit))
        return state->errors.status;
    jpeg->scale_num = 1;
    for (jpeg->scale_denom = SMALLEST_DRAFT;; jpeg->scale_denom /= 2) {
        jpeg_calc_output_dimensions(jpeg);
        if (jpeg->scale_denom == 1 ||
            (jpeg->output_width >= width && jpeg->output_height >= height))
            break;
    }
    reader->is_draft = jpeg->scale_denom > 1;
    return reader_set_size(reader, jpeg->output_width, jpeg->output_height);
}

/* Files with Adobe's marker, which is nearly all, store 255 for no ink. */
static void convert_inks(const profile *profile, const uint8_t *inks, uint8_t *rgb, size_t width,
                         bool inverted)
{
    unsigned flip = inverted ? UINT8_MAX : 0;
    uint16_t deep[INK_CHANNELS * MOST_INK_PIXELS];
    for (size_t x = 0; x < width; x += MOST_INK_PIXELS) {
        size_t count = smaller(width - x, MOST_INK_PIXELS);
        for (size_t i = 0; i < INK_CHANNELS * count; i++)
            deep[i] = (uint16_t)((inks[INK_CHANNELS * x + i] ^ flip) * (UINT16_MAX / UINT8_MAX));
        inks_to_rgb(profile, deep, count, PXW_U8, rgb + 3 * x);
    }
}

/* The first component that has had no scan, or -1. A scan latches its components' tables. */
static int component_without_scan(j_decompress_ptr jpeg)
{
    for (int c = 0; c < jpeg->num_components; c++)
        if (!jpeg->comp_info[c].quant_table)
            return c;
    return -1;
}

static bool scans_are_complete(j_decompress_ptr jpeg)
{
    for (int i = 0; jpeg->progressive_mode && i < jpeg->num_components * DCTSIZE2; i++)
        if (jpeg->coef_bits[i / DCTSIZE2][i % DCTSIZE2] != 0)
            return false;
    return component_without_scan(jpeg) < 0;
}

/* Stops after the last scan that is needed, so that what follows cannot spoil the pixels. */
static pxw_status read_scans(reader *reader, jpeg_state *state)
{
    j_decompress_ptr jpeg = &state->jpeg;
    int reached;
    do
        reached = jpeg_consume_input(jpeg);
    while (reached != JPEG_REACHED_EOI &&
           !(reached == JPEG_SCAN_COMPLETED && scans_are_complete(jpeg)));
    if (reached == JPEG_REACHED_EOI && state->source.end_supplied)
        return input_ended(&reader->input, reader->fault);
    if (component_without_scan(jpeg) >= 0)
        return DAMAGED(reader, "damaged JPEG: component %d has no scan",
                       component_without_scan(jpeg) + 1);
    jpeg_start_output(jpeg, jpeg->input_scan_number);
    return PXW_OK;
}

/* Checks the tables, and reads no data. */
static void start(jpeg_state *state)
{
    if (state->started)
        return;
    state->started = true;
    state->jpeg.buffered_image = jpeg_has_multiple_scans(&state->jpeg);
    jpeg_start_decompress(&state->jpeg);
}

pxw_status jpeg_read_plain(reader *reader, plain_jpeg *plain)
{
    jpeg_state *state = reader->state;
    if (setjmp(state->errors.exit))
        return state->errors.status;
    start(state);
    *plain = jpeg_make_plain(&state->jpeg, &reader->input, jpeg_source_position(&state->source));
    return PXW_OK;
}

/* Sets libjpeg to a box around the needed one, and gives that. In a draft, its crop can get chroma
 * wrong. */
static pxw_box narrow(const reader *reader, j_decompress_ptr jpeg)
{
    if (!reader->needed.width || reader->is_draft || jpeg->buffered_image || jpeg->arith_code)
        return (pxw_box){0, 0, reader->stored.width, reader->stored.height};
    pxw_box box = box_as_stored(reader->needed, &reader->stored, reader->orientation);
    JDIMENSION left = (JDIMENSION)(box.x > CHROMA_MARGIN ? box.x - CHROMA_MARGIN : 0);
    JDIMENSION right = (JDIMENSION)(box.x + box.width + CHROMA_MARGIN);
    JDIMENSION width = (right < jpeg->output_width ? right : jpeg->output_width) - left;
    jpeg_crop_scanline(jpeg, &left, &width);
    return (pxw_box){(int32_t)left, box.y, (int32_t)width, box.height};
}

/* Skipped rows still have their codes read, and so their flaws found, unless they are the last. */
static void skip_to_row(j_decompress_ptr jpeg, JDIMENSION row)
{
    if (row > jpeg->output_scanline)
        jpeg_skip_scanlines(jpeg, row - jpeg->output_scanline);
}

static pxw_status decode(reader *reader, j_decompress_ptr jpeg, row_sink *sink)
{
    start(reader->state);
    if (jpeg->buffered_image)
        TRY(read_scans(reader, reader->state));
    pxw_box box = narrow(reader, jpeg);
    row_sink_narrow(sink, box);
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    JSAMPARRAY spare = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                               INK_CHANNELS * jpeg->output_width, 1);
    skip_to_row(jpeg, (JDIMENSION)box.y);
    for (int32_t y = 0; y < box.height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        jpeg_read_scanlines(jpeg, has_inks ? spare : &row, 1);
        if (has_inks)
            convert_inks(reader->inks, spare[0], row, jpeg->output_width, jpeg->saw_Adobe_marker);
    }
    if (jpeg->output_scanline < jpeg->output_height) {
        skip_to_row(jpeg, jpeg->output_height - 1);
        jpeg_read_scanlines(jpeg, spare, 1);
    }
    return PXW_OK;
}

static pxw_status read_end_marker(jpeg_state *state)
{
    if (setjmp(state->errors.exit))
        return state->errors.status;
    while (jpeg_consume_input(&state->jpeg) != JPEG_REACHED_EOI)
        continue;
    return PXW_OK;
}

/* Without an end marker, the pixels count as whole only if their data stops where they do. An
 * arithmetic decoder cannot tell: it takes any marker for the end of its data. */
static pxw_status finish(reader *reader, jpeg_state *state)
{
    pxw_status status = read_end_marker(state);
    if (status != PXW_OK && status != PXW_ERROR_DAMAGED)
        return status;
    bool sound = status == PXW_OK && !state->source.end_supplied;
    if (!sound && (state->jpeg.arith_code || state->stray_bytes > MARKER_SIZE))
        return status == PXW_OK ? input_ended(&reader->input, reader->fault) : status;
    if (!sound)
        reader_warn_of_end_marker(reader);
    else if (state->stray_bytes > 0)
        warnings_add(reader->warnings,
                     "stray bytes follow the JPEG's pixel data, which may be damaged");
    jpeg_source_give_back(&state->source);
    return PXW_OK;
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    jpeg_state *state = reader->state;
    if (setjmp(state->errors.exit))
        return state->source.end_supplied && state->errors.status == PXW_ERROR_DAMAGED
                   ? input_ended(&reader->input, reader->fault)
                   : state->errors.status;
    TRY(decode(reader, &state->jpeg, sink));
    return finish(reader, state);
}

static void release(reader *reader)
{
    jpeg_destroy_decompress(&((jpeg_state *)reader->state)->jpeg);
}

const decoder jpeg_decoder = {.state_size = sizeof(jpeg_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .draft = draft,
                              .close = release,
                              .streams = true};
