/* BMP, TGA and HDR. */
#include "tests/io/makers.h"
#include <math.h>

Test(bmp, rows_in_both_directions_behind_a_gap)
{
    bytes rest = TEXT("gapcba\0fed");
    EXPECT_U8(load(then(make_bmp_header(40, 1, 2, 24, 0, 3), rest), NULL), 1, 2, 3, 'd', 'e', 'f',
              'a', 'b', 'c');
    EXPECT_U8(load(then(make_bmp_header(124, 1, -2, 24, 0, 3), rest), NULL), 1, 2, 3, 'a', 'b', 'c',
              'd', 'e', 'f');
}

Test(bmp, the_end_of_an_os2_palette)
{
    bytes file = TEXT("BM\0\0\0\0\0\0\0\0\x1A\3\0\0\x0C\0\0\0\1\0\1\0\1\0\x08\0");
    add(&file, NULL, 255 * 3);
    ADD(&file, "cba\xFF\0\0\0");
    EXPECT_U8(load(file, NULL), 1, 1, 3, 'a', 'b', 'c');
}

Test(bmp, an_index_past_the_palette_is_black)
{
    EXPECT_U8(load(then(make_bmp_header(40, 2, 1, 8, 0, 4), TEXT("cba\0\0\x99\0\0")), NULL), 2, 1,
              3, 'a', 'b', 'c', 0, 0, 0);
}

Test(bmp, bit_fields_in_and_after_the_header)
{
    bytes file = make_bmp_header(56, 1, 1, 32, 3, 0);
    memcpy(file.data + 54, (uint32_t[]){0xFF000000, 0xFF0000, 0xFF00, 0xFF}, 16);
    EXPECT_U8(load(then(file, TEXT("abgr")), NULL), 1, 1, 4, 'r', 'g', 'b', 'a');
    file = make_bmp_header(40, 1, 1, 16, 3, 12);
    add(&file, (uint32_t[]){0xF800, 0x7E0, 0x1F, 0xF81F}, 16);
    EXPECT_U8(load(file, NULL), 1, 1, 3, 255, 0, 255);
}

Test(bmp, an_unused_fourth_byte_is_opaque)
{
    EXPECT_U8(load(then(make_bmp_header(40, 1, 1, 32, 0, 0), TEXT("bgr\0")), NULL), 1, 1, 4, 'r',
              'g', 'b', 255);
}

Test(bmp, gray_keeps_its_alpha)
{
    pxw_image image = image_of(1, 1, 2, PXW_U8, (uint8_t[]){9, 0});
    EXPECT_U8(load(save(&image, save_as(PXW_FORMAT_BMP)), NULL), 1, 1, 4, 9, 9, 9, 0);
}

/* Index i is the gray of 'a' + i. */
static bytes with_runs(int32_t width, int32_t height, uint32_t bits, bytes runs)
{
    bytes palette = TEXT("aaa\0bbb\0ccc\0ddd\0");
    return then(then(make_bmp_header(40, width, height, bits, bits == 8 ? 1 : 2, 16), palette),
                runs);
}

static void expect_grays(bytes file, const char *wanted)
{
    pxw_load_params params = load_defaults();
    params.channels = 1;
    cr_expect_arr_eq(load(file, &params).channel[0].data, wanted, strlen(wanted), "%s", wanted);
}

Test(bmp, runs_plain_indices_and_jumps)
{
    expect_grays(with_runs(4, 3, 8, TEXT("\0\3\1\2\3\0\1\1\0\0\1\3\0\2\1\1\1\2\0\1")),
                 "aacadaaabcdb");
    expect_grays(with_runs(5, -2, 4, TEXT("\6\x12\0\0\0\5\x32\x10\x30\0\0\0\0\1")), "bcbcbdcbad");
    cr_expect(!warned("") && !pxw_input_unread(test_io()));
    expect_grays(with_runs(2, 2, 8, TEXT("\1\1\0\1")), "aaba");
}

Test(bmp, runs_need_their_end_only_if_pixels_are_left_out)
{
    expect_grays(with_runs(2, 2, 8, TEXT("\2\1\0\0\2\2")), "ccbb");
    cr_expect(warned("end marker"));
    refuses(with_runs(2, 2, 8, TEXT("\2\1\0\0\1\2")), PXW_ERROR_DAMAGED, "ends early");
    refuses(with_runs(2, 2, 8, TEXT("\2\1\0\0\0\0\0\0\0\0")), PXW_ERROR_DAMAGED, "ends early");
    refuses(make_bmp_header(40, 1, 1, 24, 1, 0), PXW_ERROR_DAMAGED, "run-length");
}

Test(bmp, other_kinds_are_named)
{
    refuses(make_bmp_header(40, 1, 1, 0, 5, 0), PXW_ERROR_UNSUPPORTED, "PNG");
    refuses(make_bmp_header(40, 1, 1, 64, 0, 0), PXW_ERROR_UNSUPPORTED, "64 bits");
    refuses(make_bmp_header(64, 1, 1, 24, 0, 0), PXW_ERROR_UNSUPPORTED, "OS/2");
    refuses(make_bmp_header(108, 1, 1, 24, 3, 0), PXW_ERROR_DAMAGED, "bit fields");
}

Test(tga, starts_in_any_corner)
{
    static const char *const pictures[] = {"cdab", "dcba", "abcd", "badc"};
    for (uint32_t corner = 0; corner < 4; corner++) {
        pxw_image got = load(then(make_tga_header(3, 2, 2, 8, corner << 4), TEXT("abcd")), NULL);
        cr_expect_arr_eq(got.channel[0].data, pictures[corner], 4, "corner %u", corner);
    }
}

Test(tga, palette_and_runs)
{
    bytes file = then(make_tga_header(0x109, 3, 1, 8, 0), TEXT("cbafed\x81\1\0\0"));
    file.data[5] = 2;
    file.data[7] = 24;
    EXPECT_U8(load(file, NULL), 3, 1, 3, 'd', 'e', 'f', 'd', 'e', 'f', 'a', 'b', 'c');
    file.data[3] = 1;
    refuses(file, PXW_ERROR_UNSUPPORTED, "palette");
}

Test(tga, zero_alpha_counts_only_if_it_is_declared)
{
    EXPECT_U8(load(then(make_tga_header(2, 1, 1, 32, 0), TEXT("bgr\0")), NULL), 1, 1, 4, 'r', 'g',
              'b', 255);
    EXPECT_U8(load(then(make_tga_header(2, 1, 1, 32, 8), TEXT("bgr\0")), NULL), 1, 1, 4, 'r', 'g',
              'b', 0);
}

Test(tga, a_one_bit_alpha_is_not_dropped_unsaid)
{
    for (uint32_t alpha_bits = 0; alpha_bits < 2; alpha_bits++) {
        bytes file = then(make_tga_header(2, 1, 1, 16, alpha_bits), TEXT("\0\x7C"));
        EXPECT_U8(load(file, NULL), 1, 1, 3, 255, 0, 0);
        cr_expect_eq(warned("alpha"), alpha_bits == 1);
    }
}

#define HDR "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

Test(hdr, orientations)
{
    EXPECT_F32(load(TEXT(HDR "-Y 2 +X 1\n\x80\0\0\x81\0\x80\0\x82"), NULL), 1, 2, 3, 1, 0, 0, 0, 2,
               0);
    EXPECT_F32(load(TEXT(HDR "+Y 2 +X 1\n\x80\0\0\x81\0\x80\0\x82"), NULL), 1, 2, 3, 0, 2, 0, 1, 0,
               0);
    EXPECT_F32(load(TEXT(HDR "-X 2 -Y 1\n\x80\0\0\x81\0\x80\0\x82"), NULL), 2, 1, 3, 0, 2, 0, 1, 0,
               0);
}

Test(hdr, other_kinds_are_named)
{
    refuses(TEXT("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), PXW_ERROR_UNSUPPORTED, "xyze");
    refuses(TEXT(HDR "-Y 1 +X 9\n\x80\0\0\x81\1\1\1\x08"), PXW_ERROR_DAMAGED, "old run-length");
}

Test(hdr, runs_must_fit_and_zeros_are_no_rows)
{
    bytes row = TEXT("\2\2\0\x08\x88\x80\x88\0\1\x40\x87\0\x88\x81");
    pxw_image got = load(then(TEXT(HDR "-Y 1 +X 8\n"), row), NULL);
    cr_expect_arr_eq(got.channel[0].data, ((float[]){1, 0, 0.5F, 1, 0, 0}), 6 * sizeof(float));
    bytes padded = then(TEXT(HDR "-Y 2 +X 8\n"), row);
    add(&padded, NULL, 64);
    refuses(padded, PXW_ERROR_DAMAGED, "its width");
    refuses(TEXT(HDR "-Y 1 +X 8\n\2\2\0\x08\x89\1"), PXW_ERROR_DAMAGED, "does not fit");
    refuses(TEXT(HDR "-Y 1 +X 8\n\2\2\0\x08\0\0"), PXW_ERROR_DAMAGED, "does not fit");
}

Test(hdr, holds_what_it_can_and_rounds_to_nearest)
{
    pxw_image image = image_of(3, 1, 3, PXW_F32,
                               (float[]){-1, NAN, 0.5F, INFINITY, 0, 0, 0.99999994F, 0.249F, 0});
    bytes file = save(&image, save_as(PXW_FORMAT_HDR));
    cr_expect(warned("negative"));
    EXPECT_F32(load(file, NULL), 3, 1, 3, 0, 0, 0.5F, 0x1.FEp126F, 0, 0, 1, 0.25F, 0);
}
