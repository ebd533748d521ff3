/* Writes PNG. libpng writes the chunks; the rows are filtered and deflated in strips, which
 * together are one zlib stream. */
#include "io/codec.h"
#include "io/handle.h"
#include "io/rows.h"
#include "io/strips.h"
#include <png.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define STRIP_BYTES ((size_t)512 << 10)
#define MAX_PIECE ((size_t)1 << 24) /* zlib and chunks count in 32 bits. */

typedef struct png_file {
    writer *writer;
    png_structp png;
    uLong checksum;
    pxw_status status;
} png_file;

typedef struct png_strip {
    z_stream zlib;
    uint8_t *filtered;
    size_t filtered_size;
    uLong checksum;
} png_strip;

static void filter_paeth(uint8_t *restrict out, const uint8_t *row, const uint8_t *above,
                         size_t size, size_t pixel)
{
    for (size_t i = 0; i < pixel; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = pixel; i < size; i++) {
        int16_t a = row[i - pixel], b = above[i], c = above[i - pixel];
        int16_t pa = (int16_t)abs(b - c), pb = (int16_t)abs(a - c),
                pc = (int16_t)abs(a + b - c - c);
        out[i] = (uint8_t)(row[i] - (pa <= pb && pa <= pc ? a : pb <= pc ? b : c));
    }
}

static pxw_status compress_strip(strip *strip, const void *shared)
{
    (void)shared;
    png_strip *state = strip->state;
    const pxw_image *shape = &strip->feed.stored;
    size_t size = rows_row_size(shape), sample = pxw_type_size(shape->type);
    if (!state->filtered) {
        state->filtered = malloc((size + 1) * (STRIP_BYTES / size + 1) + 2 * size);
        if (!state->filtered || deflateInit2(&state->zlib, 1, Z_DEFLATED, -15, 8, Z_RLE) != Z_OK)
            return OUT_OF_MEMORY(&strip->report);
    }
    uint8_t *rows = state->filtered + (size + 1) * (STRIP_BYTES / size + 1);
    memset(rows + size, 0, size);
    for (int32_t y = strip->top ? -1 : 0; y < strip->rows; y++) {
        const uint8_t *row;
        TRY(feed_row(&strip->feed, strip->top + y, &row));
        rows_swap_bytes(rows + (size_t)(y & 1) * size, row, size / sample, sample);
        if (y < 0)
            continue;
        state->filtered[(size_t)y * (size + 1)] = PNG_FILTER_VALUE_PAETH;
        filter_paeth(state->filtered + (size_t)y * (size + 1) + 1, rows + (size_t)(y & 1) * size,
                     rows + (size_t)(~y & 1) * size, size, sample * (size_t)shape->channels);
    }
    state->filtered_size = (size + 1) * (size_t)strip->rows;
    state->checksum = adler32_z(1, state->filtered, state->filtered_size);
    deflateReset(&state->zlib);
    TRY(strip_reserve(strip, deflateBound(&state->zlib, state->filtered_size) + 64));
    state->zlib.next_in = state->filtered;
    state->zlib.avail_in = (uInt)state->filtered_size;
    state->zlib.next_out = strip->bytes;
    state->zlib.avail_out = (uInt)strip->capacity;
    deflate(&state->zlib, strip->last ? Z_FINISH : Z_SYNC_FLUSH);
    strip->size = state->zlib.total_out;
    return PXW_OK;
}

static void put_data(const png_file *file, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += MAX_PIECE)
        png_write_chunk(file->png, (png_const_bytep) "IDAT", bytes + at,
                        size - at < MAX_PIECE ? size - at : MAX_PIECE);
}

/* Nothing here can longjmp(): chunks are small enough, and a failed write is only noted. */
static void write_strip(const strip *strip, void *shared)
{
    png_file *file = shared;
    const png_strip *state = strip->state;
    if (strip->index == 0)
        put_data(file, (const uint8_t[]){0x78, 0x01}, 2);
    put_data(file, strip->bytes, strip->size);
    file->checksum =
        adler32_combine(file->checksum, state->checksum, (z_off_t)state->filtered_size);
    if (strip->last) {
        uint8_t checksum[4];
        png_save_uint_32(checksum, (png_uint_32)file->checksum);
        put_data(file, checksum, sizeof checksum);
        png_write_chunk(file->png, (png_const_bytep) "IEND", NULL, 0);
    }
}

static void release_strip(void *state)
{
    deflateEnd(&((png_strip *)state)->zlib);
    free(((png_strip *)state)->filtered);
}

static void on_error(png_structp png, const char *message)
{
    png_file *file = png_get_error_ptr(png);
    if (file->status == PXW_OK)
        file->status = FAIL(file->writer->report, PXW_ERROR_UNSUPPORTED, "libpng: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    const png_file *file = png_get_error_ptr(png);
    io_warn(file->writer->io, "libpng: %s", message);
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_file *file = png_get_mem_ptr(png);
    void *memory = malloc(size);
    if (!memory)
        file->status = OUT_OF_MEMORY(file->writer->report);
    return memory;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    writer_put(png_get_io_ptr(png), bytes, size);
}

static pxw_status write_header(png_file *file, png_infop info)
{
    static const int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    png_structp png = file->png;
    const pxw_image *shape = &file->writer->feed.stored;
    const pxw_save_params *params = &file->writer->params;
    if (setjmp(png_jmpbuf(png)))
        return file->status;
    png_set_write_fn(png, file->writer, write_bytes, NULL);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1); /* A malformed profile is left out, with a warning. */
    png_set_IHDR(png, info, (png_uint_32)shape->width, (png_uint_32)shape->height,
                 shape->type == PXW_U8 ? 8 : 16, kinds[shape->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (params->profile_size)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, params->profile,
                     (png_uint_32)params->profile_size);
    png_write_info(png, info);
    return file->status;
}

static pxw_status write_png(writer *writer)
{
    png_file file = {.writer = writer, .checksum = 1};
    file.png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &file, on_error, on_warning, &file,
                                         allocate, NULL);
    png_infop info = png_create_info_struct(file.png);
    pxw_status status = info ? write_header(&file, info) : OUT_OF_MEMORY(writer->report);
    strip_coder coder = {.rows = (int32_t)(STRIP_BYTES / rows_row_size(&writer->feed.stored) + 1),
                         .state_size = sizeof(png_strip),
                         .shared = &file,
                         .compress = compress_strip,
                         .write = write_strip,
                         .release = release_strip};
    if (status == PXW_OK)
        status = strips_write(writer, &coder);
    png_destroy_write_struct(&file.png, &info);
    return status;
}

const encoder png_encoder = {HOLDS(PXW_U8) | HOLDS(PXW_U16), {1, 2, 3, 4}, 0, write_png};
