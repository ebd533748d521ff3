#include "tests/io/makers.h"

#include <jpeglib.h>
#include <stdlib.h>
#include <zlib.h>

bytes png_chunk(const char *name, bytes data)
{
    bytes chunk = {0};
    add_big(&chunk, (uint32_t)data.size, 4);
    add(&chunk, name, 4);
    add(&chunk, data.data, data.size);
    add_big(&chunk, (uint32_t)crc32_z(0, chunk.data + 4, chunk.size - 4), 4);
    return chunk;
}

static bytes deflated(bytes plain)
{
    uLong size = compressBound(plain.size);
    uint8_t *data = lasting(size);
    cr_assert_eq(compress(data, &size, plain.data, plain.size), Z_OK);
    return bytes_of(data, size);
}

bytes png_text(char kind, const char *keyword, bytes text)
{
    bytes data = bytes_of(keyword, strlen(keyword) + 1);
    if (kind == 't')
        return png_chunk("tEXt", then(data, text));
    if (kind == 'z')
        return png_chunk("zTXt", then(then(data, TEXT("\0")), deflated(text)));
    add_big(&data, kind == 'I', 1);
    ADD(&data, "\0en\0\0");
    return png_chunk("iTXt", then(data, kind == 'I' ? deflated(text) : text));
}

bytes raw_profile(bytes block)
{
    char line[32];
    bytes text = bytes_of(line, (size_t)snprintf(line, sizeof line, "\nface\n%8zu", block.size));
    for (size_t i = 0; i < block.size; i++)
        add(&text, line,
            (size_t)snprintf(line, sizeof line, "%s%02x", i % 36 ? "" : "\n", block.data[i]));
    return text;
}

bytes make_png(png_recipe recipe)
{
    bytes header = {0}, file = TEXT("\x89PNG\r\n\x1A\n");
    add_big(&header, recipe.width, 4);
    add_big(&header, recipe.height, 4);
    add_big(&header, recipe.depth << 8 | recipe.kind, 2);
    add_big(&header, recipe.interlaced, 3);
    bytes parts[] = {png_chunk("IHDR", header), recipe.before,
                     png_chunk("IDAT", deflated(recipe.rows)), recipe.after,
                     png_chunk("IEND", TEXT(""))};
    for (size_t i = 0; i < COUNT(parts); i++)
        add(&file, parts[i].data, parts[i].size);
    return file;
}

static bytes compress_jpeg(const pxw_image *image, jpeg_kind kind, baseline_recipe recipe)
{
    static const jpeg_scan_info scans[] = {
        {1, {0}, 0, 63, 0, 0}, {1, {1}, 0, 63, 0, 0}, {1, {2}, 0, 63, 0, 0}};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = (JDIMENSION)image->width;
    jpeg.image_height = (JDIMENSION)image->height;
    jpeg.input_components = image->channels;
    jpeg.in_color_space = image->channels == 1   ? JCS_GRAYSCALE
                          : image->channels == 3 ? JCS_RGB
                                                 : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, recipe.quality, TRUE);
    if (kind == YCCK)
        jpeg_set_colorspace(&jpeg, JCS_YCCK);
    for (int c = 0; c < jpeg.num_components; c++)
        jpeg.comp_info[c].h_samp_factor = jpeg.comp_info[c].v_samp_factor = 1;
    jpeg.comp_info[0].h_samp_factor = recipe.across;
    jpeg.comp_info[0].v_samp_factor = recipe.down;
    jpeg.restart_interval = recipe.restart_interval;
    jpeg.optimize_coding = recipe.own_codes;
    jpeg.arith_code = kind == ARITHMETIC;
    if (kind == PROGRESSIVE)
        jpeg_simple_progression(&jpeg);
    if (kind == SCAN_FOR_EACH_COMPONENT) {
        jpeg.scan_info = scans;
        jpeg.num_scans = COUNT(scans);
    }
    jpeg_start_compress(&jpeg, TRUE);
    for (int64_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(
            &jpeg, &(JSAMPROW){(JSAMPROW)image->channel[0].data + y * image->channel[0].row_stride},
            1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    bytes file = bytes_of(data, size);
    free(data);
    return file;
}

bytes make_jpeg(const pxw_image *image, jpeg_kind kind)
{
    return compress_jpeg(image, kind, (baseline_recipe){100, .across = 1, .down = 1});
}

bytes make_baseline(const pxw_image *image, baseline_recipe recipe)
{
    return compress_jpeg(image, BASELINE, recipe);
}

bytes with_segment(bytes jpeg, uint32_t marker, bytes data)
{
    bytes segment = {0};
    add_big(&segment, marker << 16 | ((uint32_t)data.size + 2), 4);
    add(&segment, data.data, data.size);
    return inserted(jpeg, 2, segment);
}

bytes make_exif(uint32_t orientation, bool big_endian)
{
    /* The TIFF header, then one directory with one short, as pairs of a value and its size. */
    const uint32_t fields[][2] = {{42, 2}, {8, 4},           {1, 2}, {0x112, 2}, {3, 2},
                                  {1, 4},  {orientation, 2}, {0, 2}, {0, 4}};
    bytes exif = big_endian ? TEXT("MM") : TEXT("II");
    for (size_t i = 0; i < COUNT(fields); i++)
        (big_endian ? add_big : add_little)(&exif, fields[i][0], (int)fields[i][1]);
    return exif;
}

bytes make_profile(const char *space, uint32_t size)
{
    bytes profile = {0};
    add_big(&profile, size, 4);
    ADD(&profile, "none\2\x10\0\0mntr");
    add(&profile, space, 4);
    ADD(&profile, "XYZ \0\0\0\0\0\0\0\0\0\0\0\0acsp");
    add(&profile, NULL, 68 - profile.size);
    ADD(&profile, "\0\0\xF6\xD6\0\1\0\0\0\0\xD3\x2D"); /* D50 */
    add(&profile, NULL, 132 - profile.size);
    while (profile.size < size)
        add_big(&profile, (uint32_t)profile.size * 2654435761U, 4);
    return profile;
}

bytes make_npy(const char *descr, const char *order, const char *shape, const void *data,
               size_t size)
{
    char text[256];
    int length =
        snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr,
                 order, shape);
    bytes file = TEXT("\x93NUMPY\1\0");
    add_little(&file, (uint32_t)length, 2);
    add(&file, text, (size_t)length);
    add(&file, data, size);
    return file;
}

bytes make_bmp_header(uint32_t info_size, int32_t width, int32_t height, uint32_t bits,
                      uint32_t compression, uint32_t gap)
{
    const uint32_t fields[] = {0,
                               0,
                               14 + info_size + gap,
                               info_size,
                               (uint32_t)width,
                               (uint32_t)height,
                               1 | bits << 16,
                               compression};
    bytes file = TEXT("BM");
    add(&file, fields, sizeof fields);
    add(&file, NULL, 14 + info_size - file.size);
    return file;
}

bytes make_tga_header(uint32_t kind, uint32_t width, uint32_t height, uint32_t bits,
                      uint32_t descriptor)
{
    bytes file = {0};
    add_big(&file, kind, 3);
    add(&file, NULL, 9);
    add_little(&file, width | height << 16, 4);
    add_little(&file, bits | descriptor << 8, 2);
    return file;
}
