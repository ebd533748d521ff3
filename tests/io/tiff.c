#include "tests/io/makers.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <tiffio.h>
#include <unistd.h>

typedef struct tiff_recipe {
    uint32_t width, height;
    int samples, bits, photometric;
    const void *data; /* Whole rows; with `planar`, one plane after another. */
    bool planar;
    uint32_t tile;
    int format, compression, pages;
    const char *mode;
    void (*add_tags)(TIFF *tiff);
} tiff_recipe;

static void write_blocks(TIFF *tiff, const tiff_recipe *recipe)
{
    size_t row_size = (size_t)TIFFScanlineSize(tiff), pixel = row_size / recipe->width;
    const uint8_t *row = recipe->data;
    uint16_t planes = recipe->planar ? (uint16_t)recipe->samples : 1;
    for (uint16_t plane = 0; plane < planes; plane++) {
        uint8_t *tile = recipe->tile ? lasting((size_t)TIFFTileSize(tiff)) : NULL;
        for (uint32_t y = 0; !tile && y < recipe->height; y++)
            cr_assert_eq(
                TIFFWriteScanline(tiff, bytes_of(row + y * row_size, row_size).data, y, plane), 1);
        for (uint32_t y = 0; tile && y < recipe->height; y += recipe->tile) {
            for (uint32_t x = 0; x < recipe->width; x += recipe->tile) {
                uint32_t width =
                    recipe->width - x < recipe->tile ? recipe->width - x : recipe->tile;
                for (size_t i = 0; i < recipe->tile && y + i < recipe->height; i++)
                    memcpy(tile + i * recipe->tile * pixel, row + (y + i) * row_size + x * pixel,
                           width * pixel);
                cr_assert_gt(TIFFWriteTile(tiff, tile, x, y, 0, plane), 0);
            }
        }
        row += row_size * recipe->height;
    }
}

static bytes make_tiff(tiff_recipe recipe)
{
    int descriptor = memfd_create("tiff", 0);
    TIFF *tiff = TIFFFdOpen(dup(descriptor), "made", recipe.mode ? recipe.mode : "w");
    for (int page = 0; page == 0 || page < recipe.pages; page++) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, recipe.width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, recipe.height);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, recipe.samples);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, recipe.bits);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, recipe.photometric);
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, recipe.format ? recipe.format : SAMPLEFORMAT_UINT);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION,
                     recipe.compression ? recipe.compression : COMPRESSION_NONE);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                     recipe.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, recipe.tile ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                     recipe.tile ? recipe.tile : 16);
        if (recipe.tile)
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, recipe.tile);
        if (recipe.add_tags)
            recipe.add_tags(tiff);
        write_blocks(tiff, &recipe);
        cr_assert(TIFFWriteDirectory(tiff));
    }
    TIFFClose(tiff);
    bytes file = {0};
    add(&file, NULL, (size_t)lseek(descriptor, 0, SEEK_END));
    cr_assert_eq(pread(descriptor, file.data, file.size, 0), (ssize_t)file.size);
    close(descriptor);
    return file;
}

/* Two pixels in a row, uncompressed. */
static tiff_recipe pair(int samples, int bits, int photometric, const void *data)
{
    return (tiff_recipe){.width = 2, .height = 1, samples, bits, photometric, data};
}

static bytes pair_with(void (*add_tags)(TIFF *))
{
    tiff_recipe recipe = pair(1, 8, PHOTOMETRIC_MINISBLACK, "ab");
    recipe.add_tags = add_tags;
    return make_tiff(recipe);
}

static tiff_recipe recipe_of(const pxw_image *rgb)
{
    return (tiff_recipe){.width = (uint32_t)rgb->width,
                         (uint32_t)rgb->height,
                         3,
                         8 * (int)pxw_type_size(rgb->type),
                         PHOTOMETRIC_RGB,
                         rgb->channel[0].data};
}

Test(tiff, every_arrangement_gives_the_same_pixels)
{
    static const char *const modes[] = {"wl", "wb", "wl8", "wb8"};
    static const int compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS};
    for (pxw_type type = PXW_U8; type <= PXW_F32; type++) {
        pxw_image image = pattern(37, 21, 3, type);
        for (size_t kind = 0; kind < 16; kind++) {
            pxw_image stored = in_layout(&image, kind & 1 ? PXW_PLANAR : PXW_INTERLEAVED);
            tiff_recipe recipe = recipe_of(&stored);
            recipe.planar = kind & 1;
            recipe.tile = kind & 2 ? 16 : 0;
            recipe.mode = modes[kind / 4];
            recipe.compression = compressions[kind % 3];
            recipe.format = type >= PXW_F16 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
            pxw_image got = load(make_tiff(recipe), NULL);
            cr_expect(same_image(&got, &image), "type %d, kind %zu", type, kind);
            cr_expect(!warned("") && !pxw_input_unread(test_io()));
        }
    }
}

static void add_palette(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_COLORMAP, (uint16_t[]){0, 0x0A0A, 0, 0xFFFF},
                 (uint16_t[]){0, 0x1414, 0, 0}, (uint16_t[]){0, 0x1E1E, 0, 0x8080});
}

Test(tiff, other_samples_become_plain_ones)
{
    EXPECT_U8(load(make_tiff(pair(1, 1, PHOTOMETRIC_MINISWHITE, "\x80")), NULL), 2, 1, 1, 0, 255);
    EXPECT_U8(load(make_tiff(pair(1, 4, PHOTOMETRIC_MINISBLACK, "\x1F")), NULL), 2, 1, 1, 17, 255);
    EXPECT_U8(load(make_tiff(pair(2, 8, PHOTOMETRIC_MINISWHITE, "\1\2\3\4")), NULL), 2, 1, 2, 254,
              2, 252, 4);
    EXPECT_U16(load(make_tiff(pair(1, 12, PHOTOMETRIC_MINISBLACK, "\x00\x1F\xFF")), NULL), 2, 1, 1,
               16, 65535);
    tiff_recipe recipe = pair(1, 2, PHOTOMETRIC_PALETTE, "\x70");
    recipe.add_tags = add_palette;
    EXPECT_U8(load(make_tiff(recipe), NULL), 2, 1, 3, 10, 20, 30, 255, 0, 128);
    EXPECT_U8(load(make_tiff(pair(4, 8, PHOTOMETRIC_SEPARATED, "\xFF\0\0\0\0\0\xFF\x37")), NULL), 2,
              1, 3, 0, 255, 255, 200, 200, 0);
    cr_expect(warned("CMYK") && pxw_input_unread(test_io()));
    recipe = pair(1, 64, PHOTOMETRIC_MINISBLACK, (double[]){0.1, -3});
    recipe.format = SAMPLEFORMAT_IEEEFP;
    EXPECT_F32(load(make_tiff(recipe), NULL), 2, 1, 1, 0.1F, -3);
    cr_expect(warned("float64") && pxw_input_unread(test_io()));
}

static bytes signed_pair(int bits, const void *data)
{
    tiff_recipe recipe = pair(1, bits, PHOTOMETRIC_MINISBLACK, data);
    recipe.format = SAMPLEFORMAT_INT;
    recipe.mode = "wb";
    return make_tiff(recipe);
}

Test(tiff, signed_and_wide_integers_become_floats_of_the_same_values)
{
    EXPECT_F32(load(signed_pair(8, (int8_t[]){-128, 127}), NULL), 2, 1, 1, -128, 127);
    EXPECT_F32(load(signed_pair(16, (int16_t[]){-9999, 32767}), NULL), 2, 1, 1, -9999, 32767);
    EXPECT_F32(load(signed_pair(32, (int32_t[]){INT32_MIN, 70000}), NULL), 2, 1, 1, -0x1p31F,
               70000);
    cr_expect(!warned("") && !pxw_input_unread(test_io()));
    bytes wide = make_tiff(pair(1, 32, PHOTOMETRIC_MINISBLACK, (uint32_t[]){UINT32_MAX, 1}));
    EXPECT_F32(load(wide, NULL), 2, 1, 1, 0x1p32F, 1);
    cr_expect(warned("rounded") && pxw_input_unread(test_io()));
}

Test(tiff, of_more_samples_the_first_four_are_read)
{
    for (int planar = 0; planar < 2; planar++) {
        tiff_recipe recipe =
            pair(6, 8, PHOTOMETRIC_MINISBLACK, planar ? "aAbBcCdDeEfF" : "abcdefABCDEF");
        recipe.planar = planar;
        EXPECT_U8(load(make_tiff(recipe), NULL), 2, 1, 4, 'a', 'b', 'c', 'd', 'A', 'B', 'C', 'D');
        cr_expect(warned("4 of its 6") && pxw_input_unread(test_io()));
    }
}

static void keep_all_chroma(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPRIGHT);
}

static void convert_in_jpeg(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

Test(tiff, ycbcr_becomes_rgb)
{
    tiff_recipe recipe = pair(3, 8, PHOTOMETRIC_YCBCR, "\x10\x80\x80\x4C\x55\xFF");
    recipe.add_tags = keep_all_chroma;
    for (recipe.tile = 0; recipe.tile <= 32; recipe.tile += 32)
        EXPECT_U8(load(make_tiff(recipe), NULL), 2, 1, 3, 254, 0, 0, 16, 16, 16);
    recipe = pair(3, 8, PHOTOMETRIC_YCBCR, "\xC8\x32\x14\xC8\x32\x14");
    recipe.compression = COMPRESSION_JPEG;
    recipe.add_tags = convert_in_jpeg;
    const uint8_t *got = load(make_tiff(recipe), NULL).channel[0].data;
    cr_expect(abs(got[0] - 200) + abs(got[1] - 50) + abs(got[2] - 20) <= 6);
}

static void mark_as_dng(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_DNGVERSION, "\1\4\0\0");
}

static void mark_as_thumbnail(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    TIFFSetField(tiff, TIFFTAG_SUBIFD, 1, (uint64_t[]){0});
}

Test(tiff, kinds_that_are_not_read_are_named)
{
    tiff_recipe recipe = pair(1, 16, PHOTOMETRIC_MINISBLACK, "abcd");
    recipe.format = SAMPLEFORMAT_COMPLEXINT;
    refuses(make_tiff(recipe), PXW_ERROR_UNSUPPORTED, "complex");
    refuses(make_tiff(pair(1, 64, PHOTOMETRIC_MINISBLACK, "abcdefghijklmnop")),
            PXW_ERROR_UNSUPPORTED, "64-bit integers");
    refuses(make_tiff(pair(3, 8, PHOTOMETRIC_CIELAB, "abcdef")), PXW_ERROR_UNSUPPORTED, "Lab");
    refuses(pair_with(mark_as_dng), PXW_ERROR_UNSUPPORTED, "camera raw (DNG)");
    refuses(pair_with(mark_as_thumbnail), PXW_ERROR_UNSUPPORTED, "camera raw (NEF");
}

/* The entry is the tag's number, then a type and a count, which precede its value. */
static bytes with_value(bytes file, uint16_t tag, uint16_t value)
{
    bytes changed = bytes_of(file.data, file.size);
    memcpy(changed.data + find(file, (uint16_t[]){tag, TIFF_SHORT, 1, 0}, 8) + 8, &value, 2);
    return changed;
}

static void add_huge_profile(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, 33 << 20, lasting(33 << 20));
}

Test(tiff, limits_hold_for_tiles_and_metadata)
{
    tiff_recipe recipe = pair(1, 8, PHOTOMETRIC_MINISBLACK, "ab");
    recipe.tile = 256;
    recipe.compression = COMPRESSION_LZW;
    bytes file = make_tiff(recipe);
    pxw_load_params params = load_defaults();
    params.max_pixels = 2;
    EXPECT_U8(load(file, &params), 2, 1, 1, 'a', 'b');
    refuses(with_value(with_value(file, TIFFTAG_TILEWIDTH, 16384), TIFFTAG_TILELENGTH, 16384),
            PXW_ERROR_LIMIT, "tiles of 16384x16384");
    refuses(with_value(with_value(file, TIFFTAG_IMAGEWIDTH, 30000), TIFFTAG_IMAGELENGTH, 30000),
            PXW_ERROR_LIMIT, "max_pixels");
    refuses(pair_with(add_huge_profile), PXW_ERROR_LIMIT, "32 MiB");
}

Test(tiff, damaged_pixels_are_an_error)
{
    pxw_image image = pattern(40, 16, 3, PXW_U8);
    tiff_recipe recipe = recipe_of(&image);
    recipe.compression = COMPRESSION_ADOBE_DEFLATE;
    bytes file = make_tiff(recipe);
    memset(file.data + 8, 0xFF, 100);
    refuses(file, PXW_ERROR_DAMAGED, "damaged TIFF");
    /* libjpeg only warns of an early end marker. */
    recipe.compression = COMPRESSION_JPEG;
    file = make_tiff(recipe);
    memcpy(file.data + FIND(file, "\xFF\xDA") + 30, "\xFF\xD9", 2);
    refuses(file, PXW_ERROR_DAMAGED, "damaged TIFF");
}

Test(tiff, zeros_are_not_taken_for_pixels_in_lzw)
{
    pxw_image image = pattern(40, 16, 3, PXW_U8);
    tiff_recipe recipe = recipe_of(&image);
    recipe.compression = COMPRESSION_LZW;
    bytes file = make_tiff(recipe), longer = bytes_of(file.data, file.size);
    uint32_t directory, size;
    memcpy(&directory, file.data + 4, 4);
    memset(file.data + directory - 200, 0, 200);
    refuses(file, PXW_ERROR_DAMAGED, "padded with zeros");

    /* The strip takes in the rest of the file, and zeros behind that. */
    add(&longer, NULL, 20);
    size = (uint32_t)longer.size - 8;
    memcpy(longer.data + FIND(longer, "\x17\1\4\0\1\0\0\0") + 8, &size, 4);
    pxw_image got = load(longer, NULL);
    cr_expect(same_image(&got, &image));
}

Test(tiff, says_what_goes_unread)
{
    tiff_recipe recipe = pair(1, 8, PHOTOMETRIC_MINISBLACK, "ab");
    load(then(make_tiff(recipe), TEXT("more")), NULL);
    cr_expect_str_eq(pxw_input_unread(test_io()), "data after its end");
    recipe.pages = 2;
    EXPECT_U8(load(make_tiff(recipe), NULL), 2, 1, 1, 'a', 'b');
    cr_expect(warned("first of its pages"));
    cr_expect_str_eq(pxw_input_unread(test_io()), "later pages");
}

Test(tiff, that_ends_in_a_later_page_is_cut_short)
{
    tiff_recipe recipe = pair(1, 8, PHOTOMETRIC_MINISBLACK, "ab");
    recipe.pages = 3;
    bytes file = make_tiff(recipe);
    for (size_t size = 8; size < file.size; size++)
        refuses(bytes_of(file.data, size), PXW_ERROR_DAMAGED, "ends early");

    /* As where a page's pixels follow its directory. */
    size_t last = file.size - 8;
    while (memcmp(file.data + --last, "\x17\1\4\0\1\0\0\0", 8) != 0)
        continue;
    file.data[last + 9] = 1;
    refuses(file, PXW_ERROR_DAMAGED, "ends early");

    file.data[last + 9] = 0;
    memcpy(file.data + file.size - 4, file.data + 4, 4);
    EXPECT_U8(load(file, NULL), 2, 1, 1, 'a', 'b');
}

static void add_camera_tags(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP);
    TIFFSetField(tiff, TIFFTAG_MODEL, "Box camera");
    TIFFSetField(tiff, TIFFTAG_XMLPACKET, 9, "<x:notes>");
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 300.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 150.0);
}

Test(tiff, metadata_is_carried_and_the_orientation_applied_once)
{
    static const char *const modes[] = {"wl", "wb", "wb8"};
    pxw_load_params as_stored = load_defaults();
    as_stored.no_orient = true;
    for (size_t i = 0; i < COUNT(modes); i++) {
        tiff_recipe recipe = pair(1, 32, PHOTOMETRIC_MINISBLACK, (float[]){0.25F, 0.7F});
        recipe.format = SAMPLEFORMAT_IEEEFP;
        recipe.mode = modes[i];
        recipe.add_tags = add_camera_tags;
        bytes file = make_tiff(recipe), kept = saved_again(file, NULL, PXW_FORMAT_TIFF, true);
        EXPECT_F32(load(kept, NULL), 1, 2, 1, 0.25F, 0.7F);
        EXPECT_F32(load(saved_again(file, &as_stored, PXW_FORMAT_TIFF, true), NULL), 1, 2, 1, 0.25F,
                   0.7F);
        bytes jpeg = saved_again(kept, NULL, PXW_FORMAT_JPEG, true);
        cr_expect(contains(jpeg, TEXT("Box camera")) && contains(jpeg, TEXT("<x:notes>")));
        cr_expect(contains(jpeg, TEXT("\1\0\x96\1\x2C")), "150 by 300 dots an inch");
        bytes plain = saved_again(file, NULL, PXW_FORMAT_TIFF, false);
        cr_expect_not(contains(plain, TEXT("Box camera")) || contains(plain, TEXT("<x:notes>")));
        load(plain, NULL);
        cr_expect_not(pxw_input_has_exif_or_xmp(test_io()));
    }
}

Test(tiff, the_camera_s_directory_passes_through)
{
    /* The first directory points to one at 26, whose DateTimeOriginal lies at 44. */
    bytes exif = TEXT("Exif\0\0MM\0*\0\0\0\10"
                      "\0\1\x87\x69\0\4\0\0\0\1\0\0\0\32\0\0\0\0"
                      "\0\1\x90\3\0\2\0\0\0\13\0\0\0\54\0\0\0\0"
                      "2020:01:02\0");
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    bytes file = with_segment(make_jpeg(&image, BASELINE), 0xFFE1, exif);
    file = saved_again(saved_again(file, NULL, PXW_FORMAT_TIFF, true), NULL, PXW_FORMAT_PNG, true);
    cr_expect(contains(file, bytes_of(exif.data + 6, exif.size - 6)));
    cr_expect_null(pxw_input_unread(test_io()));
}

static void multiply_by_alpha(TIFF *tiff)
{
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_ASSOCALPHA});
}

Test(tiff, keeps_its_kind_of_alpha)
{
    tiff_recipe recipe = pair(2, 8, PHOTOMETRIC_MINISBLACK, "abcd");
    recipe.add_tags = multiply_by_alpha;
    bytes again = saved_again(make_tiff(recipe), NULL, PXW_FORMAT_TIFF, false);
    cr_expect_not(warned(""));
    saved_again(again, NULL, PXW_FORMAT_PNG, false);
    cr_expect(warned("alpha"));
}
