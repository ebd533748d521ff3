/* Where an image ends: end markers, what follows them, and several images in a stream. */
#include "tests/io/makers.h"
#include <stdlib.h>

static bytes without_last(bytes file, size_t count)
{
    return bytes_of(file.data, file.size - count);
}

static bytes zeros(size_t count)
{
    bytes made = {0};
    add(&made, NULL, count);
    return made;
}

static void expect_whole(bytes sound, bytes spoilt)
{
    pxw_image wanted = load(sound, NULL), got = load(spoilt, NULL);
    cr_expect(same_image(&got, &wanted) && warned("end marker"), "%zu of %zu bytes", spoilt.size,
              sound.size);
}

Test(endings, of_png_may_be_missing_or_damaged)
{
    pxw_image image = pattern(40, 24, 3, PXW_U8);
    bytes file = save(&image, save_as(PXW_FORMAT_PNG));
    for (size_t count = 1; count <= 12; count++) {
        expect_whole(file, without_last(file, count));
        cr_expect_null(pxw_input_unread(test_io()));
        expect_whole(file, then(without_last(file, count), zeros(500)));
        bytes changed = bytes_of(file.data, file.size);
        changed.data[file.size - count] ^= 0x10;
        expect_whole(file, changed);
    }
    refuses(then(without_last(file, 60), zeros(500)), PXW_ERROR_DAMAGED, "");
}

static const jpeg_kind huffman_kinds[] = {BASELINE, PROGRESSIVE, SCAN_FOR_EACH_COMPONENT};

Test(endings, of_jpeg_may_be_missing_or_damaged)
{
    pxw_image image = pattern(40, 24, 3, PXW_U8);
    bytes endings[] = {TEXT(""),         TEXT("\xFF"), TEXT("\0\xD9"), TEXT("\xFF\x59"),
                       TEXT("\xFF\xE1"), zeros(1),     zeros(200000)};
    for (size_t kind = 0; kind < COUNT(huffman_kinds); kind++) {
        bytes file = make_jpeg(&image, huffman_kinds[kind]);
        for (size_t i = 0; i < COUNT(endings); i++)
            expect_whole(file, then(without_last(file, 2), endings[i]));
    }
    refuses(without_last(make_jpeg(&image, ARITHMETIC), 2), PXW_ERROR_DAMAGED, "ends early");
}

Test(endings, padding_is_not_taken_for_the_pixels_of_a_cut_jpeg)
{
    pxw_image image = pattern(16, 16, 3, PXW_U8);
    bytes spaces = {memset(lasting(3000), ' ', 3000), 3000, 0};
    for (size_t kind = 0; kind < COUNT(huffman_kinds); kind++) {
        bytes file = make_jpeg(&image, huffman_kinds[kind]);
        pxw_image wanted = load(file, NULL);
        for (size_t count = 6; count < file.size - 2; count += 3) {
            pxw_image got;
            bytes padded = then(without_last(file, count), count % 2 ? zeros(3000) : spaces);
            if (try_load(padded, count % 4 < 2, NULL, PXW_INTERLEAVED, &got) != PXW_OK)
                continue;
            /* The one zero that may be real can also close the last block early. */
            got.height = wanted.height = 8;
            cr_assert(count % 2 && count < 100 && same_image(&got, &wanted) && warned("end marker"),
                      "kind %zu, %zu bytes short", kind, count);
        }
    }
}

Test(endings, zeros_inside_a_jpeg_all_arrive)
{
    pxw_image image = pattern(40, 24, 3, PXW_U8);
    bytes file = make_jpeg(&image, BASELINE), padded = file;
    for (int i = 0; i < 3; i++)
        padded = with_segment(padded, 0xFFE1, zeros(65533));
    pxw_image wanted = load(file, NULL), got = load(padded, NULL);
    cr_expect(same_image(&got, &wanted) && !warned(""));
}

static const char *unread_of(bytes file)
{
    load(file, NULL);
    return pxw_input_unread(test_io());
}

Test(endings, data_after_any_format_is_noted_but_padding_is_not)
{
    FOR_EACH_WRITABLE(format)
    for (int32_t width = 5; width < 300; width += 97) {
        pxw_image image = pattern(width, 6, 3, PXW_U8);
        bytes file = save(&image, save_as(format));
        const char *name = pxw_format_name(format);
        cr_expect_null(unread_of(file), "%s", name);
        cr_expect_null(unread_of(then(file, then(TEXT("\r\n "), zeros(9000)))), "%s", name);
        cr_expect_not_null(unread_of(then(file, TEXT("x"))), "%s", name);
        cr_expect_not_null(unread_of(then(file, then(zeros(90000), TEXT("x")))), "%s", name);
        cr_expect_not_null(unread_of(then(file, file)), "%s", name);
    }
}

Test(endings, what_else_goes_unread)
{
    cr_expect_str_eq(unread_of(TEXT("P2 1 1 9 1\nP2 1 1 9 2\n")), "later frames");
    cr_expect_str_eq(unread_of(TEXT("Pf 1 1 -1 abcdPf 1 1 -1 abcd")), "later frames");
    cr_expect_str_eq(unread_of(make_npy("<f8", "False", "(1, 1)", NULL, 8)), "float64 samples");
    png_recipe animated = {
        1, 1, 8, GRAY, .rows = TEXT("\0a"), .before = png_chunk("acTL", zeros(8))};
    cr_expect_str_eq(unread_of(make_png(animated)), "later frames");

    bytes tga = then(make_tga_header(3, 1, 1, 8, 0), TEXT("a"));
    bytes footer = then(zeros(8), TEXT("TRUEVISION-XFILE.\0"));
    cr_expect_null(unread_of(then(tga, footer)));
    cr_expect_null(unread_of(then(tga, then(then(TEXT("\xEF\1"), zeros(493)), footer))));
    cr_expect_not_null(unread_of(then(tga, then(tga, footer))));
}

static FILE *stream_of(bytes content, bool seekable)
{
    FILE *stream = seekable ? tmpfile() : fmemopen(content.data, content.size, "r");
    cr_assert(stream && (!seekable || (fwrite(content.data, content.size, 1, stream) &&
                                       fseek(stream, 0, SEEK_SET) == 0)));
    return stream;
}

Test(endings, no_image_in_a_stream_is_lost_unsaid)
{
    pxw_image image = pattern(300, 200, 3, PXW_U8), shape;
    pxw_load_params params = load_defaults();
    FOR_EACH_WRITABLE(format)
    for (int seekable = 0; seekable < 2; seekable++) {
        bytes file = save(&image, save_as(format));
        FILE *stream = stream_of(then(file, then(file, file)), seekable);
        int count = 0;
        do {
            cr_assert_eq(pxw_open_stream(test_io(), stream, &params, &shape), PXW_OK, "%s",
                         pxw_format_name(format));
            pxw_image got = image_of(300, 200, shape.channels, shape.type, NULL);
            cr_assert_eq(pxw_read_pixels(test_io(), &got), PXW_OK);
        } while (!pxw_input_unread(test_io()) && ++count < 3);
        cr_expect_eq(count, format <= PXW_FORMAT_PFM || format == PXW_FORMAT_Y4M ? 3 : 0, "%s",
                     pxw_format_name(format));
        cr_expect_eq(fclose(stream), 0);
    }
}
