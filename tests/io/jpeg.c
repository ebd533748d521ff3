#include "tests/io/makers.h"
#include <stdlib.h>

static int largest_difference(const pxw_image *a, const pxw_image *b)
{
    cr_assert_eq(a->image_stride, b->image_stride);
    int largest = 0;
    for (ptrdiff_t i = 0; i < a->image_stride; i++) {
        int difference =
            abs(((uint8_t *)a->channel[0].data)[i] - ((uint8_t *)b->channel[0].data)[i]);
        largest = difference > largest ? difference : largest;
    }
    return largest;
}

static bytes sample(jpeg_kind kind)
{
    pxw_image image = pattern(40, 24, 3, PXW_U8);
    return make_jpeg(&image, kind);
}

Test(jpeg, every_coding_gives_the_same_pixels)
{
    pxw_image image = pattern(40, 24, 3, PXW_U8), baseline = load(sample(BASELINE), NULL);
    cr_expect_leq(largest_difference(&image, &baseline), 4);
    const jpeg_kind kinds[] = {PROGRESSIVE, ARITHMETIC, SCAN_FOR_EACH_COMPONENT};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        pxw_image got = load(sample(kinds[i]), NULL);
        cr_expect(same_image(&got, &baseline) && !warned(""), "kind %d", kinds[i]);
    }
}

Test(jpeg, cmyk_is_neither_refused_nor_inverted)
{
    /* As Adobe stores them: no cyan, full magenta, half yellow and a fifth of black. */
    pxw_image inks = image_of(1, 1, 4, PXW_U8, (uint8_t[]){255, 0, 128, 204});
    pxw_image wanted = image_of(1, 1, 3, PXW_U8, (uint8_t[]){204, 0, 102});
    for (jpeg_kind kind = CMYK; kind <= YCCK; kind++) {
        pxw_image got = load(make_jpeg(&inks, kind), NULL);
        cr_expect_leq(largest_difference(&got, &wanted), 1);
        cr_expect(warned("CMYK") && pxw_input_unread(test_io()));
    }
}

Test(jpeg, harmless_flaws_give_at_most_a_warning)
{
    bytes file = sample(BASELINE);
    pxw_image clean = load(file, NULL);
    file = inserted(file, FIND(file, "\xFF\xC0"), TEXT("stray"));
    ADD(&file, "a phone's video clip");
    pxw_image got = load(file, NULL);
    cr_expect(same_image(&got, &clean) && warned("stray"));
}

Test(jpeg, missing_pixels_are_an_error_even_with_an_end_marker)
{
    bytes file = sample(BASELINE);
    refuses(inserted(TEXT("\xFF\xD9"), 0, bytes_of(file.data, file.size - 100)), PXW_ERROR_DAMAGED,
            "premature");

    file = sample(SCAN_FOR_EACH_COMPONENT);
    size_t second_scan = FIND(file, "\xFF\xDA\0\x08\1\2");
    refuses(inserted(TEXT("\xFF\xD9"), 0, bytes_of(file.data, second_scan)), PXW_ERROR_DAMAGED,
            "no scan");
}

Test(jpeg, other_kinds_are_named)
{
    bytes file = sample(BASELINE);
    uint8_t *frame = file.data + FIND(file, "\xFF\xC0");
    frame[4] = 12;
    refuses(file, PXW_ERROR_UNSUPPORTED, "12-bit");
    frame[1] = 0xC3;
    for (frame[4] = 8; frame[4] <= 16; frame[4] += 4)
        refuses(file, PXW_ERROR_UNSUPPORTED, "lossless");
}

Test(jpeg, strips_decode_as_one_picture_coded_whole)
{
    for (int32_t channels = 1; channels <= 3; channels += 2) {
        pxw_image image = pattern(2501, 1003, channels, PXW_U8), got, wanted;
        pxw_save_params params = save_as(PXW_FORMAT_JPEG);
        params.quality = 100;
        cr_assert_eq(try_load(make_jpeg(&image, BASELINE), false, NULL, PXW_INTERLEAVED, &wanted),
                     PXW_OK);
        cr_assert_eq(try_load(save(&image, params), false, NULL, PXW_INTERLEAVED, &got), PXW_OK);
        cr_expect(same_image(&got, &wanted) && !warned(""));
    }
}

Test(jpeg, chroma_is_halved_below_quality_90)
{
    pxw_image image = pattern(2501, 300, 3, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    for (params.quality = 89; params.quality <= 90; params.quality++) {
        bytes file = save(&image, params);
        cr_expect_eq(file.data[FIND(file, "\xFF\xC0") + 11], params.quality < 90 ? 0x22 : 0x11);
        cr_expect(load(file, NULL).height == 300 && !warned(""));
    }
}

static bytes profile_after(const pxw_image *image, pxw_format format, bytes profile)
{
    pxw_save_params params = save_as(format);
    params.profile = profile.data;
    params.profile_size = profile.size;
    load(save(image, params), NULL);
    size_t size;
    const void *found = pxw_input_profile(test_io(), &size);
    return bytes_of(found, size);
}

Test(profile, is_carried_by_png_and_jpeg_while_it_fits)
{
    pxw_image rgba = pattern(4, 4, 4, PXW_U8), gray = pattern(4, 4, 1, PXW_U8);
    for (pxw_format format = PXW_FORMAT_PNG; format <= PXW_FORMAT_JPEG; format++) {
        /* The second takes several JPEG segments. */
        bytes profiles[] = {make_profile("RGB ", 540), make_profile("RGB ", 150000),
                            make_profile("GRAY", 400)};
        for (size_t i = 0; i < COUNT(profiles); i++) {
            bytes got = profile_after(i < 2 ? &rgba : &gray, format, profiles[i]);
            cr_assert_eq(got.size, profiles[i].size, "format %d, profile %zu", format, i);
            cr_expect_arr_eq(got.data, profiles[i].data, got.size);
            cr_expect_eq(profile_after(i < 2 ? &gray : &rgba, format, profiles[i]).size, 0);
        }
    }
}

Test(profile, that_is_malformed_does_not_stop_a_png)
{
    pxw_image image = pattern(4, 4, 3, PXW_U8);
    bytes profile = make_profile("RGB ", 540);
    profile.data[FIND(profile, "acsp")] = 'x';
    cr_expect_eq(profile_after(&image, PXW_FORMAT_PNG, profile).size, 0);
}

Test(profile, loses_its_padding)
{
    pxw_image image = pattern(4, 4, 3, PXW_U8);
    bytes profile = make_profile("RGB ", 540);
    add(&profile, NULL, 3);
    cr_expect_eq(profile_after(&image, PXW_FORMAT_PNG, profile).size, 540);
}

Test(jpeg, opening_reads_little_more_than_the_header)
{
    pxw_image image = pattern(400, 300, 3, PXW_U8), shape;
    bytes file = make_baseline(&image, (baseline_recipe){100, .across = 1, .down = 1});
    cr_assert_gt(file.size, 60000);
    FILE *stream = tmpfile();
    cr_assert_eq(fwrite(file.data, 1, file.size, stream), file.size);
    cr_assert_eq(fseek(stream, 0, SEEK_SET), 0);
    cr_assert_eq(pxw_open_stream(test_io(), stream, NULL, &shape), PXW_OK);
    cr_expect_leq(ftell(stream), 4096);
    cr_expect_eq(fclose(stream), 0);
}
