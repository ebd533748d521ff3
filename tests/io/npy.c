#include "tests/io/makers.h"
#include <fenv.h>
#include <math.h>

static bytes counting(const char *order, const char *shape)
{
    return make_npy("|u1", order, shape, (uint8_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 12);
}

static pxw_image load_as(pxw_axes axes, bytes file)
{
    pxw_load_params params = load_defaults();
    params.input_axes = axes;
    return load(file, &params);
}

Test(npy, every_order_of_axes)
{
    EXPECT_U8(load(counting("False", "(3,)"), NULL), 3, 1, 1, 0, 1, 2);
    EXPECT_U8(load(counting("True", "(3,)"), NULL), 3, 1, 1, 0, 1, 2);
    EXPECT_U8(load(counting("False", "(2, 3)"), NULL), 3, 2, 1, 0, 1, 2, 3, 4, 5);
    EXPECT_U8(load(counting("True", "(2, 3)"), NULL), 3, 2, 1, 0, 2, 4, 1, 3, 5);
    EXPECT_U8(load_as(PXW_AXES_HWC, counting("False", "(2, 3, 2)")), 3, 2, 2, 0, 1, 2, 3, 4, 5, 6,
              7, 8, 9, 10, 11);
    EXPECT_U8(load_as(PXW_AXES_HWC, counting("True", "(2, 3, 2)")), 3, 2, 2, 0, 6, 2, 8, 4, 10, 1,
              7, 3, 9, 5, 11);
    EXPECT_U8(load_as(PXW_AXES_CHW, counting("False", "(1, 2, 2, 3)")), 3, 2, 2, 0, 6, 1, 7, 2, 8,
              3, 9, 4, 10, 5, 11);
    EXPECT_U8(load_as(PXW_AXES_CHW, counting("True", "(2, 2, 3)")), 3, 2, 2, 0, 1, 4, 5, 8, 9, 2, 3,
              6, 7, 10, 11);
}

Test(npy, axes_come_from_the_shape_or_are_asked_for)
{
    cr_expect_eq(load(counting("False", "(2, 1, 6)"), NULL).width, 6);
    cr_expect_eq(load(counting("False", "(6, 1, 2)"), NULL).height, 6);
    refuses(counting("False", "(2, 2, 3)"), PXW_ERROR_UNSUPPORTED, "input_axes");
    refuses(counting("False", "(5, 1, 5)"), PXW_ERROR_UNSUPPORTED, "channels");
    refuses(counting("False", "(2, 6, 1, 1)"), PXW_ERROR_UNSUPPORTED, "batch of 2");
    refuses(counting("False", "(1, 1, 1, 1, 1)"), PXW_ERROR_UNSUPPORTED, "5 axes");
    refuses(counting("False", "()"), PXW_ERROR_UNSUPPORTED, "0 axes");
    refuses(counting("False", "(0, 5)"), PXW_ERROR_DAMAGED, "no pixels");
    refuses(counting("False", "(5, 5, 0)"), PXW_ERROR_DAMAGED, "no channels");
}

Test(npy, every_dtype_in_both_byte_orders)
{
    EXPECT_U16(load(make_npy(">u2", "False", "(1,)", "\x12\x34", 2), NULL), 1, 1, 1, 0x1234);
    EXPECT_U16(load(make_npy("<u2", "False", "(1,)", "\x12\x34", 2), NULL), 1, 1, 1, 0x3412);
    EXPECT_IMAGE(load(make_npy(">f2", "False", "(1,)", "\xFE\x01", 2), NULL), 1, 1, 1, PXW_F16,
                 uint16_t, 0xFE01);
    EXPECT_F32(load(make_npy(">f4", "False", "(1,)", "\x3F\xC0\0\0", 4), NULL), 1, 1, 1, 1.5F);
    EXPECT_U8(load(make_npy("|b1", "False", "(2,)", "\0\1", 2), NULL), 2, 1, 1, 0, 255);
    EXPECT_F32(load(make_npy(">f8", "False", "(1,)", "\x3F\xF8\0\0\0\0\0\0", 8), NULL), 1, 1, 1,
               1.5F);
    EXPECT_F32(load(make_npy("<f8", "False", "(2,)", (double[]){0.1, -1e300}, 16), NULL), 2, 1, 1,
               0.1F, -INFINITY);
    cr_expect(warned("float64"));
    refuses(make_npy("<i8", "False", "(1,)", NULL, 8), PXW_ERROR_UNSUPPORTED, "<i8");
    refuses(make_npy("|O", "False", "(1,)", NULL, 8), PXW_ERROR_UNSUPPORTED, "|O");
}

Test(npy, narrowing_ignores_the_callers_rounding_mode)
{
    bytes file = make_npy("<f8", "False", "(1,)", (double[]){0.1}, 8);
    fesetround(FE_DOWNWARD);
    EXPECT_F32(load(file, NULL), 1, 1, 1, 0.1F);
    cr_expect_eq(fegetround(), FE_DOWNWARD);
}

static bytes with_header(uint32_t version, const char *text)
{
    bytes file = TEXT("\x93NUMPY");
    add_little(&file, version, 2);
    add_little(&file, (uint32_t)strlen(text), version == 1 ? 2 : 4);
    add(&file, text, strlen(text));
    ADD(&file, "\7\x08");
    return file;
}

Test(npy, headers_as_other_writers_spell_them)
{
    for (uint32_t version = 1; version <= 3; version++)
        EXPECT_U8(load(with_header(version,
                                   "{\"shape\":(1L,2L),\"fortran_order\":False,\"descr\":\"u1\"}"),
                       NULL),
                  2, 1, 1, 7, 8);
    refuses(with_header(4, "{}"), PXW_ERROR_UNSUPPORTED, "version 4");
    refuses(with_header(1, "{'descr': [('r', '|u1')]}"), PXW_ERROR_UNSUPPORTED, "records");
    refuses(with_header(1, "{'descr': '|u1', 'shape': (2,)}"), PXW_ERROR_DAMAGED, "header");
    refuses(counting("False", "(-1, 2)"), PXW_ERROR_DAMAGED, "header");
}

Test(npy, planes_are_written_and_read_across_bands)
{
    pxw_image image = pattern(301, 203, 3, PXW_F32);
    pxw_save_params params = save_as(PXW_FORMAT_NPY);
    params.axes = PXW_AXES_CHW;
    bytes file = save(&image, params);
    pxw_image planes = in_layout(&image, PXW_PLANAR), got = load(file, NULL);
    FIND(file, "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 203, 301), }");
    cr_expect_arr_eq(file.data + 128, planes.channel[0].data, (size_t)planes.image_stride);
    cr_expect(same_image(&got, &image));
}

Test(npy, signed_integers_become_floats_of_the_same_values)
{
    EXPECT_F32(load(make_npy("|i1", "False", "(2,)", "\x80\x7F", 2), NULL), 2, 1, 1, -128, 127);
    EXPECT_F32(load(make_npy(">i2", "False", "(2,)", "\x80\0\1\2", 4), NULL), 2, 1, 1, -32768, 258);
    EXPECT_F32(load(make_npy("<i2", "False", "(2,)", "\xFF\xFF\1\2", 4), NULL), 2, 1, 1, -1, 513);
}
