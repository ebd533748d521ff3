/* Views whose alpha is premultiplied, or is no alpha at all. */
#include "tests/support/plain_cpu.h"
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>

typedef struct weighed_case {
    pxw_alpha from, to;
    pxw_step step;
} weighed_case;

/* Holds the target's result against `expected`, from and to any arrangement. */
static void expect_result(weighed_case it, const picture *source, const picture *expected)
{
    arrangement in = draw_arrangement(draw_form(), source->shape.type);
    arrangement out = draw_arrangement(draw_form(), expected->shape.type);
    test_image from = test_image_make("source", &in, source);
    test_image to = test_image_make("destination", &out, &(picture){.shape = expected->shape});
    from.view.alpha = it.from;
    to.view.alpha = it.to;
    case_begins();
    case_succeeds(it.step.kind == PXW_STEP_SCALE
                      ? pxw_scale(case_context(), &from.view, &to.view, it.step.params)
                      : pxw_sort(case_context(), &from.view, &to.view, it.step.params));
    case_succeeds(pxw_synchronize(case_context()));
    buffer_expect(&to.buffer, &to.offsets, expected);
    buffer_check(&to.buffer, "destination", &to.offsets);
    buffer_free(&from.buffer);
    buffer_free(&to.buffer);
}

static pxw_scale_params plain_scale(void)
{
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    return params;
}

static void expect_bytes(pxw_alpha from, pxw_alpha to, pxw_scale_params params, uint32_t source[12],
                         uint32_t expected[12])
{
    shape three = {3, 1, 4, 1, PXW_U8};
    expect_result((weighed_case){from, to, {PXW_STEP_SCALE, &params}}, &(picture){three, source},
                  &(picture){three, expected});
}

Test(alpha, premultiplied_colours_are_scaled_as_straight_ones)
{
    const pxw_alpha straight = PXW_ALPHA_STRAIGHT, multiplied = PXW_ALPHA_PREMULTIPLIED;
    uint32_t stored[] = {0, 0, 0, 0, 20, 10, 0, 51, 100, 50, 0, 255};
    FOR_EACH_CASE (n, 4, 20) {
        pxw_scale_params lifted = plain_scale(), dimmed = plain_scale(), faded = plain_scale();
        pxw_scale_params levels = plain_scale();
        for (int c = 0; c < 3; c++)
            lifted.offset[c] = 100 / 255.0, dimmed.gain[c] = 0.5;
        faded.gain[3] = 2 / 3.0;
        levels.levels = true;
        expect_bytes(multiplied, multiplied, lifted, stored,
                     (uint32_t[]){0, 0, 0, 0, 40, 30, 20, 51, 200, 150, 100, 255});
        expect_bytes(multiplied, multiplied, dimmed, stored,
                     (uint32_t[]){0, 0, 0, 0, 10, 5, 0, 51, 50, 25, 0, 255});
        expect_bytes(multiplied, multiplied, faded, stored,
                     (uint32_t[]){0, 0, 0, 0, 13, 7, 0, 34, 67, 33, 0, 170});
        expect_bytes(multiplied, multiplied, levels, stored,
                     (uint32_t[]){0, 0, 0, 0, 51, 51, 0, 51, 255, 255, 0, 255});
        expect_bytes(multiplied, straight, plain_scale(), stored,
                     (uint32_t[]){0, 0, 0, 0, 100, 50, 0, 51, 100, 50, 0, 255});
        expect_bytes(straight, multiplied, plain_scale(),
                     (uint32_t[]){9, 9, 9, 0, 100, 50, 0, 51, 100, 50, 0, 255}, stored);
    }
}

Test(alpha, is_weighed_with_the_same_bits_everywhere)
{
    FOR_EACH_CASE (n, 40, 300) {
        shape shape = draw_shape(5000);
        shape.channels = draw_between(1, 4);
        shape.type = (pxw_type)(PXW_U8 + n % 5);
        picture source = draw_picture(shape, draw_content());
        shape.channels = one_in(3) ? 2 : 4;
        shape.type = one_in(2) ? shape.type : (pxw_type)draw_between(PXW_U8, PXW_BF16);
        pxw_scale_params params = plain_scale();
        params.levels = source.shape.channels == shape.channels && one_in(3);
        for (int c = 0; c < shape.channels && !params.levels; c++)
            params.gain[c] = 2 * draw_share(), params.offset[c] = draw_share() - 0.5;
        params.from_srgb = params.to_srgb = !params.levels && one_in(3);
        weighed_case it = {
            (pxw_alpha)(n % 3 != 0), (pxw_alpha)(n % 3 != 1), {PXW_STEP_SCALE, &params}};
        picture expected = picture_make(shape);
        pxw_image from = picture_view(&source), to = picture_view(&expected);
        from.alpha = it.from, to.alpha = it.to;
        scale_on_plain_cpu(from, to, &params);
        expect_result(it, &source, &expected);
        picture_free(&source);
        picture_free(&expected);
    }
}

/* What the step makes of each channel as a gray image. */
static picture channel_by_channel(const picture *source, pxw_step step)
{
    picture result = picture_copy(source);
    shape shape = source->shape;
    size_t channels = (size_t)shape.channels;
    shape.channels = 1;
    picture gray = picture_make(shape);
    for (size_t c = 0; c < channels; c++) {
        for (size_t i = 0; i < shape_samples(shape); i++)
            gray.samples[i] = source->samples[i * channels + c];
        picture done = step.kind == PXW_STEP_SCALE ? reference_scale(&gray, step.params, shape.type)
                                                   : reference_sort(&gray, step.params, NO_GUIDES);
        for (size_t i = 0; i < shape_samples(shape); i++)
            result.samples[i * channels + c] = done.samples[i];
        picture_free(&done);
    }
    picture_free(&gray);
    return result;
}

Test(alpha, a_channel_that_is_none_is_stretched_and_sorted_as_the_others)
{
    FOR_EACH_CASE (n, 24, 200) {
        shape shape = draw_shape(n % 8 == 5 ? 200000 : 5000);
        shape.channels = one_in(2) ? 2 : 4;
        trial trial = draw_trial(shape);
        trial_step *sort = add_sort(&trial, (pxw_along)(n / 2 % 4));
        sort->sort.each_channel = true;
        use_spans(sort, one_in(3) ? SPAN_PERCENTILES : 0);
        pxw_scale_params levels = plain_scale();
        levels.levels = true, levels.low_percent = 5, levels.high_percent = 90;
        weighed_case it = {PXW_ALPHA_NONE, PXW_ALPHA_NONE,
                           n % 2 ? (pxw_step){PXW_STEP_SORT, &sort->sort}
                                 : (pxw_step){PXW_STEP_SCALE, &levels}};
        picture source = draw_picture(shape, draw_content());
        picture expected = channel_by_channel(&source, it.step);
        expect_result(it, &source, &expected);
        picture_free(&source);
        picture_free(&expected);
    }
}

Test(alpha, that_is_none_is_no_key_and_masks_nothing)
{
    pxw_context *context = pxw_context_create();
    uint8_t samples[] = {200, 0, 10, 255}, selected[2];
    pxw_image image = pxw_view_interleaved(samples, 2, 1, 0, PXW_GRAY_ALPHA, PXW_U8, PXW_HOST);
    pxw_image mask = pxw_view_interleaved(selected, 2, 1, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    pxw_image straight = image;
    image.alpha = PXW_ALPHA_NONE;
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.mask = &image;
    cr_assert_eq(pxw_mask(context, &image, &mask, &params), PXW_OK);
    cr_expect_arr_eq(selected, ((uint8_t[]){255, 0}), 2);
    expect_named(context, pxw_sort(context, &image, &straight, NULL), "alpha is straight");
    params.key = PXW_KEY_ALPHA;
    expect_named(context, pxw_sort(context, &image, &image, &params), "no alpha");
    pxw_context_destroy(context);
}
