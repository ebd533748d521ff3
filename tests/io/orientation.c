/* A phone's picture comes out upright, and is turned once. */
#include "tests/io/makers.h"

/* For each orientation, where the upright picture finds its pixels in the stored 3x2. */
static const uint8_t upright[9][6] = {
    [1] = {0, 1, 2, 3, 4, 5}, [2] = {2, 1, 0, 5, 4, 3}, [3] = {5, 4, 3, 2, 1, 0},
    [4] = {3, 4, 5, 0, 1, 2}, [5] = {0, 3, 1, 4, 2, 5}, [6] = {3, 0, 4, 1, 5, 2},
    [7] = {5, 2, 4, 1, 3, 0}, [8] = {2, 5, 1, 4, 0, 3},
};

static void expect_turned(bytes plain, bytes tagged, uint32_t orientation)
{
    pxw_image stored = load(plain, NULL), got = load(tagged, NULL);
    pxw_image wanted = image_of(orientation < 5 ? 3 : 2, orientation < 5 ? 2 : 3, 3, PXW_U8, NULL);
    for (int i = 0; i < 6; i++)
        memcpy((uint8_t *)wanted.channel[0].data + 3 * i,
               (uint8_t *)stored.channel[0].data + 3 * upright[orientation][i], 3);
    cr_expect(same_image(&got, &wanted), "orientation %u", orientation);

    pxw_load_params params = load_defaults();
    params.no_orient = true;
    got = load(tagged, &params);
    cr_expect(same_image(&got, &stored), "no_orient with orientation %u", orientation);
}

static bytes oriented_jpeg(bytes plain, uint32_t orientation)
{
    return with_segment(plain, 0xFFE1,
                        inserted(make_exif(orientation, orientation % 2), 0, TEXT("Exif\0\0")));
}

static png_recipe six_pixels(void)
{
    return (png_recipe){3, 2, 8, RGB, .rows = TEXT("\0abcdefghi\0jklmnopqr")};
}

Test(orientation, of_jpeg_behind_xmp)
{
    pxw_image image = image_of(3, 2, 3, PXW_U8, "\0\0\0AAAzzz\xFF\0\0\0\xFF\0\0\0\xFF");
    bytes plain = make_jpeg(&image, BASELINE);
    for (uint32_t orientation = 1; orientation <= 8; orientation++)
        expect_turned(plain,
                      with_segment(oriented_jpeg(plain, orientation), 0xFFE1, TEXT("xmp first")),
                      orientation);
}

Test(orientation, of_png_before_and_after_its_pixels)
{
    for (uint32_t orientation = 1; orientation <= 8; orientation++) {
        png_recipe early = six_pixels(), late = early;
        early.before = late.after = png_chunk("eXIf", make_exif(orientation, orientation % 2));
        expect_turned(make_png(six_pixels()), make_png(early), orientation);
        expect_turned(make_png(six_pixels()), make_png(late), orientation);
    }
}

Test(orientation, of_png_in_text_of_every_kind)
{
    bytes exif = make_exif(6, false), prefixed = then(TEXT("Exif\0\0"), exif);
    for (const char *kind = "tziI"; *kind; kind++) {
        png_recipe early = six_pixels(), late = early;
        early.before = png_text(*kind, "Raw profile type exif", raw_profile(exif));
        late.after = png_text(*kind, "Raw profile type APP1", raw_profile(prefixed));
        expect_turned(make_png(six_pixels()), make_png(early), 6);
        expect_turned(make_png(six_pixels()), make_png(late), 6);
        early.after = png_chunk("eXIf", make_exif(3, true));
        expect_turned(make_png(six_pixels()), make_png(early), 3);
    }
}

Test(orientation, far_into_a_large_block)
{
    bytes near = make_exif(8, true), far = TEXT("MM\0*");
    add_big(&far, 70008, 4);
    add(&far, NULL, 70000);
    add(&far, near.data + 8, near.size - 8);
    png_recipe recipe = six_pixels();
    recipe.before = png_chunk("eXIf", far);
    expect_turned(make_png(six_pixels()), make_png(recipe), 8);
}

Test(orientation, is_not_applied_twice)
{
    png_recipe twice = six_pixels();
    twice.before = twice.after = png_chunk("eXIf", make_exif(6, true));
    expect_turned(make_png(six_pixels()), make_png(twice), 6);

    pxw_image turned = load(make_png(twice), NULL);
    cr_expect_eq(load(save(&turned, save_as(PXW_FORMAT_JPEG)), NULL).width, 2);
    cr_expect_eq(load(save(&turned, save_as(PXW_FORMAT_PNG)), NULL).width, 2);
}

Test(orientation, that_is_nonsense_leaves_the_pixels)
{
    png_recipe recipe = six_pixels();
    bytes blocks[] = {make_exif(0, true), make_exif(9, false), TEXT(""),
                      TEXT("MM\0*\xFF\xFF\xFF\xFF")};
    for (size_t i = 0; i < COUNT(blocks); i++) {
        recipe.before = png_chunk("eXIf", blocks[i]);
        expect_turned(make_png(six_pixels()), make_png(recipe), 1);
    }
}

Test(orientation, holds_across_many_bands)
{
    pxw_image image = pattern(701, 433, 3, PXW_U8);
    bytes plain = make_jpeg(&image, BASELINE);
    pxw_image view = load(plain, NULL), got = load(oriented_jpeg(plain, 6), NULL);
    view.width = image.height;
    view.height = image.width;
    for (int c = 0; c < 3; c++) {
        pxw_channel was = view.channel[c];
        view.channel[c] = (pxw_channel){(uint8_t *)was.data + (image.height - 1) * was.row_stride,
                                        -was.row_stride, was.pixel_stride};
    }
    cr_expect(same_image(&got, &view));
}
