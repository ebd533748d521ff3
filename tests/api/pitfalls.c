/* Faults that other pixel sorters have. The right values are spelled out here, so that they hold
 * the reference to account as well. */
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <stdlib.h>
#include <string.h>

enum {
    ONE = 0x3F800000,
    INFINITE = 0x7F800000,
    QUIET_NAN = 0x7FC00000
};
#define MINUS(bits) (0x80000000U | (bits))

static void expect_sorted(const picture *original, const pxw_sort_params *params,
                          const uint32_t *expected)
{
    arrangement arrangement = draw_arrangement(draw_form(), original->shape.type);
    test_image image = test_image_make("image", &arrangement, original);
    buffer_expect(&image.buffer, &image.offsets, &(picture){original->shape, (uint32_t *)expected});
    if (case_succeeds(pxw_sort(case_context(), &image.view, &image.view, params)) &&
        case_succeeds(pxw_synchronize(case_context())))
        buffer_check(&image.buffer, "image", &image.offsets);
    buffer_free(&image.buffer);

    picture reference = reference_sort(original, params, NO_GUIDES);
    cr_expect_arr_eq(reference.samples, expected,
                     shape_samples(original->shape) * sizeof *expected);
    picture_free(&reference);
}

static pxw_sort_params along(pxw_along along, double degrees)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = along;
    params.degrees = degrees;
    return params;
}

Test(pitfalls, small_pictures)
{
    FOR_EACH_CASE (n, 2, 8) {
        describe("  slanted lines leave no holes\n");
        picture grid = {{4, 3, 1, 1, PXW_U8}, (uint32_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}};
        pxw_sort_params params = along(PXW_ALONG_ANGLE, 45);
        expect_sorted(&grid, &params, (uint32_t[]){1, 5, 9, 10, 2, 6, 7, 11, 3, 4, 8, 12});
        params.degrees = 30;
        expect_sorted(&grid, &params, (uint32_t[]){1, 3, 5, 9, 2, 6, 7, 11, 4, 8, 10, 12});

        describe("  a span takes in its bounds and no pixel more\n");
        picture row = {{7, 1, 1, 1, PXW_U8}, (uint32_t[]){205, 204, 100, 51, 50, 90, 80}};
        params = along(PXW_ALONG_ROWS, 0);
        params.threshold = true;
        params.low = 0.2;
        params.high = 0.8;
        expect_sorted(&row, &params, (uint32_t[]){205, 51, 100, 204, 50, 80, 90});

        describe("  transparent pixels keep their colour\n");
        picture clear = {{2, 1, 4, 1, PXW_U8}, (uint32_t[]){200, 210, 220, 0, 1, 2, 3, 255}};
        params = along(PXW_ALONG_ROWS, 0);
        expect_sorted(&clear, &params, (uint32_t[]){1, 2, 3, 255, 200, 210, 220, 0});

        describe("  the two zeros keep their order in both directions\n");
        picture zeros = {{4, 1, 1, 1, PXW_F32}, (uint32_t[]){0, ONE, MINUS(0), 0}};
        expect_sorted(&zeros, &params, (uint32_t[]){0, MINUS(0), 0, ONE});
        params.descending = true;
        expect_sorted(&zeros, &params, (uint32_t[]){ONE, 0, MINUS(0), 0});
    }
}

Test(pitfalls, a_mask_stays_upright_at_an_angle)
{
    uint8_t pixels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, mask[] = {0, 255, 255, 0, 255, 255, 0, 255, 0};
    pxw_image image = pxw_view_interleaved(pixels, 3, 3, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    pxw_image mask_view = pxw_view_interleaved(mask, 3, 3, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    pxw_sort_params params = along(PXW_ALONG_ANGLE, 45);
    params.mask = &mask_view;
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, target_device, 0), PXW_OK);
    cr_assert_eq(pxw_sort(context, &image, &image, &params), PXW_OK);
    cr_expect_arr_eq(pixels, ((uint8_t[]){1, 2, 5, 4, 3, 8, 7, 6, 9}), sizeof pixels);
    pxw_context_destroy(context);
}

Test(pitfalls, a_negative_nan_goes_last_in_short_and_long_spans)
{
    static const uint32_t before[] = {MINUS(QUIET_NAN), INFINITE, QUIET_NAN, MINUS(INFINITE)};
    static const uint32_t after[] = {INFINITE, MINUS(QUIET_NAN), QUIET_NAN};
    FOR_EACH_CASE (n, 16, 16) {
        int32_t length = 4 << n;
        picture row = picture_make((shape){length, 1, 1, 1, PXW_F32}), sorted = picture_copy(&row);
        memcpy(row.samples, before, sizeof before);
        memcpy(sorted.samples + length - COUNT_OF(after), after, sizeof after);
        sorted.samples[0] = MINUS(INFINITE);
        pxw_sort_params params = along(PXW_ALONG_ROWS, 0);
        expect_sorted(&row, &params, sorted.samples);
        picture_free(&row);
        picture_free(&sorted);
    }
}

/* Rising strictly by key and then by old place, the colours can only be the right permutation. */
static void check_all_colours(const uint8_t *pixels, uint32_t count, uint32_t step, pxw_key key)
{
    shape shape = {.channels = 3, .type = PXW_U8};
    double earlier_key = -1;
    uint32_t earlier = 0;
    for (const uint8_t *p = pixels; p < pixels + (size_t)3 * count; p += 3) {
        uint32_t colour = p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16;
        double value = reference_key(shape, (uint32_t[]){p[0], p[1], p[2]}, key);
        if (colour % step || value < earlier_key || (value == earlier_key && colour <= earlier)) {
            case_fails("key %d: %06x follows %06x at %td", key, colour, earlier, (p - pixels) / 3);
            return;
        }
        earlier = colour;
        earlier_key = value;
    }
}

static void sort_all_colours(pxw_key key)
{
    FOR_EACH_CASE (n, 1, 1) {
        uint32_t step = by_effort(0, 100) < 100 ? 101 : 1, count = 0xFFFFFF / step + 1;
        uint8_t *pixels = allocate(count, 3);
        for (uint32_t i = 0; i < 3 * count; i++)
            pixels[i] = (uint8_t)(i / 3 * step >> i % 3 * 8);
        int32_t height = step == 1 ? 4096 : 1;
        pxw_image image = pxw_view_interleaved(pixels, (int32_t)count / height, height, 0, PXW_RGB,
                                               PXW_U8, PXW_HOST);
        pxw_sort_params params = along(PXW_ALONG_IMAGE, 0);
        params.key = key;
        if (case_succeeds(pxw_sort(case_context(), &image, &image, &params)))
            check_all_colours(pixels, count, step, key);
        free(pixels);
    }
}

Test(pitfalls, luminance_of_all_colours)
{
    sort_all_colours(PXW_KEY_LUMINANCE);
}

Test(pitfalls, saturation_of_all_colours)
{
    sort_all_colours(PXW_KEY_SATURATION);
}

Test(pitfalls, hue_of_all_colours)
{
    sort_all_colours(PXW_KEY_HUE);
}
