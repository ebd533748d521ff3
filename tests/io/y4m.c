/* Y4M, and the views and types that no file holds. */
#include "tests/io/support.h"

static bool same_bytes(bytes a, bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

Test(y4m, a_pixel_takes_the_chroma_that_covers_it)
{
    /* Gray chroma, and then BT.601's red. */
    EXPECT_U8(load(TEXT("YUV4MPEG2 W3 H1\nFRAME\n\x10\xEB\x52\x80\x5A\x80\xF0"), NULL), 3, 1, 3, 0,
              0, 0, 255, 255, 255, 255, 1, 0);
    EXPECT_U8(load(TEXT("YUV4MPEG2 H2 W1 C422 Xa\nFRAME Ib\n\xEB\x52\x80\x5A\x80\xF0"), NULL), 1, 2,
              3, 255, 255, 255, 255, 1, 0);
    EXPECT_U16(load(TEXT("YUV4MPEG2 W1 H1 C444p10\nFRAME\n\xAC\3\0\2\0\2"), NULL), 1, 1, 3, 65535,
               65535, 65535);
}

Test(y4m, the_range_is_limited_unless_it_says_or_is_mono)
{
    EXPECT_U8(load(TEXT("YUV4MPEG2 W1 H1 XCOLORRANGE=FULL\nFRAME\n\x10\x80\x80"), NULL), 1, 1, 3,
              16, 16, 16);
    EXPECT_U8(load(TEXT("YUV4MPEG2 W1 H1 Cmono\nFRAME\n\x10"), NULL), 1, 1, 1, 16);
    EXPECT_U8(load(TEXT("YUV4MPEG2 W1 H1 XCOLORRANGE=LIMITED Cmono\nFRAME\n\x10"), NULL), 1, 1, 1,
              0);
    EXPECT_U16(load(TEXT("YUV4MPEG2 W1 H1 Cmono12\nFRAME\n\xFF\x0F"), NULL), 1, 1, 1, 65535);
}

static int luma_of_red(int32_t height, pxw_matrix matrix)
{
    pxw_image red = image_of(1, height, 3, PXW_U8, NULL);
    *(uint8_t *)red.channel[0].data = 255;
    pxw_save_params params = save_as(PXW_FORMAT_Y4M);
    params.yuv_matrix = matrix;
    bytes file = save(&red, params);
    return file.data[FIND(file, "FRAME\n") + 6];
}

Test(y4m, the_matrix_goes_by_the_height_unless_it_is_given)
{
    cr_expect_eq(luma_of_red(576, PXW_MATRIX_NONE), 81);
    cr_expect_eq(luma_of_red(577, PXW_MATRIX_NONE), 63);
    cr_expect_eq(luma_of_red(577, PXW_BT2020), 74);
}

Test(y4m, bands_give_what_one_conversion_gives)
{
    pxw_image image = pattern(1001, 333, 3, PXW_U8), back = image_of(1001, 333, 3, PXW_U8, NULL);
    bytes file = save(&image, save_as(PXW_FORMAT_Y4M));
    size_t start = FIND(file, "FRAME\n") + 6, size = 1001 * 333 + 2 * 501 * 167;
    void *planes[3] = {lasting(size)};
    pxw_image frame = pxw_view_yuv(planes, NULL, 1001, 333, PXW_I420, 0, PXW_BT601, PXW_HOST);
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    cr_assert_eq(pxw_convert(context, &image, &frame), PXW_OK);
    cr_assert_eq(pxw_convert(context, &frame, &back), PXW_OK);
    pxw_context_destroy(context);
    cr_expect(same_bytes(bytes_of(file.data + start, file.size - start), bytes_of(*planes, size)));
    pxw_image got = load(file, NULL);
    cr_expect(same_image(&got, &back));
}

Test(y4m, the_header_is_repeated_with_the_new_size)
{
    EXPECT_U8(load(TEXT("YUV4MPEG2 F25:1 W2 Xnote H1 Cmono\nFRAME\nabFRAME\ncd"), NULL), 2, 1, 1,
              'a', 'b');
    pxw_save_params writing = save_as(PXW_FORMAT_Y4M);
    writing.metadata = pxw_input_metadata(test_io());
    pxw_image wider = image_of(3, 1, 1, PXW_U8, "xyz");
    cr_expect(
        same_bytes(save(&wider, writing), TEXT("YUV4MPEG2 F25:1 W3 Xnote H1 Cmono\nFRAME\nxyz")));
}

Test(y4m, a_rate_becomes_a_ratio)
{
    pxw_image image = pattern(2, 2, 3, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_Y4M);
    cr_expect(contains(save(&image, params), TEXT(" F30:1 ")));
    params.fps = 23.976;
    cr_expect(contains(save(&image, params), TEXT(" F24000:1001 ")));
    params.fps = 12.5;
    cr_expect(contains(save(&image, params), TEXT(" F12500:1000 ")));
}

Test(y4m, what_is_wrong_is_named)
{
    refuses(TEXT("YUV4MPEG2 W2 H1 C411\nFRAME\nabcd"), PXW_ERROR_UNSUPPORTED, "C411");
    refuses(TEXT("YUV4MPEG2 W1 H1 C444alpha\nFRAME\nabcd"), PXW_ERROR_UNSUPPORTED, "C444alpha");
    refuses(TEXT("YUV4MPEG2 W1 H1 C420p17\nFRAME\nabcdef"), PXW_ERROR_UNSUPPORTED, "C420p17");
    refuses(TEXT("YUV4MPEG2 W-1 H1\nFRAME\nabc"), PXW_ERROR_DAMAGED, "'W-1'");
    refuses(TEXT("YUV4MPEG2 W1\nFRAME\nabc"), PXW_ERROR_DAMAGED, "1x0");
    refuses(TEXT("YUV4MPEG2 W1 H1\nFRAMY\nabc"), PXW_ERROR_DAMAGED, "FRAME");
    refuses(TEXT("YUV4MPEG2 W1 H1\n"), PXW_ERROR_DAMAGED, "ends early");
    refuses(TEXT("YUV4MPEG2 W99999999999999999999 H9\nFRAME\n"), PXW_ERROR_LIMIT, "max_pixels");
    bytes endless = TEXT("YUV4MPEG2");
    for (int i = 0; i < 300; i++)
        ADD(&endless, " Xab");
    refuses(endless, PXW_ERROR_LIMIT, "1024");
}

static void expect_refusal(const pxw_image *view, pxw_save_params params, const char *words)
{
    void *data;
    size_t size;
    cr_expect_eq(pxw_save_memory(test_io(), &data, &size, view, &params), PXW_ERROR_ARGUMENT);
    cr_expect(strstr(pxw_io_error(test_io()), words), "%s", pxw_io_error(test_io()));
}

Test(y4m, wrong_parameters_are_named)
{
    pxw_image image = pattern(2, 2, 3, PXW_U8);
    pxw_save_params params = save_as(PXW_FORMAT_Y4M);
    params.yuv_matrix = (pxw_matrix)700;
    expect_refusal(&image, params, "yuv_matrix");
    params.fps = 0;
    expect_refusal(&image, params, "fps");
}

Test(views, of_yuv_and_of_lists_are_refused_both_ways)
{
    pxw_image image = pattern(2, 2, 3, PXW_U8), shape;
    bytes file = save(&image, save_as(PXW_FORMAT_PPM));
    pxw_image views[] = {
        pxw_view_yuv((void *[3]){lasting(6)}, NULL, 2, 2, PXW_NV12, 0, PXW_BT709, PXW_HOST),
        pxw_view_batch(&image, 1)};
    const char *words[] = {"YUV view", "batch"};
    for (size_t i = 0; i < COUNT(views); i++) {
        expect_refusal(&views[i], save_as(PXW_FORMAT_Y4M), words[i]);
        cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &shape), PXW_OK);
        cr_expect_eq(pxw_read_pixels(test_io(), &views[i]), PXW_ERROR_ARGUMENT);
        cr_expect(strstr(pxw_io_error(test_io()), words[i]), "%s", pxw_io_error(test_io()));
    }
}

Test(views, of_bf16_are_saved_as_f32)
{
    pxw_image half = image_of(2, 1, 1, PXW_BF16, (uint16_t[]){0x3F00, 0x3E80});
    pxw_image whole = image_of(2, 1, 1, PXW_F32, (float[]){0.5F, 0.25F});
    FOR_EACH_WRITABLE(format)
    for (pxw_axes axes = PXW_AXES_HWC; axes <= PXW_AXES_CHW; axes++) {
        pxw_save_params params = save_as(format);
        params.axes = axes;
        cr_expect(same_bytes(save(&half, params), save(&whole, params)), "%s",
                  pxw_format_name(format));
    }
}
