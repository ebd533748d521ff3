/* Reads PNG through libpng. */
#include "io/reader.h"
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SIGNATURE_SIZE 8
#define CHUNK_FRAME 12 /* Length, name and CRC. */

typedef struct png_state {
    png_structp png;
    png_infop info;
    uint8_t *wide_row;
    bool in_pixels;
    pxw_status status; /* Of the failure that a longjmp() is about to report. */
} png_state;

static _Noreturn void stop(png_structp png, pxw_status status)
{
    png_state *state = ((reader *)png_get_error_ptr(png))->state;
    state->status = status;
    png_longjmp(png, 1);
}

static void on_error(png_structp png, const char *message)
{
    reader *reader = png_get_error_ptr(png);
    const png_state *state = reader->state;
    stop(png, state->status ? state->status : DAMAGED(reader, "damaged PNG: %s", message));
}

static void on_warning(png_structp png, const char *message)
{
    /* A fault in the stream's last bytes, such as a wrong checksum, is only a warning to libpng.
     * Of the warnings on pixel data, just those about a surplus are harmless. */
    if (strncmp(message, "IDAT", 4) == 0 && !strstr(message, "Too m") && !strstr(message, "Extra"))
        on_error(png, message);
    reader *reader = png_get_error_ptr(png);
    warnings_add(reader->warnings, "a flaw in the PNG was passed over: %s", message);
}

/* Left to itself, libpng would drop the profile and carry on. */
static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    reader *reader = png_get_mem_ptr(png);
    void *memory = malloc(size);
    if (!memory)
        ((png_state *)reader->state)->status = OUT_OF_MEMORY(reader->fault);
    return memory;
}

static void read_bytes(png_structp png, png_bytep buffer, size_t size)
{
    reader *reader = png_get_io_ptr(png);
    const png_state *state = reader->state;
    pxw_status status = !state->in_pixels && reader->input.position > MAX_METADATA
                            ? reader_refuse_header(reader, MAX_METADATA)
                            : input_need(&reader->input, buffer, size, reader->fault);
    if (status != PXW_OK)
        stop(png, status);
}

static pxw_status read_exif(reader *reader, uint32_t size)
{
    uint8_t *chunk = malloc((size_t)size + 4);
    if (!chunk)
        return OUT_OF_MEMORY(reader->fault);
    pxw_status status = input_need(&reader->input, chunk, (size_t)size + 4, reader->fault);
    /* libpng warns of a wrong CRC when it comes by. */
    if (status == PXW_OK &&
        crc32(crc32(0, (const Bytef *)"eXIf", 4), chunk, size) == png_get_uint_32(chunk + size))
        status = reader_orient(reader, chunk, size);
    free(chunk);
    return status;
}

/* The orientation may follow the pixels, but is needed before them. This also finds a file that
 * was cut short before any time is spent on it. */
static pxw_status scan_chunks(reader *reader)
{
    int64_t at = SIGNATURE_SIZE, metadata = 0;
    bool oriented = false;
    uint8_t head[8] = {0};
    while (memcmp(head + 4, "IEND", 4) != 0) {
        input_seek(&reader->input, at);
        TRY(input_need(&reader->input, head, sizeof head, reader->fault));
        uint32_t size = png_get_uint_32(head);
        at += CHUNK_FRAME + (int64_t)size;
        if (reader->input.size >= 0 && at > reader->input.size)
            return input_ended(&reader->input, reader->fault);
        bool pixels = memcmp(head + 4, "IDAT", 4) == 0 || memcmp(head + 4, "fdAT", 4) == 0;
        metadata += pixels && size > 0 ? 0 : CHUNK_FRAME + (int64_t)size;
        if (metadata > MAX_METADATA)
            return reader_refuse_header(reader, MAX_METADATA);
        if (memcmp(head + 4, "acTL", 4) == 0) {
            warnings_add(reader->warnings, "this PNG is animated; only its default image is read");
            reader->unread = "later frames";
        }
        if (memcmp(head + 4, "eXIf", 4) == 0 && !oriented) {
            TRY(read_exif(reader, size));
            oriented = true;
        }
    }
    return PXW_OK;
}

static pxw_status keep_profile(reader *reader, const png_state *state)
{
    png_charp name;
    int method;
    png_bytep profile;
    png_uint_32 size;
    if (!png_get_iCCP(state->png, state->info, &name, &method, &profile, &size))
        return PXW_OK;
    reader->metadata.profile = malloc(size);
    if (!reader->metadata.profile)
        return OUT_OF_MEMORY(reader->fault);
    memcpy(reader->metadata.profile, profile, size);
    reader->metadata.profile_size = size;
    return PXW_OK;
}

static pxw_status describe(reader *reader, png_state *state)
{
    png_structp png = state->png;
    png_set_read_fn(png, reader, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, MAX_METADATA);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    /* Skip, without inflating them, all ancillary chunks but tRNS and iCCP. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
    png_read_info(png, state->info);
    TRY(state->status);
    TRY(reader_set_size(reader, png_get_image_width(png, state->info),
                        png_get_image_height(png, state->info)));
    int kind = png_get_color_type(png, state->info);
    bool alpha = kind & PNG_COLOR_MASK_ALPHA || png_get_valid(png, state->info, PNG_INFO_tRNS);
    reader->stored.channels = (kind & PNG_COLOR_MASK_COLOR ? 3 : 1) + alpha;
    reader->stored.type = png_get_bit_depth(png, state->info) == 16 ? PXW_U16 : PXW_U8;

    int64_t pixels = reader->input.position;
    TRY(scan_chunks(reader));
    input_seek(&reader->input, pixels);
    return keep_profile(reader, state);
}

static pxw_status read_header(reader *reader)
{
    png_state *state = reader->state;
    state->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning,
                                          reader, allocate, NULL);
    state->info = png_create_info_struct(state->png);
    if (!state->info)
        return OUT_OF_MEMORY(reader->fault);
    if (setjmp(png_jmpbuf(state->png)))
        return state->status;
    return describe(reader, state);
}

static pxw_status read_rows(png_structp png, row_sink *sink)
{
    for (int32_t y = 0; y < sink->stored.height; y++) {
        uint8_t *row;
        TRY(row_sink_get(sink, y, &row));
        png_read_row(png, row, NULL);
    }
    return PXW_OK;
}

/* libpng fills a whole row's worth of bytes even for a pass that has fewer pixels. */
static pxw_status read_passes(png_structp png, row_sink *sink, uint8_t *wide_row)
{
    int32_t width = sink->whole.width, height = sink->whole.height;
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        if (PNG_PASS_START_COL(pass) >= width || PNG_PASS_START_ROW(pass) >= height)
            continue;
        TRY(row_sink_interlace(sink, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                               PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)));
        for (int32_t y = 0; y < sink->stored.height; y++) {
            uint8_t *row;
            TRY(row_sink_get(sink, y, &row));
            png_read_row(png, wide_row, NULL);
            memcpy(row, wide_row, rows_row_size(&sink->stored));
        }
    }
    return PXW_OK;
}

static pxw_status decode(reader *reader, png_state *state, row_sink *sink)
{
    png_structp png = state->png;
    state->in_pixels = true;
    png_set_expand(png);
    png_set_swap(png);
    png_read_update_info(png, state->info);
    size_t row_size = rows_row_size(&reader->stored);
    if (png_get_rowbytes(png, state->info) != row_size)
        return DAMAGED(reader, "damaged PNG: its transparency does not fit its colour type");
    if (png_get_interlace_type(png, state->info) == PNG_INTERLACE_NONE) {
        TRY(read_rows(png, sink));
    } else {
        state->wide_row = png_malloc(png, row_size);
        TRY(read_passes(png, sink, state->wide_row));
    }
    png_read_end(png, NULL);
    return state->status;
}

static pxw_status read_pixels(reader *reader, row_sink *sink)
{
    png_state *state = reader->state;
    if (setjmp(png_jmpbuf(state->png)))
        return state->status;
    return decode(reader, state, sink);
}

static void release(reader *reader)
{
    png_state *state = reader->state;
    png_free(state->png, state->wide_row);
    png_destroy_read_struct(&state->png, &state->info, NULL);
}

const decoder png_decoder = {sizeof(png_state), read_header, read_pixels, release, NULL};
