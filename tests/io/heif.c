/* Sound HEIC and AVIF files. */
#include "tests/io/heif_makers.h"
#include "tests/io/makers.h"
#include <math.h>

enum {
    WIDTH = PICTURE_WIDTH,
    HEIGHT = PICTURE_HEIGHT
};

static int sample(const pxw_image *image, int x, int y, int channel)
{
    const pxw_channel *found = &image->channel[channel];
    int value = 0;
    memcpy(&value, (char *)found->data + x * found->pixel_stride + y * found->row_stride,
           pxw_type_size(image->type));
    return value;
}

/* Whether a sample is that share of full scale, rounded. */
static bool is_share(const pxw_image *image, int x, int y, int channel, double share)
{
    double wanted = fmin(fmax(share, 0), 1) * (image->type == PXW_U8 ? UINT8_MAX : UINT16_MAX);
    return fabs(sample(image, x, y, channel) - wanted) < 0.55;
}

/* From 0 to 1, or for chroma around 0. */
static double level(picture_recipe recipe, int plane, int x, int y, bool is_chroma)
{
    double step = 1 << (recipe.bits ? recipe.bits - 8 : 0);
    double value = picture_sample(recipe, plane, x >> (plane > 0), y >> (plane > 0));
    value -= step * (is_chroma ? 128 : recipe.limited ? 16 : 0);
    return value / (!recipe.limited ? 256 * step - 1 : is_chroma ? 224 * step : 219 * step);
}

static void expect_colours(pxw_image got, picture_recipe recipe, double red, double blue)
{
    cr_assert(got.width == WIDTH && got.height == HEIGHT);
    cr_assert_eq(got.type, recipe.bits > 8 ? PXW_U16 : PXW_U8);
    int wrong = 0;
    for (int i = 0; i < got.width * got.height; i++) {
        int x = i % got.width, y = i / got.width;
        double luma = level(recipe, 0, x, y, false), rgb[3] = {luma, luma, luma};
        if (!recipe.gray) {
            rgb[0] += 2 * (1 - red) * level(recipe, 2, x, y, true);
            rgb[2] += 2 * (1 - blue) * level(recipe, 1, x, y, true);
            rgb[1] = (luma - red * rgb[0] - blue * rgb[2]) / (1 - red - blue);
        }
        for (int c = 0; c < 3; c++)
            wrong += !is_share(&got, x, y, c, rgb[c]);
    }
    cr_expect_eq(wrong, 0, "AV1 %d, gray %d, limited %d, %d bits, red %g", recipe.av1, recipe.gray,
                 recipe.limited, recipe.bits, red);
}

Test(heif, both_codecs_are_read_at_any_depth_and_range)
{
    for (int kind = 0; kind < 16; kind++) {
        picture_recipe recipe = {.av1 = kind & 1, .gray = kind & 2, .limited = kind & 4};
        recipe.bits = kind < 8 ? 8 : recipe.av1 ? 12 : 10;
        pxw_image got = load(HEIF_OF(UNRELATED, make_picture(recipe)), NULL);
        cr_expect_eq(pxw_input_format(test_io()), recipe.av1 ? PXW_FORMAT_AVIF : PXW_FORMAT_HEIC);
        cr_expect(got.channels == 3 && !warned("") && !pxw_input_unread(test_io()));
        expect_colours(got, recipe, 0.299, 0.114);
    }
}

Test(heif, the_index_overrules_the_matrix_and_range_of_the_data)
{
    picture_recipe recipe = {0};
    item picture = make_picture(recipe);
    recipe.limited = true;
    expect_colours(load(HEIF_OF(UNRELATED, with(picture, matrix_property(1, false))), NULL), recipe,
                   0.2126, 0.0722);
    recipe.limited = false;
    expect_colours(load(HEIF_OF(UNRELATED, with(picture, matrix_property(9, true))), NULL), recipe,
                   0.2627, 0.0593);
}

Test(heif, planes_of_gbr_and_ycgco)
{
    picture_recipe recipe = {.av1 = true, .bits = 12};
    item picture = make_picture(recipe);
    pxw_image ycgco = load(HEIF_OF(UNRELATED, with(picture, matrix_property(8, true))), NULL);
    pxw_image gbr = load(HEIF_OF(UNRELATED, with(picture, matrix_property(0, false))), NULL);
    picture_recipe limited = {.bits = 12, .limited = true};
    int wrong = 0;
    for (int i = 0; i < gbr.width * gbr.height; i++) {
        int x = i % gbr.width, y = i / gbr.width;
        double luma = level(recipe, 0, x, y, false), green = level(recipe, 1, x, y, true),
               orange = level(recipe, 2, x, y, true);
        double rgb[] = {luma - green + orange, luma + green, luma - green - orange};
        for (int c = 0; c < 3; c++)
            wrong += !is_share(&ycgco, x, y, c, rgb[c]) +
                     !is_share(&gbr, x, y, c, level(limited, (c + 2) % 3, x, y, false));
    }
    cr_expect_eq(wrong, 0);
}

Test(heif, alpha_has_its_own_depth_and_range)
{
    for (int kind = 0; kind < 8; kind++) {
        picture_recipe colours = {.av1 = kind & 1, .bits = kind & 4 ? 12 : 8};
        picture_recipe alpha = {.av1 = kind & 1, .gray = true, .limited = kind & 2, .seed = 1};
        item picture = with(make_picture(colours), matrix_property(6, true));
        pxw_image got =
            load(HEIF_OF(reference("auxl", 2, "1"), picture, as_alpha(make_picture(alpha))), NULL);
        cr_assert(got.channels == 4 && !warned("") && !pxw_input_unread(test_io()));
        expect_colours(got, colours, 0.299, 0.114);
        int wrong = 0;
        for (int y = 0; y < got.height; y++)
            for (int x = 0; x < got.width; x++)
                wrong += !is_share(&got, x, y, 3, level(alpha, 0, x, y, false));
        cr_expect_eq(wrong, 0, "kind %d", kind);
    }
}

/* Whether `got` has the pixels of `whole` from (left, top) on. */
static bool shows(const pxw_image *got, const pxw_image *whole, int left, int top)
{
    int wrong = 0;
    for (int y = 0; y < got->height; y++)
        for (int x = 0; x < got->width; x++)
            for (int c = 0; c < got->channels; c++)
                wrong += sample(got, x, y, c) != sample(whole, left + x, top + y, c);
    return wrong == 0;
}

/* A view of it turned once counter-clockwise, or else with left and right exchanged. */
static pxw_image moved(pxw_image image, bool turns)
{
    for (pxw_channel *at = image.channel; at < image.channel + image.channels; at++) {
        at->data = (char *)at->data + (image.width - 1) * at->pixel_stride;
        ptrdiff_t backwards = -at->pixel_stride, down = at->row_stride;
        at->pixel_stride = turns ? down : backwards;
        at->row_stride = turns ? backwards : down;
    }
    int32_t width = image.width;
    image.width = turns ? image.height : width;
    image.height = turns ? width : image.height;
    return image;
}

static bytes crop_property(int width, int height, int right, int down)
{
    bytes body = {0};
    for (int i = 0; i < 4; i++) {
        add_big(&body, (uint32_t)(int[]){width, height, right, down}[i], 4);
        add_big(&body, 1, 4);
    }
    return make_box("clap", body);
}

static bytes grid_file(const item tiles[3], bytes transforms)
{
    item grid = make_grid(2, 2, 150, 101);
    grid.properties = then(transforms, grid.properties); /* Sony's cameras put the size last. */
    bytes references = then(reference("dimg", 1, "2332"), reference("auxl", 5, "1"));
    /* Alpha has the transforms of the colours, without saying so. */
    return HEIF_OF(then(references, reference("dimg", 5, "4444")), grid, tiles[0], tiles[1],
                   tiles[2], as_alpha(make_grid(2, 2, 150, 101)));
}

Test(heif, a_grid_is_cropped_turned_and_mirrored_at_any_depth)
{
    for (int bits = 8; bits <= 10; bits += 2) {
        item tiles[3];
        for (int i = 0; i < 3; i++)
            tiles[i] = make_picture((picture_recipe){.gray = i == 2, .bits = bits, .seed = i});
        pxw_image whole = load(grid_file(tiles, UNRELATED), NULL);
        cr_assert(whole.width == 150 && whole.height == 101 && whole.channels == 4 && !warned(""));
        for (int i = 0; i < 4; i++) {
            pxw_image tile = load(
                HEIF_OF(reference("auxl", 2, "1"), tiles[i == 1 || i == 2], as_alpha(tiles[2])),
                NULL);
            tile = pxw_view_crop(&tile, 0, 0, i & 1 ? 52 : WIDTH, i & 2 ? 35 : HEIGHT);
            cr_expect(shows(&tile, &whole, i % 2 * WIDTH, i / 2 * HEIGHT), "tile %d", i);
        }
        for (int kind = 0; kind < 12; kind++) {
            uint8_t turns = (uint8_t)(kind % 4),
                    mirror = (uint8_t)(kind / 4); /* None, or its axis plus 1. */
            bytes all = then(crop_property(120, 81, -8, 3), make_box("irot", bytes_of(&turns, 1)));
            pxw_image wanted = pxw_view_crop(&whole, 7, 13, 120, 81);
            for (int i = 0; i < turns + (mirror == 1 ? 2 : 0); i++)
                wanted = moved(wanted, true);
            if (mirror--) {
                all = then(all, make_box("imir", bytes_of(&mirror, 1)));
                wanted = moved(wanted, false);
            }
            pxw_image got = load(grid_file(tiles, all), NULL);
            cr_assert(got.width == wanted.width && got.height == wanted.height);
            cr_expect(shows(&got, &wanted, 0, 0), "%d bits, kind %d", bits, kind);
        }
    }
}

Test(heif, an_overlay_blends_its_layers)
{
    item layer = make_picture((picture_recipe){.av1 = true});
    item alpha = as_alpha(make_picture((picture_recipe){.av1 = true, .gray = true, .seed = 2}));
    pxw_image above = load(HEIF_OF(reference("auxl", 2, "1"), layer, alpha), NULL);
    /* Red, of 50x40, with the layer at (-9, 4). */
    item overlay = {"iovl", TEXT("\0\0\xFF\xFF\0\0\0\0\xFF\xFF\0\x32\0\x28\xFF\xF7\0\4"),
                    size_property(50, 40)};
    bytes references = then(reference("dimg", 1, "2"), reference("auxl", 3, "2"));
    pxw_image got = load(HEIF_OF(references, overlay, layer, alpha), NULL);
    cr_assert(got.width == 50 && got.height == 40 && got.channels == 3);
    int wrong = 0;
    for (int i = 0; i < got.width * got.height; i++) {
        int x = i % got.width, y = i / got.width;
        double cover = y < 4 ? 0 : sample(&above, x + 9, y - 4, 3) / 255.0;
        for (int c = 0; c < 3; c++) {
            double colour = y < 4 ? 0 : sample(&above, x + 9, y - 4, c) / 255.0;
            wrong += !is_share(&got, x, y, c, cover * colour + (1 - cover) * (c == 0));
        }
    }
    cr_expect_eq(wrong, 0);
}

Test(heif, a_phone_s_file_with_a_tone_map_keeps_its_metadata)
{
    bytes profile = make_profile("RGB ", 540), xmp = TEXT("<x:xmpmeta>a note</x:xmpmeta>");
    item picture = with(make_picture((picture_recipe){0}), make_box("irot", TEXT("\3")));
    item gains = make_picture((picture_recipe){.gray = true});
    item tone_map = {"tmap", TEXT("\0"), size_property(HEIGHT, WIDTH)};
    item exif = {"Exif", .data = then(TEXT("\0\0\0\6Exif\0\0"), make_exif(6, true))};
    bytes references = then(reference("dimg", 3, "12"), reference("cdsc", 4, "13"));
    references = then(references, then(reference("cdsc", 5, "31"), reference("auxl", 2, "13")));
    pxw_image got =
        load(HEIF_OF(references, with(picture, make_box("colr", then(TEXT("prof"), profile))),
                     gains, tone_map, exif, {"mime", .data = xmp}),
             NULL);
    cr_expect(got.width == HEIGHT && got.height == WIDTH && got.channels == 3 && !warned(""));
    cr_expect_str_eq(pxw_input_unread(test_io()), "a depth or gain map");
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    params.metadata = pxw_input_metadata(test_io());
    params.keep_exif_and_xmp = true;
    bytes jpeg = save(&got, params);
    cr_expect(contains(jpeg, make_exif(1, true)) && contains(jpeg, profile) && contains(jpeg, xmp));
}

Test(heif, says_what_goes_unread)
{
    item picture = make_picture((picture_recipe){.av1 = true});
    load(HEIF_OF(reference("thmb", 2, "1"), picture, picture), NULL);
    cr_expect(!warned("") && !pxw_input_unread(test_io()));
    load(HEIF_OF(UNRELATED, picture, picture), NULL);
    cr_expect(warned("primary"));
    cr_expect_str_eq(pxw_input_unread(test_io()), "other images");
    load(then(HEIF_OF(UNRELATED, picture), TEXT("a video, perhaps")), NULL);
    cr_expect_str_eq(pxw_input_unread(test_io()), "data after its end");
}

Test(heif, a_general_brand_is_told_by_the_next_ones)
{
    bytes file = HEIF_OF(UNRELATED, make_picture((picture_recipe){.av1 = true}));
    memcpy(file.data + 8, "mif1\0\0\0\0avif", 12);
    load(file, NULL);
    cr_expect_eq(pxw_input_format(test_io()), PXW_FORMAT_AVIF);
}

Test(heif, a_size_that_is_listed_after_a_turn_may_be_the_turned_one)
{
    bytes turn = make_box("irot", TEXT("\1"));
    for (int kind = 0; kind < 3; kind++) {
        item picture = make_picture((picture_recipe){.av1 = kind == 1});
        item image = kind < 2 ? picture : make_grid(1, 1, WIDTH, HEIGHT);
        bytes references = kind < 2 ? UNRELATED : reference("dimg", 1, "2");
        pxw_image wanted = moved(load(HEIF_OF(UNRELATED, picture), NULL), true);
        image.properties = then(then(turn, size_property(HEIGHT, WIDTH)), image.properties);
        pxw_image got = load(HEIF_OF(references, image, picture), NULL);
        cr_assert(got.width == HEIGHT && got.height == WIDTH);
        cr_expect(shows(&got, &wanted, 0, 0), "kind %d", kind);
    }
}
