#include "tests/io/makers.h"
#include <zlib.h>

static png_recipe two_grays(void)
{
    return (png_recipe){2, 1, 8, GRAY, .rows = TEXT("\0\x10\x20")};
}

Test(png, palette_with_short_transparency_gains_alpha)
{
    bytes chunks =
        inserted(png_chunk("tRNS", TEXT("\0\x80")), 0, png_chunk("PLTE", TEXT("abcdefghi")));
    EXPECT_U8(
        load(make_png((png_recipe){3, 1, 2, PALETTE, .rows = TEXT("\0\x18"), .before = chunks}),
             NULL),
        3, 1, 4, 'a', 'b', 'c', 0, 'd', 'e', 'f', 128, 'g', 'h', 'i', 255);
}

Test(png, transparent_colour_gains_alpha)
{
    png_recipe recipe = two_grays();
    recipe.before = png_chunk("tRNS", TEXT("\0\x20"));
    EXPECT_U8(load(make_png(recipe), NULL), 2, 1, 2, 0x10, 255, 0x20, 0);
}

Test(png, few_bits_reach_full_scale)
{
    EXPECT_U8(load(make_png((png_recipe){2, 1, 1, GRAY, .rows = TEXT("\0\x40")}), NULL), 2, 1, 1, 0,
              255);
    EXPECT_U8(load(make_png((png_recipe){4, 1, 2, GRAY, .rows = TEXT("\0\x1B")}), NULL), 4, 1, 1, 0,
              85, 170, 255);
}

Test(png, sixteen_bits_stay_whatever_the_gamma)
{
    png_recipe recipe = {1, 1, 16, RGB, .rows = TEXT("\0\x12\x34\x00\xFF\xFF\xFE")};
    recipe.before = png_chunk("gAMA", TEXT("\0\1\x86\xA0"));
    EXPECT_U16(load(make_png(recipe), NULL), 1, 1, 3, 0x1234, 0xFF, 0xFFFE);
}

static bytes adam7_rows(const pxw_image *image)
{
    static const int passes[7][4] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                     {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    bytes rows = {0};
    for (int p = 0; p < 7; p++) {
        for (int y = passes[p][1]; y < image->height && passes[p][0] < image->width;
             y += passes[p][3]) {
            add(&rows, NULL, 1);
            for (int x = passes[p][0]; x < image->width; x += passes[p][2])
                add(&rows, (uint8_t *)image->channel[0].data + 3 * (y * image->width + x), 3);
        }
    }
    return rows;
}

Test(png, interlaced_is_not_scrambled)
{
    static const uint32_t sizes[][2] = {{1, 1}, {1, 9},   {9, 1},    {2, 3},
                                        {5, 5}, {17, 12}, {613, 411}};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        pxw_image image = pattern((int32_t)sizes[i][0], (int32_t)sizes[i][1], 3, PXW_U8);
        pxw_image got = load(make_png((png_recipe){sizes[i][0], sizes[i][1], 8, RGB, true,
                                                   .rows = adam7_rows(&image)}),
                             NULL);
        cr_expect(same_image(&got, &image), "%dx%d", image.width, image.height);
    }
}

Test(png, harmless_flaws_give_at_most_a_warning)
{
    png_recipe recipe = two_grays();
    recipe.before = TEXT("\0\0\0\3tEXtk\0vCRC?");
    EXPECT_U8(load(make_png(recipe), NULL), 2, 1, 1, 0x10, 0x20);
    cr_expect(warned("CRC"));

    recipe = two_grays();
    ADD(&recipe.rows, "\0more");
    bytes file = make_png(recipe);
    ADD(&file, "data after the end");
    EXPECT_U8(load(file, NULL), 2, 1, 1, 0x10, 0x20);
}

Test(png, animated_gives_its_default_image)
{
    png_recipe recipe = two_grays();
    recipe.before = png_chunk("acTL", TEXT("\0\0\0\2\0\0\0\0"));
    EXPECT_U8(load(make_png(recipe), NULL), 2, 1, 1, 0x10, 0x20);
    cr_expect(warned("animated"));
}

Test(png, damaged_pixels_are_an_error)
{
    bytes file = make_png(two_grays());
    file.data[file.size - 13] ^= 1;
    refuses(file, PXW_ERROR_DAMAGED, "CRC");

    png_recipe recipe = two_grays();
    recipe.height = 2;
    refuses(make_png(recipe), PXW_ERROR_DAMAGED, "Not enough");
}

/* Where the checksum has a chunk of its own, libpng only warns. */
Test(png, a_wrong_checksum_is_an_error)
{
    bytes file = make_png(two_grays());
    size_t data = FIND(file, "IDAT") + 4;
    bytes rest = png_chunk("IDAT", bytes_of(file.data + data, file.size - 12 - 4 - 4 - data));
    rest = inserted(rest, rest.size, png_chunk("IDAT", TEXT("\1\2\3\4")));
    rest = inserted(rest, rest.size, png_chunk("IEND", TEXT("")));
    refuses(inserted(rest, 0, bytes_of(file.data, data - 8)), PXW_ERROR_DAMAGED, "data check");
}

/* Rows longer than a block or a match, repeats at the window's edge, and skewed counts. */
Test(png, every_kind_of_content_survives_our_deflate)
{
    static const int32_t widths[] = {1, 2, 85, 8191, 10922, 10923, 150001};
    for (size_t i = 0; i < 4 * COUNT(widths); i++) {
        int32_t width = widths[i / 4], height = 300000 / width;
        pxw_image image = pattern(width, height, (int32_t)i % 4 + 1, i % 3 ? PXW_U8 : PXW_U16);
        uint8_t *samples = image.channel[0].data;
        uint32_t noise = 7;
        for (ptrdiff_t at = image.image_stride / 2; at < image.image_stride; at++) {
            noise = noise * 1664525 + 1013904223;
            samples[at] = at % 5000 < 900 ? samples[at - 32767 - (ptrdiff_t)i % 3]
                                          : (uint8_t)(37 * __builtin_clz(noise | 1));
        }
        pxw_image got;
        cr_assert_eq(
            try_load(save(&image, save_as(PXW_FORMAT_PNG)), false, NULL, PXW_INTERLEAVED, &got),
            PXW_OK);
        cr_expect(same_image(&got, &image) && !warned(""), "case %zu", i);
    }
}

Test(png, apples_variant_is_named)
{
    refuses(inserted(make_png(two_grays()), 8, png_chunk("CgBI", TEXT("\x50\0\x20\6"))),
            PXW_ERROR_UNSUPPORTED, "CgBI");
}

Test(png, text_that_inflates_past_the_limit_is_passed_over)
{
    bytes zeros = {0};
    add(&zeros, NULL, 33 << 20);
    png_recipe recipe = two_grays();
    recipe.before = png_text('z', "Raw profile type exif", zeros);
    EXPECT_U8(load(make_png(recipe), NULL), 2, 1, 1, 0x10, 0x20);
    cr_expect(warned("too large"));
}

Test(png, dithered_is_about_as_small_as_zlib_makes_it)
{
    for (int32_t kind = 0; kind < 9; kind++) {
        int32_t channels = 1 + kind % 4, height = kind / 4 == 1 ? 30 : 400;
        pxw_image image = image_of(700, height, channels, PXW_U8, NULL);
        uint8_t *samples = image.channel[0].data;
        uint32_t noise = 1;
        for (int i = 0; i < 700 * height; i++) {
            noise = noise * 1664525 + 1013904223;
            uint32_t index = (uint32_t)(i % 700 / 30 + i / 700 / 20) + (noise >> 30);
            for (int c = 0; c < channels; c++)
                *samples++ = kind == 8
                                 ? (uint8_t) - (noise >> 22 < (uint32_t)i % 700)
                                 : (uint8_t)((index * index + 1) * 2654435761U >> (24 - 5 * c));
        }
        uLong size = compressBound((uLong)image.image_stride);
        cr_assert_eq(
            compress2(lasting(size), &size, image.channel[0].data, (uLong)image.image_stride, 6),
            Z_OK);
        bytes file = save(&image, save_as(PXW_FORMAT_PNG));
        cr_expect_leq(file.size, size * 115 / 100, "%d channels: %zu, not %lu", channels, file.size,
                      size);
        pxw_image got = load(file, NULL);
        cr_expect(same_image(&got, &image));
    }
}

Test(png, over_a_million_rows)
{
    pxw_image image = pattern(1, 1000003, 1, PXW_U8),
              got = load(save(&image, save_as(PXW_FORMAT_PNG)), NULL);
    cr_expect(same_image(&got, &image));
}
