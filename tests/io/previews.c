/* What is kept never holds the unedited picture, and claims nothing that is no longer so. */
#include "tests/io/replacing.h"

static bytes small_jpeg(jpeg_kind kind)
{
    pxw_image image = pattern(40, 24, 3, PXW_U8);
    return make_jpeg(&image, kind);
}

static bytes photo_with(uint32_t marker, bytes data)
{
    pxw_image image = pattern(9, 5, 1, PXW_U8);
    return with_segment(make_jpeg(&image, BASELINE), marker, data);
}

Test(previews, in_a_maker_s_note_become_zeros_and_nothing_else_changes)
{
    for (int i = 0; i < 3; i++) {
        bytes preview = small_jpeg(i == 1 ? PROGRESSIVE : BASELINE), zeros = {0};
        preview.data[0] = i == 2 ? 2 : 0xFF;
        add(&zeros, NULL, preview.size);
        bytes before =
            then(TEXT("Exif\0\0"), then(make_exif(1, true), TEXT("\xFF\xD8\xFF\xDA\0\2 lens")));
        replaced result = replace(photo_with(0xFFE1, then(before, then(preview, TEXT("serial")))));
        cr_expect(contains(result.file, then(before, then(zeros, TEXT("serial")))), "%d", i);
        cr_expect(!result.backed_up && !warned(""));
    }
}

Test(previews, among_photoshop_s_resources_and_in_iptc_are_left_out)
{
    bytes resources = TEXT("Photoshop 3.0\0008BIM\4\x0C\0\0\0\0\0\11unedited!\0"
                           "8BIM\4\4\0\0\0\0\0\27\x1C\2\xCA\x80\2\0\10unedited\x1C\2\5\0\3sea");
    replaced result = replace(photo_with(0xFFED, resources));
    cr_expect(contains(result.file, TEXT("8BIM\4\4\0\0\0\0\0\10\x1C\2\5\0\3sea")));
    cr_expect(!contains(result.file, TEXT("unedited")) && !result.backed_up);
}

/* It is the middle part of each case that goes. */
Test(previews, and_claims_in_xmp_become_spaces)
{
    static const char *const cases[][3] = {
        {"<d a='1' ", "GImage:Data=\"QUJD\"", " b='2'/>"},
        {"<d ", "hdrgm:Version = '1>0'", "/>"},
        {"<d ", "g:Gamma='1'", " xmlns:g=\"http://ns.adobe.com/hdr-gain-map/1.0/\"/>"},
        {"<d xmlns:xap='http://ns.adobe.com/xap/1.0/' xap:Rating='5'>",
         "<xap:Thumbnails a='b'><li>x</li></xap:Thumbnails >", "<e/></d>"},
        {"<!-- it's --><d>", "<Container:Directory><Container:Item/></Container:Directory>",
         "</d>"},
        {"<d>", "<xmpNote:HasExtendedXMP/>", "<e>text</e></d>"},
        {"<d GCamera:BurstID='7' ", "GCamera:MotionPhoto='1'", "/>"},
        {"<own:picture>", "\n/9j/4AAQ", "</own:picture>"},
        {"<d ", "own:picture='iVBORw0KGgoAAA'", "/>"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        bytes given = TEXT("http://ns.adobe.com/xap/1.0/\0"), wanted = TEXT("");
        for (int part = 0; part < 3; part++) {
            size_t size = strlen(cases[i][part]);
            add(&given, cases[i][part], size);
            add(&wanted, part == 1 ? memset(lasting(size), ' ', size) : cases[i][part], size);
        }
        cr_expect(contains(carried(photo_with(0xFFE1, given), PXW_FORMAT_PNG), wanted), "%s",
                  cases[i][1]);
    }
}

/* A second picture of that kind follows the first, as its index says. */
static bytes with_second_picture(uint32_t kind)
{
    bytes second = small_jpeg(BASELINE);
    bytes index = TEXT("MPF\0MM\0*\0\0\0\10\0\1\xB0\2\0\7\0\0\0\40\0\0\0\32\0\0\0\0");
    uint32_t rows[] = {0x20030000, 0, 0, 0, kind, (uint32_t)second.size, 999, 0};
    for (size_t i = 0; i < COUNT(rows); i++)
        add_big(&index, rows[i], 4);
    return then(photo_with(0xFFE2, index), then(TEXT("\0\0\0"), second));
}

Test(previews, behind_a_jpeg_need_no_backup_but_other_pictures_do)
{
    replaced result = replace(with_second_picture(0x40010002));
    cr_expect(!result.backed_up && !contains(result.file, TEXT("MPF")));
    cr_expect(replace(then(with_second_picture(0x40010002), TEXT("a video"))).backed_up);
    cr_expect(replace(with_second_picture(0x00020002)).backed_up);
}

Test(claims, exif_has_the_size_of_the_output)
{
    bytes start = TEXT("Exif\0\0MM\0*\0\0\0\10\0\1\x87\x69\0\4\0\0\0\1\0\0\0\32\0\0\0\0\0\1\xA0\2");
    pxw_image image =
        load(photo_with(0xFFE1, then(start, TEXT("\0\3\0\0\0\1\0\11\0\0\0\0\0\0"))), NULL);
    pxw_image part = pxw_view_crop(&image, 0, 0, 4, 5);
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    params.metadata = pxw_input_metadata(test_io());
    params.keep_exif_and_xmp = true;
    cr_expect(contains(save(&part, params), then(start, TEXT("\0\4\0\0\0\1\0\0\0\4"))));
}
