#include "tests/io/support.h"

Test(netpbm, text_kinds_with_comments)
{
    EXPECT_U8(load(TEXT("P1 # a comment\n3 2\n010\n1 1#\n0"), NULL), 3, 2, 1, 255, 0, 255, 0, 0,
              255);
    EXPECT_U8(load(TEXT("P2\r\n#\r\n3#\n1\t15\r\n0 7 15"), NULL), 3, 1, 1, 0, 119, 255);
    EXPECT_U16(load(TEXT("P3 1 1 1000 0 500 1000\n"), NULL), 1, 1, 3, 0, 32768, 65535);
}

Test(netpbm, binary_kinds)
{
    EXPECT_U8(load(TEXT("P4 9 1\n\xA0\x80"), NULL), 9, 1, 1, 0, 255, 0, 255, 255, 255, 255, 255, 0);
    EXPECT_U8(load(TEXT("P5 3 1 255\n\n# "), NULL), 3, 1, 1, '\n', '#', ' ');
    EXPECT_U8(load(TEXT("P5 2 1 2\n\1\2"), NULL), 2, 1, 1, 128, 255);
    EXPECT_U16(load(TEXT("P5 2 1 1023\n\0\1\3\xFF"), NULL), 2, 1, 1, 64, 65535);
    EXPECT_U16(load(TEXT("P6 1 1 65535\n\1\2\3\4\5\6"), NULL), 1, 1, 3, 0x102, 0x304, 0x506);
    EXPECT_U8(load(TEXT("P7\n#\nHEIGHT 1\nWIDTH 1\nDEPTH 2\nMAXVAL 1\nTUPLTYPE BLACK AND "
                        "WHITE\nENDHDR\n\1\0"),
                   NULL),
              1, 1, 2, 255, 0);
}

Test(netpbm, a_header_saved_on_windows_does_not_shift_the_pixels)
{
    EXPECT_U8(load(TEXT("P6\r\n1 1\r\n255\r\nabc"), NULL), 1, 1, 3, 'a', 'b', 'c');
    EXPECT_U8(load(TEXT("P6\r1 1\r255\r\nbc"), NULL), 1, 1, 3, '\n', 'b', 'c');
    EXPECT_U8(load(TEXT("P7\r\nWIDTH 1\r\nHEIGHT 1\r\nDEPTH 1\r\nMAXVAL 255\r\nENDHDR\r\na"), NULL),
              1, 1, 1, 'a');
    EXPECT_U8(load(TEXT("\xEF\xBB\xBFP2\r\n1 1\r\n255\r\n7\r\n"), NULL), 1, 1, 1, 7);
}

Test(netpbm, faults_are_named)
{
    refuses(TEXT("P2 1 1 0 0"), PXW_ERROR_DAMAGED, "maxval 0");
    refuses(TEXT("P2 1 1 65536 0"), PXW_ERROR_DAMAGED, "maxval 65536");
    refuses(TEXT("P2 1 1 9 10"), PXW_ERROR_DAMAGED, "above the maxval");
    refuses(TEXT("P5 1 1 9 \x0A"), PXW_ERROR_DAMAGED, "above the maxval");
    refuses(TEXT("P2 -1 1 9 1"), PXW_ERROR_DAMAGED, "the width is '-1'");
    refuses(TEXT("P2 1 1 9 1.5"), PXW_ERROR_DAMAGED, "'1.5'");
    refuses(TEXT("P2 2 1 9 1"), PXW_ERROR_DAMAGED, "ends early");
    refuses(TEXT("P1 1 1 2"), PXW_ERROR_DAMAGED, "neither 0 nor 1");
    refuses(TEXT("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 5\nMAXVAL 1\nENDHDR\n"), PXW_ERROR_UNSUPPORTED,
            "depth 5");
    refuses(TEXT("P7\nTUPLTYPE CMYK\n"), PXW_ERROR_UNSUPPORTED, "CMYK");
}

Test(netpbm, a_stream_stands_at_the_next_frame)
{
    char frames[] = "P1 1 1 1P5 1 1 255 aP5 1 1 255 b";
    FILE *stream = fmemopen(frames, sizeof frames - 1, "r");
    for (const char *wanted = "\0ab", *end = wanted + 3; wanted < end; wanted++) {
        pxw_image shape, frame = image_of(1, 1, 1, PXW_U8, "?");
        cr_assert_eq(pxw_open_stream(test_io(), stream, NULL, &shape), PXW_OK);
        cr_assert_eq(pxw_read_pixels(test_io(), &frame), PXW_OK);
        cr_expect_eq(*(char *)frame.channel[0].data, *wanted);
    }
    cr_expect_eq(fgetc(stream), EOF);
    (void)fclose(stream);
}

Test(netpbm, is_written_with_three_lines_and_big_endian_samples)
{
    pxw_image image = image_of(1, 1, 1, PXW_U16, (uint16_t[]){0x4142});
    cr_expect_str_eq((char *)save(&image, save_as(PXW_FORMAT_PNM)).data, "P5\n1 1\n65535\nAB");
    cr_expect_str_eq((char *)save(&image, save_as(PXW_FORMAT_PPM)).data, "P6\n1 1\n65535\nABABAB");
}

Test(pfm, is_not_upside_down_in_either_byte_order)
{
    bytes little = TEXT("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\x40");
    EXPECT_F32(load(little, NULL), 1, 2, 1, 2, 1);
    EXPECT_F32(load(TEXT("Pf\n1 2\n2.5\n\x3F\x80\0\0\x40\0\0\0"), NULL), 1, 2, 1, 2, 1);
    pxw_image image = image_of(1, 2, 1, PXW_F32, (float[]){2, 1});
    cr_expect_arr_eq(save(&image, save_as(PXW_FORMAT_PFM)).data, little.data, little.size);
    refuses(TEXT("PF\n1 1\n0.0\n"), PXW_ERROR_DAMAGED, "byte order");
}
