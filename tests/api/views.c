/* The view makers and allocation, against addresses worked out by hand. */
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <string.h>

static char buffer[1024];

static void expect_channel(const pxw_image *view, int c, ptrdiff_t offset, ptrdiff_t pixel_stride,
                           ptrdiff_t row_stride)
{
    cr_expect_eq((char *)view->channel[c].data - buffer, offset, "channel %d", c);
    cr_expect_eq(view->channel[c].pixel_stride, pixel_stride);
    cr_expect_eq(view->channel[c].row_stride, row_stride);
}

Test(views, each_order_is_as_its_name_spells)
{
    static const char *const spelling[] = {
        [PXW_GRAY] = "Y",    [PXW_GRAY_ALPHA] = "YA", [PXW_RGB] = "RGB",   [PXW_RGBA] = "RGBA",
        [PXW_BGR] = "BGR",   [PXW_BGRA] = "BGRA",     [PXW_ARGB] = "ARGB", [PXW_ABGR] = "ABGR",
        [PXW_RGBX] = "RGBX", [PXW_BGRX] = "BGRX",     [PXW_XRGB] = "XRGB", [PXW_XBGR] = "XBGR",
        [PXW_GBR] = "GBR"};
    for (pxw_order order = PXW_GRAY; order <= PXW_GBR; order++) {
        const char *name = spelling[order], *channels = name[0] == 'Y' ? "YA" : "RGBA";
        const char *padding = strchr(name, 'X');
        ptrdiff_t slots = (ptrdiff_t)strlen(name);
        pxw_image packed = pxw_view_interleaved(buffer, 5, 3, 0, order, PXW_U16, PXW_HOST);
        pxw_image planes = pxw_view_planar(buffer, 5, 3, 16, order, PXW_U16, PXW_HOST);
        cr_assert_eq(packed.channels, slots - (padding != NULL), "%s", name);
        cr_expect_eq(packed.padding, !padding          ? PXW_PADDING_NONE
                                     : padding == name ? PXW_PADDING_BEFORE
                                                       : PXW_PADDING_AFTER);
        for (int c = 0; c < packed.channels; c++) {
            ptrdiff_t slot = strchr(name, channels[c]) - name;
            expect_channel(&packed, c, 2 * slot, 2 * slots, 10 * slots);
            expect_channel(&planes, c, 48 * slot, 2, 16);
        }
    }
}

Test(views, a_channel_of_a_crop_of_a_bottom_up_bitmap)
{
    pxw_image whole = pxw_view_interleaved(buffer + 900, 20, 10, -100, PXW_BGRA, PXW_U8, PXW_HOST);
    pxw_image crop = pxw_view_crop(&whole, 3, 2, 17, 8), red = pxw_view_channel(&crop, 0);
    cr_expect(red.width == 17 && red.height == 8 && red.channels == 1);
    expect_channel(&red, 0, 900 - 2 * 100 + 3 * 4 + 2, 4, -100);
}

Test(views, allocated_images_are_dense_and_hold_their_pixels)
{
    static const form forms[] = {FORM_INTERLEAVED, FORM_INTERLEAVED, FORM_PADDED, FORM_PLANAR};
    FOR_EACH_CASE (n, 16, 64) {
        shape shape = with_format((struct shape){7, 5, .count = 1 + n % 3}, n / 4 + n);
        pxw_image image = {.width = shape.width,
                           .height = shape.height,
                           .channels = shape.channels,
                           .type = shape.type,
                           .memory = draw_memory(),
                           .count = shape.count};
        cr_assert(case_succeeds(pxw_image_allocate(case_context(), &image, (pxw_layout)(n % 4))));
        size_t size;
        pxw_image dense = arrange(&(arrangement){.form = forms[n % 4]}, shape, &size);
        cr_expect(image.image_stride == dense.image_stride && image.padding == dense.padding);
        for (int c = 0; c < shape.channels; c++) {
            cr_expect_eq((char *)image.channel[c].data - (char *)image.channel[0].data,
                         (ptrdiff_t)dense.channel[c].data);
            cr_expect_eq(image.channel[c].row_stride, dense.channel[c].row_stride);
        }

        picture picture = draw_picture(shape, CONTENT_ANY_BITS);
        arrangement host = {.form = FORM_INTERLEAVED};
        test_image from = test_image_make("source", &host, &picture);
        test_image back = test_image_make("destination", &host, &(struct picture){.shape = shape});
        case_succeeds(pxw_convert(case_context(), &from.view, &image));
        case_succeeds(pxw_convert(case_context(), &image, &back.view));
        buffer_expect(&back.buffer, &back.offsets, &picture);
        buffer_check(&back.buffer, "destination", &back.offsets);
        pxw_image_free(case_context(), &image);
        cr_expect_null(image.channel[0].data);
        buffer_free(&from.buffer);
        buffer_free(&back.buffer);
        picture_free(&picture);
    }
}

Test(views, only_a_read_only_one_may_repeat_its_pixels)
{
    uint8_t row[] = {9, 3, 7, 1}, sorted[2][3][3];
    uint8_t *there = target_allocate(target_memory, sizeof row);
    target_copy(target_memory, there, row, sizeof row);
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, target_device, 0), PXW_OK);
    pxw_image windows = pxw_view_interleaved(there, 3, 3, 0, PXW_GRAY, PXW_U8, target_memory);
    pxw_image result = pxw_view_interleaved(sorted, 3, 3, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    windows.count = result.count = 2;
    windows.channel[0].row_stride = 0;
    windows.image_stride = 1;
    cr_expect_eq(pxw_sort(context, &windows, &result, NULL), PXW_ERROR_ARGUMENT);

    windows = pxw_view_read_only(&windows);
    pxw_image gray = pxw_view_channel(&windows, 0);
    cr_assert_eq(pxw_sort(context, &gray, &result, NULL), PXW_OK, "%s", pxw_error(context));
    cr_expect_arr_eq(sorted, "\3\3\3\7\7\7\11\11\11\1\1\1\3\3\3\7\7\7", sizeof sorted);
    cr_expect_eq(pxw_convert(context, &result, &windows), PXW_ERROR_ARGUMENT);
    cr_expect_not_null(strstr(pxw_error(context), "read-only"));
    pxw_context_destroy(context);
    target_release(target_memory, there);
}
