/* Offsets past 2^32 bytes, without the time it would take to fill that many. */
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"

enum {
    WIDTH = 301,
    HEIGHT = 34,
    FAR = (1 << 27) + 64
};

static void move_rows(const checked_buffer *near, uint8_t *far, bool outward)
{
    size_t row = near->size / HEIGHT;
    for (size_t y = 0; y < HEIGHT; y++) {
        uint8_t *here = near->bytes + y * row, *there = far + y * FAR;
        target_copy(target_memory, outward ? there : here, outward ? here : there, row);
    }
}

Test(far_rows, are_scaled_and_sorted)
{
    uint8_t *far = target_allocate(target_memory, (size_t)FAR * HEIGHT);
    if (!far)
        cr_skip_test("there is no room for 4.6 GB");
    FOR_EACH_CASE (n, 10, 40) {
        trial trial = draw_trial(with_format((shape){WIDTH, HEIGHT, .count = 1}, n < 5 ? 8 : n));
        bool scales = n % 5 == 4;
        trial_step *step =
            scales ? add_scale(&trial, trial.shape.type) : add_sort(&trial, (pxw_along)(n % 5));
        describe_step(step);
        picture original = draw_picture(trial.shape, CONTENT_NOISE);
        picture result = scales ? reference_scale(&original, &step->scale, trial.shape.type)
                                : reference_sort(&original, &step->sort, NO_GUIDES);
        arrangement dense = {.tight = true, .bottom_up = n % 2};
        test_image near = test_image_make("before its rows are spread", &dense, &original);
        pxw_image view = near.view;
        view.memory = target_memory;
        for (int c = 0; c < view.channels; c++) {
            view.channel[c].data = far + (dense.bottom_up ? (size_t)FAR * (HEIGHT - 1) : 0) +
                                   (size_t)c * pxw_type_size(view.type);
            view.channel[c].row_stride = dense.bottom_up ? -FAR : FAR;
        }
        move_rows(&near.buffer, far, true);
        case_succeeds(scales ? pxw_scale(case_context(), &view, &view, &step->scale)
                             : pxw_sort(case_context(), &view, &view, &step->sort));
        case_succeeds(pxw_synchronize(case_context()));
        move_rows(&near.buffer, far, false);
        buffer_expect(&near.buffer, &near.offsets, &result);
        buffer_check(&near.buffer, "image", &near.offsets);
        buffer_free(&near.buffer);
        picture_free(&original);
        picture_free(&result);
    }
    target_release(target_memory, far);
}

Test(far_rows, keep_the_last_colour_of_a_pixel_with_alpha_first)
{
    const size_t far_apart = (size_t)1 << 30;
    uint8_t blue_then_black[8] = {255, 0, 0, 255, 255, 0, 0, 0}, sorted[8];
    uint8_t *far = target_allocate(target_memory, far_apart + sizeof sorted);
    if (!far)
        cr_skip_test("there is no room for 1.1 GB");
    for (size_t y = 0; y < 2; y++)
        target_copy(target_memory, far + y * far_apart, blue_then_black, sizeof sorted);
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, target_device, 0), PXW_OK);
    pxw_image view =
        pxw_view_interleaved(far, 2, 2, (ptrdiff_t)far_apart, PXW_ARGB, PXW_U8, target_memory);
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = PXW_ALONG_ROWS;
    cr_assert_eq(pxw_sort(context, &view, &view, &params), PXW_OK, "%s", pxw_error(context));
    cr_assert_eq(pxw_synchronize(context), PXW_OK);
    target_copy(target_memory, sorted, far + far_apart, sizeof sorted);
    cr_expect_arr_eq(sorted, ((uint8_t[]){255, 0, 0, 0, 255, 0, 0, 255}), sizeof sorted);
    pxw_context_destroy(context);
    target_release(target_memory, far);
}
