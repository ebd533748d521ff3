/* Curved lines, and plans that take new values. */
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

Test(curves, every_kind_and_format)
{
    FOR_EACH_CASE (n, 48, 16 * CURVE_KINDS * 2) {
        trial trial = draw_trial(with_format(draw_shape(20000), n + n / 48));
        add_curve(&trial, (curve)(n / 8 % CURVE_KINDS));
        run_trial(&trial);
    }
}

Test(curves, with_any_other_option)
{
    FOR_EACH_CASE (n, 36, 360) {
        shape shape = draw_shape(15000);
        shape.count = one_in(4) ? draw_between(2, 4) : 1;
        trial trial = draw_trial(shape);
        if (one_in(4))
            use_any_memory(&trial);
        trial_step *step = add_curve(&trial, (curve)(n % CURVE_KINDS));
        use_any_key(step, shape);
        use_spans(step, draw_span_options());
        step->wants_permutation = !step->sort.each_channel && one_in(4);
        trial.callers_scratch = one_in(4);
        run_trial(&trial);
    }
}

Test(curves, too_long_for_a_block_or_the_cache)
{
    static const int options[] = {0, SPAN_THRESHOLD | SPAN_AMOUNT,
                                  SPAN_LENGTH | SPAN_JITTER | SPAN_SKIP,
                                  SPAN_EDGES | SPAN_MIN_LENGTH};
    FOR_EACH_CASE (n, 8, 24) {
        trial trial = draw_trial(with_format((shape){70001, 3, .count = 1}, draw_between(0, 15)));
        trial_step *step = add_curve(&trial, n % 2 ? CURVE_BENT : (curve)(n / 2 % 4));
        if (step->sort.along < PXW_ALONG_RAYS) {
            step->sort.along = PXW_ALONG_ROWS;
            step->sort.degrees = 0;
            step->sort.wave_size %= 2;
            step->sort.bend_by %= 3;
        }
        use_spans(step, options[(n / 2 + n / 8) % 4]);
        run_trial(&trial);
    }
}

/* Sorts an image whose pixels are their own indices, by a key that scrambles them. */
static bool moves_each_pixel_once(shape shape, pxw_sort_params *params)
{
    picture indices = picture_make(shape), keys = draw_picture(shape, CONTENT_NOISE);
    size_t pixels = shape_pixels(shape);
    for (uint32_t i = 0; i < pixels; i++)
        indices.samples[i] = i;
    pxw_image image = picture_view(&indices), key_image = picture_view(&keys);
    params->key_image = &key_image;
    params->bend = params->bend_by ? &key_image : NULL;
    bool whole = case_succeeds(pxw_sort(case_context(), &image, &image, params));
    memset(keys.samples, 0, pixels * sizeof *keys.samples);
    for (size_t i = 0; whole && i < pixels; i++)
        whole = indices.samples[i] < pixels && keys.samples[indices.samples[i]]++ == 0;
    picture_free(&indices);
    picture_free(&keys);
    return whole;
}

Test(curves, are_permutations_at_any_size_and_centre)
{
    FOR_EACH_CASE (n, 60, 1200) {
        int32_t longer = n % 100 == 99 ? 1 << 20 : draw_size(1, 3000);
        int32_t shorter = draw_size(1, 1 + 20000 / longer);
        shape shape = {longer, shorter, 1, 1, PXW_F32};
        if (one_in(2))
            shape.width = shorter, shape.height = longer;
        trial trial = {.shape = shape};
        trial_step *step = add_curve(&trial, (curve)((n + n / 100) % CURVE_KINDS));
        describe_shape(shape);
        describe_step(step);
        case_begins();
        if (!moves_each_pixel_once(shape, &step->sort))
            case_fails("a pixel is lost or doubled");
    }
}

Test(updates, give_the_bits_of_a_new_plan)
{
    FOR_EACH_CASE (n, 24, 240) {
        trial now = draw_trial(draw_shape(20000)), earlier = now;
        if (one_in(3))
            use_any_memory(&now);
        for (int steps = draw_between(0, 2); steps > 0; steps--)
            add_curve(&earlier, (curve)draw_between(0, CURVE_WAVED));
        /* Some keep their curve, and some have nothing in common. */
        for (int i = 0; i < earlier.step_count && !one_in(3); i++) {
            trial_step *step = &now.step[now.step_count++];
            *step = earlier.step[i];
            use_spans(step, draw_span_options());
            step->sort.seed = one_in(2) ? earlier.step[i].sort.seed : step->sort.seed;
        }
        if (one_in(2))
            add_any_sort(&now);
        now.updated_from = &earlier;
        now.callers_scratch = one_in(4);
        run_trial(&now);
    }
}

/* Two pixels trade lines with the map, so the result shows which map the table was built from. */
Test(updates, read_a_bend_map_again_unless_it_is_said_to_be_the_same)
{
    FOR_EACH_CASE (n, 2, 2) {
        uint8_t pixels[] = {9, 1, 5, 7}, map[] = {0, 0, 0, 0};
        pxw_image image = pxw_view_interleaved(pixels, 2, 2, 0, PXW_GRAY, PXW_U8, PXW_HOST);
        pxw_image bend = pxw_view_interleaved(map, 2, 2, 0, PXW_GRAY, PXW_U8, PXW_HOST);
        pxw_sort_params sort;
        pxw_sort_params_init(&sort, sizeof sort);
        sort.along = PXW_ALONG_ROWS;
        sort.bend = &bend;
        sort.bend_by = 1;
        sort.same_bend = n == 1;
        pxw_plan_params params;
        pxw_plan_params_init(&params, sizeof params);
        params.steps = &(pxw_step){PXW_STEP_SORT, &sort};
        params.step_count = 1;
        pxw_plan *plan;
        case_begins();
        cr_assert(case_succeeds(pxw_plan_create(case_context(), &image, &image, &params, &plan)));
        map[0] = map[2] = 255;
        case_succeeds(pxw_plan_update(plan, params.steps, 1));
        case_succeeds(pxw_plan_run(plan, &image, &image));
        static const uint8_t by_map[][4] = {{7, 1, 5, 9}, {1, 9, 5, 7}};
        cr_expect_arr_eq(pixels, by_map[sort.same_bend], sizeof pixels);
        pxw_plan_destroy(plan);
    }
}

/* The plan of the trial below has one sort, which may have guides. */
static pxw_status run_after_failed_update(pxw_plan *plan, const pxw_image *source,
                                          const pxw_image *destination)
{
    pxw_sort_params fine, wrong;
    pxw_sort_params_init(&fine, sizeof fine);
    fine.along = PXW_ALONG_RAYS;
    wrong = fine;
    wrong.amount = 2;
    pxw_step steps[] = {{PXW_STEP_SORT, &fine}, {PXW_STEP_SORT, &wrong}};
    expect_named(case_context(), pxw_plan_update(plan, steps, 2), "amount");
    expect_named(case_context(), pxw_plan_update(plan, NULL, 1), "steps");
    return pxw_plan_run(plan, source, destination);
}

Test(updates, that_fail_leave_the_plan_as_it_was)
{
    FOR_EACH_CASE (n, CURVE_KINDS, 2 * CURVE_KINDS) {
        trial trial = draw_trial(draw_shape(5000));
        add_curve(&trial, (curve)(n % CURVE_KINDS));
        trial.runner = run_after_failed_update;
        run_trial(&trial);
    }
}

#define EXPECT_REFUSED(naming, ...)                                                                \
    do {                                                                                           \
        pxw_sort_params p;                                                                         \
        pxw_sort_params_init(&p, sizeof p);                                                        \
        __VA_ARGS__;                                                                               \
        expect_named(context, pxw_sort(context, &image, &image, &p), naming);                      \
    } while (0)

Test(curves, refusals_name_the_option) // NOLINT(readability-function-cognitive-complexity)
{
    static uint8_t bytes[(1 << 20) + 1];
    pxw_context *context = pxw_context_create();
    pxw_image image = pxw_view_interleaved(bytes, 8, 4, 0, PXW_RGB, PXW_U8, PXW_HOST);
    pxw_image smaller = pxw_view_crop(&image, 0, 0, 5, 4), batch = image;
    batch.count = 2;
    EXPECT_REFUSED("center", p.along = PXW_ALONG_RAYS, p.center_x = 2.5);
    EXPECT_REFUSED("center", p.along = PXW_ALONG_RAYS, p.center_y = NAN);
    EXPECT_REFUSED("center", p.center_x = 0.25);
    EXPECT_REFUSED("seam", p.along = PXW_ALONG_CIRCLES, p.seam = -0.5);
    EXPECT_REFUSED("seam", p.along = PXW_ALONG_SPIRAL, p.seam = 0);
    EXPECT_REFUSED("wave_size", p.along = PXW_ALONG_ROWS, p.wave_size = 4097, p.wave_period = 9);
    EXPECT_REFUSED("wave_period", p.along = PXW_ALONG_ROWS, p.wave_size = 3);
    EXPECT_REFUSED("wave", p.along = PXW_ALONG_CIRCLES, p.wave_period = 9);
    EXPECT_REFUSED("bend_by", p.along = PXW_ALONG_ROWS, p.bend_by = 3);
    EXPECT_REFUSED("bend_by", p.along = PXW_ALONG_ROWS, p.bend = &image, p.bend_by = -4097);
    EXPECT_REFUSED("bend", p.along = PXW_ALONG_RAYS, p.bend = &image);
    EXPECT_REFUSED("bend map", p.along = PXW_ALONG_ROWS, p.bend = &smaller);
    EXPECT_REFUSED("bend map", p.along = PXW_ALONG_ROWS, p.bend = &batch);
    EXPECT_REFUSED("amount", p.amount = NAN);
    EXPECT_REFUSED("select_count", p.select_count = 5);
    EXPECT_REFUSED("select", p.select_count = 1, p.select[0].low = 0.5);
    EXPECT_REFUSED("alpha", p.select_count = 1, p.select[0].key = PXW_KEY_ALPHA);
    EXPECT_REFUSED("each_channel", p.select_count = 1, p.each_channel = true);
    EXPECT_REFUSED("percent", p.percentiles = true, p.high_percent = 101);
    EXPECT_REFUSED("percentiles", p.low_percent = 10);
    image = pxw_view_interleaved(bytes, sizeof bytes, 1, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    EXPECT_REFUSED("a side", p.along = PXW_ALONG_SPIRAL);
    pxw_context_destroy(context);
}
