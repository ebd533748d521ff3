/* Resizing, cropping, flipping and turning, for any size, box and stride. */
#include "tests/support/moves.h"
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>
#include <string.h>

static pxw_memory some_memory(void)
{
    return one_in(5) ? draw_memory() : target_memory;
}

/* Half are the bytes that the fastest paths are for. */
static shape draw_format(int number, int32_t most_pixels)
{
    shape shape = with_format(draw_shape(most_pixels), number / 2);
    shape.type = number % 2 ? shape.type : PXW_U8;
    shape.channels = number % 4 == 0 ? 3 : shape.channels;
    shape.count = 1;
    return shape;
}

static mixed *list_of(picture only)
{
    mixed *list = allocate(1, sizeof *list);
    list->picture[list->count++] = only;
    return list;
}

static const pxw_image *view_of(const mixed *list)
{
    return list->count > 1 ? &list->view : list->views;
}

static mixed *expected_of(const moves *moves, const mixed *from, int32_t results)
{
    mixed *to = allocate(1, sizeof *to);
    for (; to->count < results; to->count++)
        to->picture[to->count] =
            moved_one_by_one(moves, &from->picture[to->count % from->count], to->count);
    return to;
}

static void run_and_check(pxw_plan *plan, const mixed *from, mixed *to)
{
    if (plan && case_succeeds(pxw_plan_run(plan, view_of(from), view_of(to))) &&
        case_succeeds(pxw_synchronize(case_context())))
        mixed_check(to, to);
    mixed_free(to);
}

/* Frees both the list and the moves. */
static void run_moves(moves *moves, mixed *from, int32_t results)
{
    mixed *to = expected_of(moves, from, results);
    mixed_hold(from, some_memory(), true);
    mixed_hold(to, some_memory(), false);
    pxw_plan *plan = plan_of_moves(moves, view_of(from), view_of(to));
    run_and_check(plan, from, to);
    pxw_plan_destroy(plan);
    mixed_free(from);
    free(moves);
}

static moves *no_moves(void)
{
    return allocate(1, sizeof(moves));
}

Test(geometry, a_resize_has_the_same_bits_everywhere)
{
    FOR_EACH_CASE (n, 96, 900) {
        bool large = n % 29 == 4;
        moves *moves = no_moves();
        add_resize(moves, large ? 900 : 200)->filter = (pxw_filter)(n / 4 % 6);
        shape shape = draw_format(n, large ? 500000 : 30000);
        run_moves(moves, list_of(draw_picture(shape, draw_content())), 1);
    }
}

Test(geometry, any_factor_works_from_one_pixel_to_a_panorama)
{
    static const pxw_size pairs[][2] = {
        {{1, 1}, {70, 40}},     {{4001, 70}, {1, 1}},  {{5, 70001}, {3, 900}},
        {{70001, 5}, {900, 3}}, {{3, 2}, {5000, 3}},   {{2, 3}, {3, 5000}},
        {{150, 61}, {150, 20}}, {{150, 61}, {37, 61}}, {{2500, 300}, {60, 9}}};
    FOR_EACH_CASE (n, 54, 216) {
        const pxw_size *pair = pairs[n % COUNT_OF(pairs)];
        moves *moves = no_moves();
        *add_resize(moves, 1) = (pxw_resize_params){
            sizeof(pxw_resize_params), pair[1], .filter = (pxw_filter)(n / COUNT_OF(pairs) % 6)};
        shape shape = draw_format(draw_between(0, 31), 1);
        shape.width = pair->width, shape.height = pair->height;
        run_moves(moves, list_of(draw_picture(shape, CONTENT_NOISE)), 1);
    }
}

static void expect_near(const picture *got, const picture *exact)
{
    pxw_type type = got->shape.type;
    double within = type == PXW_U16 ? 1 : type == PXW_F32 ? 1e-5 : type == PXW_F16 ? 1e-3 : 8e-3;
    within *= shape_has_alpha(got->shape) ? 3 : 1;
    for (size_t i = 0; i < shape_samples(got->shape); i++) {
        double a = sample_value(type, got->samples[i]), b = sample_value(type, exact->samples[i]);
        if (isnan(a) != isnan(b) || fabs(a - b) > within) {
            case_fails("sample %zu is %g, but should be %g", i, a, b);
            return;
        }
    }
}

Test(geometry, wide_samples_are_near_the_exact_result_and_a_nan_spreads_no_further)
{
    FOR_EACH_CASE (n, 40, 200) {
        shape shape = draw_format(2 * n + 1, 9000);
        shape.type = (pxw_type)(PXW_U16 + n % 4);
        picture source = picture_make(shape);
        for (size_t i = 0; i < shape_samples(shape); i++) {
            bool alpha = shape_has_alpha(shape) && (i + 1) % (size_t)shape.channels == 0;
            double share = alpha ? 0.7 + 0.3 * draw_share() : draw_share();
            source.samples[i] = sample_bits(shape.type, (float)(share * full_scale(shape.type)));
        }
        source.samples[shape_pixels(shape) / 2 * (size_t)shape.channels] =
            sample_bits(shape.type, NAN);
        moves *moves = no_moves();
        pxw_resize_params *params = add_resize(moves, 120);
        /* Sines differ in whether a weight at one of their zeros is 0 or merely tiny. */
        if (params->filter == PXW_FILTER_LANCZOS)
            source.samples[shape_pixels(shape) / 2 * (size_t)shape.channels] = 0;
        describe_shape(shape);
        case_begins();
        picture got = moved_one_by_one(moves, &source, 0);
        picture exact =
            reference_resize(&source, reference_resized_size(shape, params), params->filter, true);
        expect_near(&got, &exact);
        picture_free(&got);
        picture_free(&exact);
        picture_free(&source);
        free(moves);
    }
}

Test(geometry, a_chain_has_the_bits_of_its_steps_one_by_one)
{
    FOR_EACH_CASE (n, 128, 1500) {
        shape shape = draw_format(n, 12000), format = shape;
        moves *moves = no_moves();
        for (int left = draw_between(1, n % 10 == 0 ? MOST_MOVES : 4); left > 0; left--) {
            if (one_in(4) && moves->count > 0)
                format.type = add_rescale(moves, format)->type;
            else
                add_any_move(moves, 150);
        }
        int32_t count = one_in(4) ? draw_between(2, 4) : 1;
        run_moves(moves, draw_pictures(shape, count, 12000), count);
    }
}

Test(geometry, a_batch_in_one_array_gives_one_array)
{
    FOR_EACH_CASE (n, 48, 300) {
        shape from = draw_format(n, 20000);
        from.count = draw_between(2, 5);
        moves *moves = no_moves();
        if (one_in(3))
            add_boxes(moves, from.count, 100);
        pxw_resize_params *resize = add_resize(moves, 150);
        resize->no_enlarge = false;
        add_crop(moves, PXW_STEP_CROP, 150);
        add_flip(moves, one_in(2) ? from.count : 0);
        add_rescale(moves, from)->channels = one_in(4) ? draw_between(1, 4) : 0;
        picture source = draw_picture(from, draw_content()), expected = {0};
        for (int32_t i = 0; i < from.count; i++) {
            picture image = picture_of_batch(&source, i), one = moved_one_by_one(moves, &image, i);
            size_t samples = shape_samples(one.shape);
            one.shape.count = from.count;
            expected = i == 0 ? picture_make(one.shape) : expected;
            memcpy(expected.samples + (size_t)i * samples, one.samples, samples * sizeof(uint32_t));
            picture_free(&one);
        }
        arrangement in = one_in(2) ? plain_arrangement(FORM_INTERLEAVED)
                                   : draw_arrangement(draw_form(), from.type);
        arrangement out = one_in(2) ? plain_arrangement(FORM_PLANAR)
                                    : draw_arrangement(draw_form(), expected.shape.type);
        in.memory = some_memory();
        test_image held = test_image_make("source", &in, &source);
        test_image result = test_image_make("result", &out, &(picture){.shape = expected.shape});
        pxw_plan *plan = plan_of_moves(moves, &held.view, &result.view);
        if (plan && case_succeeds(pxw_plan_run(plan, &held.view, &result.view)) &&
            case_succeeds(pxw_synchronize(case_context()))) {
            buffer_expect(&result.buffer, &result.offsets, &expected);
            buffer_check(&result.buffer, "result", &result.offsets);
        }
        pxw_plan_destroy(plan);
        buffer_free(&held.buffer);
        buffer_free(&result.buffer);
        picture_free(&source);
        picture_free(&expected);
        free(moves);
    }
}

Test(geometry, one_plan_takes_new_boxes_flips_and_sizes)
{
    FOR_EACH_CASE (n, 32, 200) {
        bool many = n % 16 == 4, one_frame = n % 3 == 0;
        int32_t count = many ? MOST_IMAGES : draw_between(2, 9), side = many ? 12 : 90;
        shape format = draw_format(n, 1);
        moves *moves = no_moves();
        add_boxes(moves, count, side);
        if (!one_in(5))
            add_resize(moves, side);
        add_flip(moves, count);
        if (one_in(2))
            add_rescale(moves, format);
        pxw_memory memory[2] = {some_memory(), some_memory()};
        pxw_plan *plan = NULL;
        for (int32_t round = 1; round <= 3; round++) {
            redraw_by_image(moves, side * round);
            mixed *from = draw_pictures(format, one_frame ? 1 : count, side * side * round);
            mixed *to = expected_of(moves, from, count);
            mixed_hold(from, memory[0], true);
            mixed_hold(to, memory[1], false);
            plan = plan ? plan : plan_of_moves(moves, view_of(from), view_of(to));
            run_and_check(plan, from, to);
            mixed_free(from);
        }
        pxw_plan_destroy(plan);
        free(moves);
    }
}

Test(geometry, works_in_place_where_the_size_stays)
{
    FOR_EACH_CASE (n, 16, 100) {
        shape shape = draw_format(n, 90000);
        moves *moves = no_moves();
        if (n % 3 == 0) {
            pxw_crop_params *crop = add_crop(moves, PXW_STEP_CROP, 20);
            crop->to = (pxw_size){shape.width, shape.height};
        }
        add_flip(moves, 0);
        mixed *from = list_of(draw_picture(shape, CONTENT_NOISE)),
              *to = expected_of(moves, from, 1);
        mixed_hold(from, some_memory(), true);
        pxw_plan *plan = plan_of_moves(moves, from->views, from->views);
        if (plan && case_succeeds(pxw_plan_run(plan, from->views, from->views)) &&
            case_succeeds(pxw_synchronize(case_context())))
            mixed_check(from, to);
        pxw_plan_destroy(plan);
        mixed_free(from);
        mixed_free(to);
        free(moves);
    }
}

Test(geometry, only_straight_alpha_weighs_the_colours)
{
    FOR_EACH_CASE (n, 12, 60) {
        picture source = draw_picture((shape){41, 23, 2 + n % 2 * 2, 1, PXW_U8}, CONTENT_NOISE);
        pxw_resize_params params;
        pxw_resize_params_init(&params, sizeof params);
        params.filter = (pxw_filter)draw_between(PXW_FILTER_BICUBIC, PXW_FILTER_LANCZOS);
        pxw_alpha alpha = (pxw_alpha)(n % 3);
        mixed *to = list_of(reference_resize(&source, (pxw_size){17, 30}, params.filter,
                                             alpha == PXW_ALPHA_STRAIGHT));
        mixed *from = list_of(source);
        mixed_hold(from, target_memory, true);
        mixed_hold(to, target_memory, false);
        from->views->alpha = to->views->alpha = alpha;
        case_begins();
        case_succeeds(pxw_resize(case_context(), from->views, to->views, &params));
        case_succeeds(pxw_synchronize(case_context()));
        mixed_check(to, to);
        mixed_free(from);
        mixed_free(to);
    }
}

static pxw_status shape_after(pxw_context *context, pxw_size size, pxw_step step, pxw_image *result)
{
    pxw_image source = {.width = size.width, .height = size.height, .channels = 3, .type = PXW_U8};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = &step;
    params.step_count = 1;
    return pxw_result_shape(context, &source, &params, result);
}

Test(geometry, sizes_are_rounded_as_the_libraries_of_models_round_them)
{
    const size_t size = sizeof(pxw_resize_params);
    const struct {
        pxw_size from, to;
        pxw_resize_params params;
    } cases[] = {{{500, 375}, {341, 256}, {size, .cover = {256, 256}}},
                 {{375, 500}, {256, 341}, {size, .cover = {256, 256}}},
                 {{100, 25}, {50, 12}, {size, .fit = {50, 50}}},
                 {{1280, 721}, {640, 360}, {size, .fit = {640, 640}}},
                 {{125, 61}, {62, 30}, {size, .by = 0.5}},
                 {{125, 61}, {1, 1}, {size, .by = 0.001}},
                 {{125, 61}, {125, 61}, {size, {40, 200}, .no_enlarge = true}}};
    pxw_context *context = pxw_context_create();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pxw_image got;
        pxw_step step = {PXW_STEP_RESIZE, &cases[i].params};
        cr_assert_eq(shape_after(context, cases[i].from, step, &got), PXW_OK);
        cr_expect(got.width == cases[i].to.width && got.height == cases[i].to.height,
                  "case %d gave %dx%d", i, got.width, got.height);
    }
    pxw_context_destroy(context);
}

Test(geometry, a_wrong_argument_is_named)
{
    const size_t resize = sizeof(pxw_resize_params), crop = sizeof(pxw_crop_params);
    const struct {
        pxw_step step;
        const char *naming;
    } cases[] = {
        {{PXW_STEP_RESIZE, &(pxw_resize_params){resize, .fit = {0, 9}}}, "fit"},
        {{PXW_STEP_RESIZE, &(pxw_resize_params){resize, .by = NAN}}, "by"},
        {{PXW_STEP_RESIZE, &(pxw_resize_params){resize, {9, 9}, .by = 2}}, "by"},
        {{PXW_STEP_RESIZE, &(pxw_resize_params){resize, {9, 9}, .filter = 17}}, "filter"},
        {{PXW_STEP_RESIZE, &(pxw_resize_params){resize, .by = 1e8}}, "pixels"},
        {{PXW_STEP_CROP, &(pxw_crop_params){crop, .to = {9, -1}}}, "to"},
        {{PXW_STEP_CROP, &(pxw_crop_params){crop, {9, 9}, .fill = {NAN}}}, "fill"},
        {{PXW_STEP_CROP, &(pxw_crop_params){crop, .boxes = &(pxw_box){0, 0, -3, 4}, 1}}, "boxes"},
        {{PXW_STEP_FLIP,
          &(pxw_flip_params){sizeof(pxw_flip_params), .where = (int32_t[]){1, 0}, 2}},
         "where"},
        {{PXW_STEP_ROTATE, &(pxw_rotate_params){sizeof(pxw_rotate_params), 100}}, "100"}};
    pxw_context *context = pxw_context_create();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        pxw_status status =
            shape_after(context, (pxw_size){30, 20}, cases[i].step, &(pxw_image){0});
        cr_expect(status != PXW_OK && strstr(pxw_error(context), cases[i].naming), "case %d: %s", i,
                  pxw_error(context));
    }
    pxw_context_destroy(context);
}
