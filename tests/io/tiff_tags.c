/* TIFFs whose directories libtiff would not write. */
#include "tests/io/replacing.h"
#include <tiff.h>
#include <zlib.h>

typedef struct tag {
    uint32_t number, type, count;
    bytes values; /* In the file's byte order. */
} tag;

static tag number(uint32_t name, uint32_t value)
{
    return (tag){name, TIFF_LONG, 1, bytes_of(&value, 4)};
}

static tag text(uint32_t name, const char *words)
{
    return (tag){name, TIFF_ASCII, (uint32_t)strlen(words) + 1, bytes_of(words, strlen(words) + 1)};
}

/* Adds a gray page of one row: its directory, its values and its strip. Of two tags with one
 * number, the caller's counts. */
static void add_page(bytes *file, bytes strip, const tag *extra, size_t extra_count, bool last)
{
    tag tags[16] = {number(TIFFTAG_IMAGEWIDTH, (uint32_t)strip.size),
                    number(TIFFTAG_IMAGELENGTH, 1),
                    number(TIFFTAG_BITSPERSAMPLE, 8),
                    number(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                    number(TIFFTAG_STRIPOFFSETS, 0),
                    number(TIFFTAG_STRIPBYTECOUNTS, (uint32_t)strip.size)};
    size_t count = 6;
    for (size_t i = 0, at; i < extra_count; i++) {
        for (at = 0; at < count && tags[at].number != extra[i].number;)
            at++;
        tags[at] = extra[i];
        count += at == count;
    }
    if (file->size == 0)
        ADD(file, "II*\0\10\0\0\0");
    uint32_t start = (uint32_t)(file->size + 6 + 12 * count);
    bytes behind = bytes_of(strip.data, strip.size);
    tags[4] = number(TIFFTAG_STRIPOFFSETS, start);
    add_little(file, (uint32_t)count, 2);
    for (const tag *tag = tags; tag < tags + count; tag++) {
        bool inside = tag->values.size <= 4;
        add_little(file, tag->number | tag->type << 16, 4);
        add_little(file, tag->count, 4);
        add(file,
            inside ? then(tag->values, TEXT("\0\0\0")).data
                   : (uint8_t *)&(uint32_t){start + (uint32_t)behind.size},
            4);
        add(&behind, tag->values.data, inside ? 0 : tag->values.size);
    }
    add_little(file, last ? 0 : start + (uint32_t)behind.size, 4);
    add(file, behind.data, behind.size);
}

#define TAGS(...) (tag[]){__VA_ARGS__}, COUNT(((tag[]){__VA_ARGS__}))

static bytes page_with(bytes strip, const tag *tags, size_t count)
{
    bytes file = {0};
    add_page(&file, strip, tags, count, true);
    return file;
}

static tag pixel_scale(void)
{
    return (tag){33550, TIFF_DOUBLE, 3, bytes_of((double[]){30, 30, 0}, 24)};
}

Test(tiff_tags, others_are_carried_in_place_and_on_request_but_never_unasked)
{
    bytes file =
        page_with(TEXT("ab"), TAGS(pixel_scale(), text(42113, "-9999"), text(65000, "private")));
    replaced result = replace(file);
    cr_expect(!result.backed_up && !warned(""));
    bytes again = carried(result.file, PXW_FORMAT_TIFF);
    cr_expect(contains(again, TEXT("\x0E\x83\14\0\3\0\0\0")) &&
              contains(again, pixel_scale().values) && contains(again, TEXT("-9999")) &&
              contains(again, TEXT("private")));
    pxw_image image = load(again, NULL);
    EXPECT_U8(image, 2, 1, 1, 'a', 'b');
    pxw_save_params params = save_as(PXW_FORMAT_TIFF);
    params.metadata = pxw_input_metadata(test_io());
    cr_expect_not(contains(save(&image, params), pixel_scale().values));
    carried(file, PXW_FORMAT_PNG);
    cr_expect(warned("only the input's format has"));
}

Test(tiff_tags, georeferencing_goes_when_the_pixels_move)
{
    bytes file = page_with(TEXT("ab"), TAGS(pixel_scale(), text(42113, "-9999")));
    pxw_save_params params = save_as(PXW_FORMAT_TIFF);
    params.drop_georeferencing = true;
    replaced results[] = {
        replace_with(file, params),
        replace(page_with(TEXT("ab"), TAGS(number(TIFFTAG_ORIENTATION, 2), pixel_scale(),
                                           text(42113, "-9999"))))};
    for (size_t i = 0; i < COUNT(results); i++)
        cr_expect(results[i].backed_up && !contains(results[i].file, pixel_scale().values) &&
                  contains(results[i].file, TEXT("-9999")));
    pxw_image image = load(file, NULL), part = pxw_view_crop(&image, 1, 0, 1, 1);
    params = save_as(PXW_FORMAT_TIFF);
    params.metadata = pxw_input_metadata(test_io());
    params.keep_exif_and_xmp = true;
    cr_expect(!contains(save(&part, params), pixel_scale().values) && warned("georeferencing"));
}

Test(tiff_tags, one_that_may_be_an_offset_needs_a_backup)
{
    cr_expect(replace(page_with(TEXT("ab"), TAGS(number(65000, 77)))).backed_up);
    cr_expect_not(replace(page_with(TEXT("ab"), TAGS(number(65000, 77777)))).backed_up);
}

Test(tiff_tags, statistics_of_the_former_values_go)
{
    bytes file =
        replace(page_with(
                    TEXT("ab"),
                    TAGS(text(
                        42112,
                        "<Item name=\"STATISTICS_MEAN\">97.5</Item><Item name=\"UNIT\">m</Item>"))))
            .file;
    cr_expect(!contains(file, TEXT("97.5")) &&
              contains(file, TEXT(" <Item name=\"UNIT\">m</Item>")));
}

Test(tiff_tags, a_description_claims_no_pages_that_are_gone)
{
    tag scale = {TIFFTAG_XRESOLUTION, TIFF_RATIONAL, 1, bytes_of((uint32_t[]){25, 10}, 8)},
        down = scale;
    down.number = TIFFTAG_YRESOLUTION;
    bytes stack = then(
        page_with(TEXT("ab"),
                  TAGS(text(TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1\nimages=2\nslices=2\nunit=um\n"),
                       scale, down, number(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE))),
        TEXT("\0\0"));
    load(stack, NULL);
    cr_expect(warned("first of its pages"));
    replaced result = replace(stack);
    cr_expect(result.backed_up && contains(result.file, TEXT("ImageJ=1\nunit=um\n\0")) &&
              contains(result.file, scale.values));

    bytes pages = {0};
    add_page(&pages, TEXT("ab"), TAGS(text(TIFFTAG_IMAGEDESCRIPTION, "{\"shape\": [2, 1, 2]}")),
             false);
    add_page(&pages, TEXT("cd"), NULL, 0, true);
    cr_expect_not(contains(carried(pages, PXW_FORMAT_TIFF), TEXT("shape")));
    result =
        replace(page_with(TEXT("ab"), TAGS(text(TIFFTAG_IMAGEDESCRIPTION, "{\"shape\": [1, 2]}"))));
    cr_expect(contains(result.file, TEXT("shape")) && !result.backed_up);
}

Test(tiff_tags, a_resolution_keeps_its_unit)
{
    tag across = {TIFFTAG_XRESOLUTION, TIFF_RATIONAL, 1, bytes_of((uint32_t[]){125, 1}, 8)},
        down = across;
    down.number = TIFFTAG_YRESOLUTION;
    bytes file =
        replace(page_with(TEXT("ab"),
                          TAGS(across, down, number(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER))))
            .file;
    cr_expect(contains(file, across.values) && contains(file, TEXT("\x28\1\3\0\1\0\0\0\3\0")));
}

Test(tiff_tags, a_preview_is_no_page)
{
    for (int preview = 0; preview < 2; preview++) {
        bytes file = {0};
        for (int i = 0; i < 2; i++)
            add_page(&file, i == preview ? TEXT("xx") : TEXT("abcd"),
                     TAGS(number(TIFFTAG_SUBFILETYPE, i == preview)), i == 1);
        EXPECT_U8(load(file, NULL), 4, 1, 1, 'a', 'b', 'c', 'd');
        cr_expect(!warned("") && !replace(file).backed_up);
    }
    EXPECT_U8(load(page_with(TEXT("ab"), TAGS(number(TIFFTAG_SUBFILETYPE, 1))), NULL), 2, 1, 1, 'a',
              'b');
}

/* Two strips of one pixel, the second of which is at `at`. */
static bytes with_second_strip(uint16_t at, uint16_t size)
{
    bytes file = page_with(
        TEXT("a"),
        TAGS(number(TIFFTAG_IMAGELENGTH, 2), number(TIFFTAG_ROWSPERSTRIP, 1),
             number(TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS),
             ((tag){TIFFTAG_STRIPBYTECOUNTS, TIFF_SHORT, 2, bytes_of((uint16_t[]){2, size}, 4)})));
    uint16_t offsets[] = {TIFF_SHORT, 2, 0, (uint16_t)file.size, at};
    memcpy(file.data + FIND(file, "\x11\1\4\0") + 2, offsets, sizeof offsets);
    return then(file, TEXT("\0b"));
}

Test(tiff_tags, a_block_that_is_left_out_is_zeros_but_a_lost_offset_is_damage)
{
    EXPECT_U8(load(with_second_strip(0, 0), NULL), 1, 2, 1, 'b', 0);
    refuses(with_second_strip(0, 2), PXW_ERROR_DAMAGED, "ends early");
}

Test(tiff_tags, zeros_are_not_taken_for_deflated_pixels)
{
    pxw_image image = pattern(4000, 1, 1, PXW_U8);
    for (int level = 0; level < 10; level += 9) {
        bytes strip = {.data = lasting(5000), .size = 5000};
        uLong size = strip.size;
        cr_assert_eq(compress2(strip.data, &size, image.channel[0].data, 4000, level), Z_OK);
        strip.size = size + 40;
        bytes file = page_with(strip, TAGS(number(TIFFTAG_IMAGEWIDTH, 4000),
                                           number(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE)));
        pxw_image got = load(file, NULL);
        cr_expect(same_image(&got, &image), "zeros behind a whole strip do no harm");
        for (size_t lost = 45; lost < size; lost *= 2) {
            memset(file.data + file.size - lost, 0, lost);
            refuses(file, PXW_ERROR_DAMAGED, "padded with zeros");
        }
    }
}
