/* Our own parsers of EXIF, XMP and PNG's chunks. A CRC would stop nearly every mutation, so the
 * input becomes one chunk of a sound PNG, whose metadata is then carried to another format. */
#include "tests/fuzz/fuzz.h"
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static void put_number(FILE *file, uLong number)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        (void)fputc((int)(number >> shift & 0xFF), file);
}

static void put_chunk(FILE *file, const char *name, const char *keyword, const void *data,
                      size_t size)
{
    size_t keyword_size = keyword ? strlen(keyword) + 1 : 0;
    const void *parts[] = {name, keyword ? keyword : "", data};
    size_t sizes[] = {4, keyword_size, size};
    uLong crc = 0;
    put_number(file, keyword_size + size);
    for (int i = 0; i < 3; i++) {
        (void)fwrite(parts[i], 1, sizes[i], file);
        crc = crc32_z(crc, parts[i], sizes[i]);
    }
    put_number(file, crc);
}

/* Two gray pixels. The first byte picks the chunk, unless it starts a TIFF header. */
static void write_png(FILE *file, const uint8_t *data, size_t size)
{
    static const char *const chunks[][2] = {{"tEXt", "Raw profile type exif"},
                                            {"zTXt", "Raw profile type APP1"},
                                            {"iTXt", "Raw profile type xmp"},
                                            {"iTXt", "XML:com.adobe.xmp"},
                                            {"cHRM"},
                                            {"gAMA"},
                                            {"pHYs"},
                                            {"cICP"}};
    static const uint8_t on_its_side[] = "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0";
    (void)fputs("\x89PNG\r\n\x1A\n", file);
    put_chunk(file, "IHDR", NULL, "\0\0\0\2\0\0\0\1\x08\0\0\0\0", 13);
    const char *const *chunk = chunks[data[0] % 8];
    if (data[0] == 'I' || data[0] == 'M')
        put_chunk(file, "eXIf", NULL, data, size);
    else
        put_chunk(file, chunk[0], chunk[1], data + 1, size - 1);
    if (data[0] & 0x80)
        put_chunk(file, "eXIf", NULL, on_its_side, sizeof on_its_side);
    uint8_t rows[32];
    uLong rows_size = sizeof rows;
    compress(rows, &rows_size, (const uint8_t *)"\0ab", 3);
    put_chunk(file, "IDAT", NULL, rows, rows_size);
    put_chunk(file, "IEND", NULL, "", 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const pxw_format formats[] = {PXW_FORMAT_PNG, PXW_FORMAT_JPEG, PXW_FORMAT_BMP,
                                         PXW_FORMAT_EXR};
    pxw_save_params params;
    pxw_save_params_init(&params, sizeof params);
    params.format = formats[size % 4];
    params.keep_exif_and_xmp = true;
    if (size == 0 || !pxw_format_writable(params.format))
        return 0;
    /* Most seeds are whole files, which are of use from their EXIF on. */
    const uint8_t *exif = memmem(data, size, "MM\0*", 4);
    char *input;
    size_t input_size, output_size;
    FILE *file = open_memstream(&input, &input_size);
    write_png(file, exif ? exif : data, exif ? size - (size_t)(exif - data) : size);
    (void)fclose(file);

    pxw_io *io = pxw_io_create();
    pxw_image shape;
    if (pxw_open_memory(io, input, input_size, NULL, &shape) != PXW_OK)
        abort();
    uint8_t pixels[2];
    pxw_image image =
        pxw_view_interleaved(pixels, shape.width, shape.height, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    params.metadata = pxw_input_metadata(io);
    void *output;
    if (pxw_read_pixels(io, &image) != PXW_OK ||
        pxw_save_memory(io, &output, &output_size, &image, &params) != PXW_OK ||
        pxw_open_memory(io, output, output_size, NULL, &shape) != PXW_OK ||
        shape.width != image.width)
        abort();
    pxw_io_destroy(io);
    free(output);
    free(input);
    return 0;
}
