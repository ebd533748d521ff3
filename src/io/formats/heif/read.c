/* Reads the primary image of HEIC and AVIF, which libheif turns, crops and converts to RGB. */
#include "io/exif.h"
#include "io/formats/heif/library.h"
#include "io/reader.h"
#include <stdlib.h>
#include <string.h>

#define BOX_HEADER_SIZE 8
#define MAX_METADATA_BLOCKS 16
#define CODED_MARGIN                                                                               \
    1024              /* Pixels by which a codec's blocks or tiles may pass the image's side.      \
                       */
#define UNSPECIFIED 2 /* As a code point of ITU-T H.273. */

typedef struct heif_state {
    struct heif_context *file;
    struct heif_image_handle *handle;
    struct heif_image *image;
    input *input;
    int64_t end; /* Of the last box. */
} heif_state;

static int64_t get_position(void *user)
{
    return ((heif_state *)user)->input->position;
}

static int read_bytes(void *bytes, size_t size, void *user)
{
    return size > 0 && input_read(((heif_state *)user)->input, bytes, size) != size;
}

static int seek(int64_t position, void *user)
{
    heif_state *state = user;
    if (position < 0 || position > state->end)
        return 1;
    input_seek(state->input, position);
    return 0;
}

static enum heif_reader_grow_status reaches(int64_t size, void *user)
{
    return size <= ((heif_state *)user)->end ? heif_reader_grow_status_size_reached
                                             : heif_reader_grow_status_size_beyond_eof;
}

/* The file is a row of boxes, each a size and a name. Once the image's own two have been seen, what
 * is no whole box is data after the end, such as a phone's video. */
static pxw_status find_end(reader *reader, heif_state *state)
{
    uint64_t file_size, at = 0;
    bool has_index = false, has_data = false;
    TRY(input_measure(&reader->input, &file_size, reader->fault));
    for (uint8_t box[2 * BOX_HEADER_SIZE] = {0}; at < file_size;) {
        input_seek(&reader->input, (int64_t)at);
        size_t got = input_read(&reader->input, box, sizeof box);
        uint64_t size = big_endian(box, 4);
        bool is_data = !memcmp(box + 4, "mdat", 4), is_index = !memcmp(box + 4, "meta", 4);
        if (size == 1)
            size = (uint64_t)big_endian(box + 8, 4) << 32 | big_endian(box + 12, 4);
        else if (size == 0 && is_data)
            size = file_size - at;
        if (got < BOX_HEADER_SIZE || size < BOX_HEADER_SIZE || size > file_size - at) {
            if (has_index && has_data && (got < BOX_HEADER_SIZE || !is_data))
                break;
            return input_ended(&reader->input, reader->fault);
        }
        if (is_index && size > MAX_METADATA)
            return reader_refuse_header(reader, MAX_METADATA);
        if (!memcmp(box + 4, "moov", 4))
            reader_warn_of_animation(reader);
        has_index |= is_index;
        has_data |= is_data;
        at += size;
    }
    state->end = (int64_t)at;
    input_seek(&reader->input, 0);
    return PXW_OK;
}

/* EXIF starts with the offset of its header. */
static pxw_status add_block(reader *reader, bool is_exif, const uint8_t *bytes, size_t size)
{
    if (!is_exif)
        return blob_fill_once(&reader->metadata.xmp, bytes, size, reader->fault);
    size_t start = size < 4 ? size : 4 + (size_t)big_endian(bytes, 4);
    return start < size
               ? metadata_add_exif(&reader->metadata, bytes + start, size - start, reader->fault)
               : PXW_OK;
}

static pxw_status read_block(reader *reader, const struct heif_image_handle *handle,
                             heif_item_id id)
{
    const char *content = libheif.heif_image_handle_get_metadata_content_type(handle, id);
    bool is_exif = !strcmp(libheif.heif_image_handle_get_metadata_type(handle, id), "Exif");
    size_t size = libheif.heif_image_handle_get_metadata_size(handle, id);
    if (size == 0 || (!is_exif && strcmp(content, "application/rdf+xml") != 0))
        return PXW_OK;
    if (size > MAX_METADATA)
        return reader_refuse_header(reader, MAX_METADATA);
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return OUT_OF_MEMORY(reader->fault);
    pxw_status status =
        libheif_check(reader->fault, libheif.heif_image_handle_get_metadata(handle, id, bytes));
    if (status == PXW_OK)
        status = add_block(reader, is_exif, bytes, size);
    free(bytes);
    return status;
}

static pxw_status read_colours(reader *reader, const struct heif_image_handle *handle)
{
    pxw_metadata *metadata = &reader->metadata;
    size_t size = libheif.heif_image_handle_get_raw_color_profile_size(handle);
    if (size > 0) {
        metadata->profile.bytes = malloc(size);
        if (!metadata->profile.bytes)
            return OUT_OF_MEMORY(reader->fault);
        metadata->profile.size = size;
        return libheif_check(reader->fault, libheif.heif_image_handle_get_raw_color_profile(
                                                handle, metadata->profile.bytes));
    }
    struct heif_color_profile_nclx *codes;
    if (libheif.heif_image_handle_get_nclx_color_profile(handle, &codes).code != heif_error_Ok)
        return PXW_OK;
    uint8_t primaries = (uint8_t)codes->color_primaries;
    uint8_t transfer = (uint8_t)codes->transfer_characteristics;
    libheif.heif_nclx_color_profile_free(codes);
    /* The pixels are RGB of full range by now, whatever the file's matrix. */
    if (primaries != UNSPECIFIED && transfer != UNSPECIFIED)
        metadata->colour =
            (colour_space){.has_code_points = true, .code_points = {primaries, transfer, 0, 1}};
    return PXW_OK;
}

static pxw_status read_metadata(reader *reader, const struct heif_image_handle *handle)
{
    heif_item_id ids[MAX_METADATA_BLOCKS];
    int count = libheif.heif_image_handle_get_list_of_metadata_block_IDs(handle, NULL, ids,
                                                                         MAX_METADATA_BLOCKS);
    for (int i = 0; i < count; i++)
        TRY(read_block(reader, handle, ids[i]));
    /* EXIF only repeats the image's own rotation, so its orientation is reset and not applied. */
    exif_apply(&reader->metadata, true);
    reader->metadata.premultiplied = libheif.heif_image_handle_is_premultiplied_alpha(handle);
    return read_colours(reader, handle);
}

static pxw_status read_shape(reader *reader, const heif_state *state)
{
    const struct heif_image_handle *handle = state->handle;
    /* All of it is decoded, before any crop. */
    int width = libheif.heif_image_handle_get_ispe_width(handle);
    int height = libheif.heif_image_handle_get_ispe_height(handle);
    TRY(reader_set_size(reader, width, height));
    int side = width > height ? width : height;
    if (side < INT32_MAX - CODED_MARGIN)
        libheif.heif_context_set_maximum_image_size_limit(state->file, side + CODED_MARGIN);
    TRY(reader_set_size(reader, libheif.heif_image_handle_get_width(handle),
                        libheif.heif_image_handle_get_height(handle)));
    reader->stored.channels = libheif.heif_image_handle_has_alpha_channel(handle) ? 4 : 3;
    reader->stored.type =
        libheif.heif_image_handle_get_luma_bits_per_pixel(handle) > 8 ? PXW_U16 : PXW_U8;
    return PXW_OK;
}

static pxw_status read_header(reader *reader)
{
    static const struct heif_reader source = {.reader_api_version = 1,
                                              .get_position = get_position,
                                              .read = read_bytes,
                                              .seek = seek,
                                              .wait_for_file_size = reaches};
    heif_state *state = reader->state;
    state->input = &reader->input;
    TRY(find_end(reader, state));
    TRY(libheif_load(reader->fault));
    state->file = libheif.heif_context_alloc();
    if (!state->file)
        return OUT_OF_MEMORY(reader->fault);
    TRY(libheif_check(reader->fault,
                      libheif.heif_context_read_from_reader(state->file, &source, state, NULL)));
    TRY(libheif_check(reader->fault,
                      libheif.heif_context_get_primary_image_handle(state->file, &state->handle)));
    TRY(read_shape(reader, state));
    if (libheif.heif_context_get_number_of_top_level_images(state->file) > 1) {
        warnings_add(reader->warnings, "only the primary one of its images was read");
        reader->unread = "other images";
    } else if (libheif.heif_image_handle_get_number_of_auxiliary_images(
                   state->handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0) {
        reader->unread = "a depth or gain map";
    }
    return read_metadata(reader, state->handle);
}

static pxw_status decode(reader *reader, heif_state *state)
{
    static const enum heif_chroma layouts[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE}};
    const pxw_image *shape = &reader->stored;
    TRY(libheif_check(
        reader->fault,
        libheif.heif_decode_image(state->handle, &state->image, heif_colorspace_RGB,
                                  layouts[shape->type == PXW_U16][shape->channels == 4], NULL)));
    int bits = libheif.heif_image_get_bits_per_pixel_range(state->image, heif_channel_interleaved);
    if (libheif.heif_image_get_width(state->image, heif_channel_interleaved) != shape->width ||
        libheif.heif_image_get_height(state->image, heif_channel_interleaved) != shape->height ||
        (shape->type == PXW_U16 ? bits <= 8 || bits > 16 : bits != 8))
        return DAMAGED(reader, "its image is not of the size or depth that its header states");
    return PXW_OK;
}

static void stretch_row(const uint16_t *from, uint16_t *to, size_t count, int bits)
{
    uint32_t most = (1U << bits) - 1;
    for (size_t i = 0; i < count; i++)
        to[i] = (uint16_t)(((from[i] < most ? from[i] : most) * UINT16_MAX + most / 2) / most);
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    heif_state *state = reader->state;
    TRY(decode(reader, state));
    int stride;
    int bits = libheif.heif_image_get_bits_per_pixel_range(state->image, heif_channel_interleaved);
    const uint8_t *from =
        libheif.heif_image_get_plane_readonly(state->image, heif_channel_interleaved, &stride);
    size_t size = rows_row_size(&reader->stored);
    for (int32_t y = 0; y < reader->stored.height; y++, from += stride) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        if (bits == 8)
            memcpy(row, from, size);
        else
            stretch_row((const uint16_t *)from, (uint16_t *)row, size / 2, bits);
    }
    input_seek(&reader->input, state->end);
    return PXW_OK;
}

static void close_heif(reader *reader)
{
    heif_state *state = reader->state;
    if (state->image)
        libheif.heif_image_release(state->image);
    if (state->handle)
        libheif.heif_image_handle_release(state->handle);
    if (state->file)
        libheif.heif_context_free(state->file);
}

const decoder heif_decoder = {.state_size = sizeof(heif_state),
                              .read_header = read_header,
                              .read_pixels = read_pixels,
                              .close = close_heif};
