/* Writes PNG. libpng writes the chunks, around pixel data that is compressed in bands. */
#include "io/formats/png/band.h"
#include "io/formats/png/metadata.h"
#include <stdlib.h>

typedef struct png_file {
    writer *writer;
    png_structp png;
    uLong checksum;
    pxw_status status;
} png_file;

static void put_data(const png_file *file, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += PNG_MAX_PIECE)
        png_write_chunk(file->png, (png_const_bytep) "IDAT", bytes + at,
                        size - at < PNG_MAX_PIECE ? size - at : PNG_MAX_PIECE);
}

/* Nothing here can longjmp(): chunks are small enough, and a failed write is only noted. */
static void write_band(const band *band, void *shared)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    png_file *file = shared;
    const png_band *state = band->state;
    if (band->index == 0)
        put_data(file, zlib_header, sizeof zlib_header);
    put_data(file, band->bytes, band->size);
    file->checksum =
        adler32_combine(file->checksum, state->checksum, (z_off_t)state->filtered_size);
    if (band->last) {
        uint8_t checksum[4];
        png_save_uint_32(checksum, (png_uint_32)file->checksum);
        put_data(file, checksum, sizeof checksum);
        png_write_chunk(file->png, (png_const_bytep) "IEND", NULL, 0);
    }
}

static void on_error(png_structp png, const char *message)
{
    png_file *file = png_get_error_ptr(png);
    if (file->status == PXW_OK)
        file->status = FAIL(file->writer->fault, PXW_ERROR_UNSUPPORTED, "libpng: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    const png_file *file = png_get_error_ptr(png);
    warnings_add(file->writer->warnings, "libpng: %s", message);
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    png_file *file = png_get_mem_ptr(png);
    void *memory = malloc(size);
    if (!memory)
        file->status = OUT_OF_MEMORY(file->writer->fault);
    return memory;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    writer_put(png_get_io_ptr(png), bytes, size);
}

/* Without this, libpng would take the writer for a FILE and flush that. */
static void leave_buffered(png_structp png)
{
    (void)png;
}

static pxw_status write_header(png_file *file, png_infop info)
{
    static const int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    png_structp png = file->png;
    const pxw_image *shape = &file->writer->source.stored;
    const pxw_metadata *metadata = &file->writer->metadata;
    if (setjmp(png_jmpbuf(png)))
        return file->status;
    png_set_write_fn(png, file->writer, write_bytes, leave_buffered);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1); /* A malformed profile is left out, with a warning. */
    png_set_IHDR(png, info, (png_uint_32)shape->width, (png_uint_32)shape->height,
                 8 * type_size(shape->type), kinds[shape->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (metadata->profile.size)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, metadata->profile.bytes,
                     (png_uint_32)metadata->profile.size);
    if (metadata->profile.size && !png_get_valid(png, info, PNG_INFO_iCCP))
        file->writer->loss = "a profile that libpng refuses";
    png_write_info(png, info);
    png_metadata_write(png, metadata, shape);
    return file->status;
}

static pxw_status write_png(writer *writer)
{
    png_file file = {.writer = writer, .checksum = 1};
    file.png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &file, on_error, on_warning, &file,
                                         allocate, NULL);
    png_infop info = png_create_info_struct(file.png);
    pxw_status status = info ? write_header(&file, info) : OUT_OF_MEMORY(writer->fault);
    band_coder coder = {.rows = png_band_rows(&writer->source.stored),
                        .state_size = sizeof(png_band),
                        .shared = &file,
                        .compress = png_band_compress,
                        .write = write_band,
                        .release = png_band_release};
    if (status == PXW_OK)
        status = bands_write(writer, &coder);
    png_destroy_write_struct(&file.png, &info);
    return status;
}

const encoder png_encoder = {.types = HOLDS(PXW_U8) | HOLDS(PXW_U16),
                             .channels = {1, 2, 3, 4},
                             .colours = HOLDS_PROFILE_OR_HDR,
                             .holds_exif_and_xmp = true,
                             .holds_iptc = true,
                             .holds_comment = true,
                             .write = write_png};
