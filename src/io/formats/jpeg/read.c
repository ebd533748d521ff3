/* Reads JPEG through libjpeg-turbo. */
#include "io/formats/jpeg/errors.h"
#include "io/reader.h"
#include <string.h>

/* Each scan of a progressive file costs a pass over the image, however few bytes it has. */
#define MAX_SCANS 100
/* libjpeg walks its list of saved segments to add one. */
#define MAX_SEGMENTS 4096
#define MAX_SEGMENT_SIZE 0xFFFF

typedef struct jpeg_state {
    struct jpeg_decompress_struct jpeg;
    jpeg_errors errors;
    struct jpeg_source_mgr source;
    int scans, segments;
    uint8_t buffer[1 << 16];
} jpeg_state;

static void on_trace(j_common_ptr jpeg, reader *reader)
{
    jpeg_state *state = reader->state;
    int code = jpeg->err->msg_code;
    if (code == JTRC_SOS && ++state->scans > MAX_SCANS)
        jpeg_stop(jpeg, FAIL(reader->fault, PXW_ERROR_LIMIT,
                             "this JPEG is past the limit of %d scans", MAX_SCANS));
    if (code == JTRC_MISC_MARKER && ++state->segments > MAX_SEGMENTS)
        jpeg_stop(jpeg, FAIL(reader->fault, PXW_ERROR_LIMIT,
                             "this JPEG is past the limit of %d metadata segments", MAX_SEGMENTS));
}

/* Most warnings mean that libjpeg is about to make up pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    reader *reader = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (level >= 0) {
        on_trace(jpeg, reader);
    } else if (code == JWRN_EXTRANEOUS_DATA && ((jpeg_state *)reader->state)->scans == 0) {
        warnings_add(reader->warnings, "stray bytes between JPEG markers were passed over");
    } else if (code == JWRN_EXTRANEOUS_DATA) {
        warnings_add(reader->warnings,
                     "stray bytes follow the JPEG's pixel data, which may be damaged");
    } else if (code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_BOGUS_ICC ||
               code == JWRN_NOT_SEQUENTIAL) {
        char message[JMSG_LENGTH_MAX];
        jpeg->err->format_message(jpeg, message);
        warnings_add(reader->warnings, "a flaw in the JPEG was passed over: %s", message);
    } else {
        jpeg_fail(jpeg);
    }
}

static boolean refill(j_decompress_ptr jpeg)
{
    reader *reader = jpeg->client_data;
    jpeg_state *state = reader->state;
    if (state->scans == 0 && reader->input.position > MAX_METADATA)
        jpeg_stop((j_common_ptr)jpeg, reader_refuse_header(reader, MAX_METADATA));
    jpeg->src->next_input_byte = state->buffer;
    jpeg->src->bytes_in_buffer = input_read(&reader->input, state->buffer, sizeof state->buffer);
    if (jpeg->src->bytes_in_buffer == 0)
        jpeg_stop((j_common_ptr)jpeg, input_ended(&reader->input, reader->fault));
    return TRUE;
}

static void skip(j_decompress_ptr jpeg, long count)
{
    size_t left = count > 0 ? (size_t)count : 0;
    for (; left > jpeg->src->bytes_in_buffer; refill(jpeg))
        left -= jpeg->src->bytes_in_buffer;
    jpeg->src->next_input_byte += left;
    jpeg->src->bytes_in_buffer -= left;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

static pxw_status read_metadata(reader *reader, j_decompress_ptr jpeg)
{
    JOCTET *profile;
    unsigned size;
    if (jpeg->out_color_space == JCS_CMYK) {
        warnings_add(reader->warnings,
                     "CMYK was turned into RGB by plain arithmetic, without a profile");
    } else if (jpeg_read_icc_profile(jpeg, &profile, &size)) {
        reader->metadata.profile = profile;
        reader->metadata.profile_size = size;
    }
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment; segment = segment->next)
        if (segment->marker == JPEG_APP0 + 1 && segment->data_length > 4 &&
            memcmp(segment->data, "Exif", 5) == 0)
            return reader_orient(reader, segment->data, segment->data_length);
    return PXW_OK;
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
    input_stop_buffering(&reader->input);
    state->source = (struct jpeg_source_mgr){.init_source = do_nothing,
                                             .fill_input_buffer = refill,
                                             .skip_input_data = skip,
                                             .resync_to_restart = jpeg_resync_to_restart,
                                             .term_source = do_nothing};
    jpeg->src = &state->source;
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, MAX_SEGMENT_SIZE);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, MAX_SEGMENT_SIZE);
    jpeg_read_header(jpeg, TRUE);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0);
    TRY(reader_set_size(reader, jpeg->image_width, jpeg->image_height));
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return UNSUPPORTED(reader, "JPEG with %d components is not supported",
                           jpeg->num_components);
    reader->stored.channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    reader->stored.type = PXW_U8;
    return read_metadata(reader, jpeg);
}

/* Files with Adobe's marker, which is nearly all, store 255 for no ink. */
static void inks_to_rgb(const uint8_t *inks, uint8_t *rgb, size_t width, bool inverted)
{
    unsigned flip = inverted ? 0 : UINT8_MAX;
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < 3; c++)
            rgb[3 * x + c] =
                (uint8_t)(((inks[4 * x + c] ^ flip) * (inks[4 * x + 3] ^ flip) + 127) / 255);
}

static pxw_status decode(reader *reader, j_decompress_ptr jpeg, row_sink *sink)
{
    jpeg_start_decompress(jpeg);
    /* A table is latched by the first scan of its component. */
    for (int c = 0; c < jpeg->num_components; c++)
        if (!jpeg->comp_info[c].quant_table)
            return DAMAGED(reader, "damaged JPEG: component %d has no scan", c + 1);
    JSAMPARRAY inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK)
        inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    for (int32_t y = 0; y < reader->stored.height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(inks[0], row, jpeg->output_width, jpeg->saw_Adobe_marker);
    }
    jpeg_finish_decompress(jpeg);
    return PXW_OK;
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    jpeg_state *state = reader->state;
    if (setjmp(state->errors.exit))
        return state->errors.status;
    return decode(reader, &state->jpeg, sink);
}

static void release(reader *reader)
{
    jpeg_destroy_decompress(&((jpeg_state *)reader->state)->jpeg);
}

const decoder jpeg_decoder = {sizeof(jpeg_state), read_header, read_pixels, release, NULL};
