/* Reads PNG through libpng. */
#include "io/formats/png/metadata.h"
#include <stdlib.h>
#include <string.h>

#define SIGNATURE_SIZE 8
#define CHUNK_FRAME 12 /* Length, name and CRC. */

typedef struct png_state {
    png_structp png;
    png_infop info;
    uint8_t *wide_row;
    int64_t end; /* Of the last chunk. */
    bool in_pixels, end_is_sound;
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

static bool is_chunk_name(const uint8_t *name)
{
    for (int i = 0; i < 4; i++)
        if ((name[i] | ' ') < 'a' || (name[i] | ' ') > 'z')
            return false;
    return true;
}

/* Finds where the file ends, given that no whole chunk but IEND can start at `at`. */
static pxw_status find_end(reader *reader, png_state *state, int64_t at)
{
    static const uint8_t sound[CHUNK_FRAME] = {0,   0,   0,    0,    'I',  'E',
                                               'N', 'D', 0xAE, 0x42, 0x60, 0x82};
    uint8_t found[CHUNK_FRAME] = {0};
    input_seek(&reader->input, at);
    size_t size = input_read(&reader->input, found, sizeof found);
    state->end_is_sound = size == sizeof found && memcmp(found, sound, sizeof sound) == 0;
    state->end = size < sizeof found || memcmp(found + 4, "IEND", 4) == 0 ? at + (int64_t)size : at;
    return reader->input.error ? input_ended(&reader->input, reader->fault) : PXW_OK;
}

/* Metadata may follow the pixels, but the orientation is needed before them. This also finds most
 * files that were cut short before any time is spent on them. */
static pxw_status scan_chunks(reader *reader, png_state *state, png_metadata_scan *scan)
{
    input *input = &reader->input;
    for (int64_t at = SIGNATURE_SIZE, metadata = 0;;) {
        uint8_t head[8], *name = head + 4;
        input_seek(input, at);
        if (input_read(input, head, sizeof head) < sizeof head || !is_chunk_name(name) ||
            memcmp(name, "IEND", 4) == 0)
            return find_end(reader, state, at);
        int64_t size = big_endian(head, 4);
        bool pixels = memcmp(name, "IDAT", 4) == 0, frame = memcmp(name, "fdAT", 4) == 0;
        if (!input_has(input, pixels || frame || size < MAX_METADATA ? size + 4 : MAX_METADATA))
            return pixels ? input_ended(input, reader->fault) : find_end(reader, state, at);
        metadata += (pixels || frame) && size > 0 ? 0 : CHUNK_FRAME + size;
        if (metadata > MAX_METADATA)
            return reader_refuse_header(reader, MAX_METADATA);
        if (memcmp(name, "acTL", 4) == 0) {
            warnings_add(reader->warnings, "this PNG is animated; only its default image is read");
            reader->unread = "later frames";
        }
        scan->past_pixels |= pixels;
        TRY(png_metadata_read(reader, scan, name, (uint32_t)size));
        at += CHUNK_FRAME + size;
    }
}

static pxw_status read_metadata(reader *reader, png_state *state)
{
    int64_t pixels = reader->input.position;
    png_metadata_scan scan = {0};
    pxw_status status = scan_chunks(reader, state, &scan);
    pxw_status finishing = png_metadata_finish(reader, &scan);
    TRY(status);
    TRY(finishing);
    input_seek(&reader->input, pixels);

    png_charp name;
    int method;
    png_bytep profile;
    png_uint_32 size;
    if (png_get_iCCP(state->png, state->info, &name, &method, &profile, &size))
        return blob_fill_once(&reader->metadata.profile, profile, size, reader->fault);
    if (scan.has_profile)
        reader_pass_over(reader, "a profile that is not used");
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
    return read_metadata(reader, state);
}

static pxw_status read_header(reader *reader)
{
    png_state *state = reader->state;
    uint8_t start[SIGNATURE_SIZE + 8];
    if (input_peek(&reader->input, start, sizeof start) == sizeof start &&
        memcmp(start + SIGNATURE_SIZE + 4, "CgBI", 4) == 0)
        return UNSUPPORTED(reader,
                           "this is Apple's CgBI variant of PNG, which pixweft does not read");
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
    /* With the last row, libpng has checked the pixels' own checksums. */
    if (state->end_is_sound)
        png_read_end(png, NULL);
    else
        reader_warn_of_end_marker(reader);
    input_seek(&reader->input, state->end);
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

const decoder png_decoder = {.state_size = sizeof(png_state),
                             .read_header = read_header,
                             .read_pixels = read_pixels,
                             .close = release,
                             .streams = true};
