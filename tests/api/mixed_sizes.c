/* Lists whose images differ in size and strides give what each image would by itself. */
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>

enum {
    MOST_IMAGES = 900 /* More than one table of a GPU holds. */
};

typedef struct mixed {
    int32_t count;
    picture picture[MOST_IMAGES];
    test_image held[MOST_IMAGES];
    pxw_image views[MOST_IMAGES], view;
} mixed;

static mixed *draw_pictures(shape format, int32_t count, int32_t most_pixels)
{
    mixed *list = allocate(1, sizeof *list);
    for (list->count = 0; list->count < count; list->count++) {
        shape own = draw_shape(most_pixels);
        own = (shape){own.width, own.height, format.channels, 1, format.type};
        list->picture[list->count] = draw_picture(own, draw_content());
    }
    return list;
}

/* In one form or in any, each with gaps and an alignment of its own. */
static void hold(mixed *list, pxw_memory memory, bool filled)
{
    pxw_type type = list->picture->shape.type;
    form form = draw_form();
    bool any_form = one_in(4), plain = one_in(3);
    for (int32_t i = 0; i < list->count; i++) {
        arrangement how =
            plain ? plain_arrangement(form) : draw_arrangement(any_form ? draw_form() : form, type);
        how.order = any_form ? how.order : 0;
        how.memory = memory;
        picture content = {list->picture[i].shape, filled ? list->picture[i].samples : NULL};
        list->held[i] = test_image_make("listed", &how, &content);
        list->views[i] = list->held[i].view;
    }
    list->view = pxw_view_batch(list->views, list->count);
}

static void check(const mixed *list, const mixed *expected)
{
    for (int32_t i = 0; i < list->count; i++) {
        buffer_expect(&list->held[i].buffer, &list->held[i].offsets, &expected->picture[i]);
        if (!buffer_check(&list->held[i].buffer, "a listed image", &list->held[i].offsets))
            return;
    }
}

static void discard(mixed *list)
{
    for (int32_t i = 0; i < list->count; i++) {
        picture_free(&list->picture[i]);
        if (list->view.images)
            buffer_free(&list->held[i].buffer);
    }
    free(list);
}

static mixed *expected_of(const mixed *list, const trial *trial)
{
    mixed *expected = allocate(1, sizeof *expected);
    for (expected->count = 0; expected->count < list->count; expected->count++) {
        picture now = picture_copy(&list->picture[expected->count]);
        for (const trial_step *it = trial->step; it < trial->step + trial->step_count; it++) {
            picture next =
                it->kind == PXW_STEP_SCALE  ? reference_scale(&now, &it->scale, it->scale.type)
                : it->kind == PXW_STEP_SORT ? reference_sort(&now, &it->sort, NULL, NULL, NULL)
                                            : reference_mask(&now, &it->sort, NULL);
            picture_free(&now);
            now = next;
        }
        expected->picture[expected->count] = now;
    }
    return expected;
}

static pxw_plan *plan_of(const trial *trial, const pxw_image *from, const pxw_image *to)
{
    pxw_step steps[MAX_TRIAL_STEPS];
    for (int i = 0; i < trial->step_count; i++) {
        const trial_step *it = &trial->step[i];
        steps[i] =
            (pxw_step){it->kind, it->kind == PXW_STEP_SCALE ? (const void *)&it->scale : &it->sort};
        describe_step(it);
    }
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = (size_t)trial->step_count;
    pxw_plan *plan;
    case_begins();
    case_succeeds(pxw_plan_create(case_context(), from, to, &params, &plan));
    return plan;
}

static pxw_memory draw_any_memory(void)
{
    return one_in(4) ? draw_memory() : target_memory;
}

static void run_on_mixed_sizes(const trial *trial, int32_t count, int32_t most_pixels)
{
    mixed *from = draw_pictures(trial->shape, count, most_pixels), *to = expected_of(from, trial);
    shape result = to->picture->shape;
    bool in_place =
        result.type == trial->shape.type && result.channels == trial->shape.channels && one_in(3);
    hold(from, draw_any_memory(), true);
    if (!in_place)
        hold(to, draw_any_memory(), false);
    mixed *written = in_place ? from : to;
    pxw_plan *plan = plan_of(trial, &from->view, &written->view);
    if (plan && case_succeeds(pxw_plan_run(plan, &from->view, &written->view)) &&
        case_succeeds(pxw_synchronize(case_context())))
        check(written, to);
    pxw_plan_destroy(plan);
    discard(from);
    discard(to);
}

static void run_on_some(const trial *trial, int number)
{
    bool many = number % 12 == 7;
    run_on_mixed_sizes(trial, many ? MOST_IMAGES : draw_between(2, 6), many ? 40 : 9000);
}

static trial trial_of_format(int number)
{
    trial trial = draw_trial(with_format(draw_shape(100), number));
    trial.shape.count = 1;
    return trial;
}

Test(mixed_sizes, are_scaled)
{
    FOR_EACH_CASE (n, 32, 300) {
        trial trial = trial_of_format(n);
        pxw_type type = one_in(2) ? trial.shape.type : (pxw_type)draw_between(PXW_U8, PXW_BF16);
        if (n % 3 == 1)
            add_convert(&trial, type)->scale.levels = one_in(2);
        else
            add_scale(&trial, type);
        run_on_some(&trial, n);
    }
}

Test(mixed_sizes, are_sorted_by_rows)
{
    FOR_EACH_CASE (n, 48, 400) {
        trial trial = trial_of_format(n % 3 == 0 ? 8 : n);
        if (one_in(4))
            add_scale(&trial, trial.shape.type);
        trial_step *sort = add_sort(&trial, PXW_ALONG_ROWS);
        sort->sort.key = one_in(4) ? draw_key(trial.shape) : PXW_KEY_LUMINANCE;
        if (one_in(3))
            use_spans(sort, draw_span_options() & ~SPAN_MASK);
        run_on_some(&trial, n);
    }
}

Test(mixed_sizes, go_through_any_chain_of_straight_sorts)
{
    FOR_EACH_CASE (n, 24, 200) {
        trial trial = trial_of_format(n);
        add_scale(&trial, (pxw_type)draw_between(PXW_U8, PXW_BF16));
        trial_step *sort = add_sort(&trial, (pxw_along)(n % 4));
        sort->sort.each_channel = one_in(3);
        use_spans(sort, draw_span_options() & ~(SPAN_MASK | SPAN_SELECT));
        sort->kind = one_in(8) && !sort->sort.each_channel ? PXW_STEP_MASK : PXW_STEP_SORT;
        add_convert(&trial, (pxw_type)draw_between(PXW_U8, PXW_BF16));
        run_on_mixed_sizes(&trial, draw_between(2, 5), 6000);
    }
}

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void check_statistics(const mixed *list, int32_t i, const pxw_statistics *got,
                             const double *values)
{
    pxw_statistics alone;
    case_succeeds(pxw_measure(case_context(), &list->views[i], &alone));
    bool same = got->first_nonfinite_x == alone.first_nonfinite_x &&
                got->first_nonfinite_y == alone.first_nonfinite_y;
    for (int c = 0; c < list->view.channels; c++, values += 3) {
        const pxw_channel_statistics *own = &got->channel[c], *wanted = &alone.channel[c];
        double reach = fmax(fabs(wanted->min), fabs(wanted->max));
        same = same && own->nans == wanted->nans && own->infinities == wanted->infinities &&
               (same_number(own->mean, wanted->mean) ||
                fabs(own->mean - wanted->mean) <= 1e-9 * reach) &&
               same_number(own->min, reference_quantile(&list->picture[i], c, 0)) &&
               same_number(own->max, reference_quantile(&list->picture[i], c, 100));
        for (int q = 0; q < 3; q++)
            same = same &&
                   same_number(values[q], reference_quantile(&list->picture[i], c, 20 + 35 * q));
    }
    if (!same)
        case_fails("image %d has wrong statistics", i);
}

Test(mixed_sizes, are_measured)
{
    static pxw_statistics statistics[MOST_IMAGES];
    static double values[MOST_IMAGES * 4 * 3];
    FOR_EACH_CASE (n, 16, 100) {
        bool many = n % 12 == 7;
        mixed *list = draw_pictures(trial_of_format(n).shape,
                                    many ? MOST_IMAGES : draw_between(2, 6), many ? 40 : 60000);
        hold(list, target_memory, true);
        case_begins();
        case_succeeds(pxw_measure_batch(case_context(), &list->view, statistics, list->count));
        case_succeeds(
            pxw_quantiles(case_context(), &list->view, (double[]){20, 55, 90}, 3, values));
        for (int32_t i = 0; i < list->count; i++)
            check_statistics(list, i, &statistics[i], &values[i * list->view.channels * 3]);
        discard(list);
    }
}

Test(mixed_sizes, a_plan_takes_other_sizes_while_its_scratch_is_enough)
{
    FOR_EACH_CASE (n, 8, 40) {
        trial trial = trial_of_format(n);
        add_scale(&trial, PXW_F32);
        add_sort(&trial, PXW_ALONG_ROWS);
        add_convert(&trial, PXW_U8);
        mixed *from[3], *to[3];
        /* For the plan, then smaller ones, and then larger. */
        for (int k = 0; k < 3; k++) {
            from[k] = allocate(1, sizeof **from);
            for (int32_t i = 0, side = (int32_t[]){90, 30, 400}[k]; i < 4 - (k == 1); i++) {
                shape own = {side - 3 * i, side + i, trial.shape.channels, 1, trial.shape.type};
                from[k]->picture[from[k]->count++] = draw_picture(own, CONTENT_NOISE);
            }
            to[k] = expected_of(from[k], &trial);
            hold(from[k], target_memory, true);
            hold(to[k], target_memory, false);
        }
        pxw_plan *plan = plan_of(&trial, &from[0]->view, &to[0]->view);
        discard(from[0]);
        discard(to[0]);
        expect_named(case_context(), pxw_plan_run(plan, &from[2]->view, &to[2]->view), "scratch");
        case_succeeds(pxw_plan_run(plan, &from[1]->view, &to[1]->view));
        case_succeeds(pxw_synchronize(case_context()));
        check(to[1], to[1]);
        pxw_plan_destroy(plan);
        for (int k = 1; k < 3; k++) {
            discard(from[k]);
            discard(to[k]);
        }
    }
}

Test(mixed_sizes, one_crop_of_each_makes_a_tensor)
{
    FOR_EACH_CASE (n, 8, 40) {
        shape whole = trial_of_format(n).shape, tensor = {5, 4, whole.channels, 3, whole.type};
        mixed *list = allocate(1, sizeof *list);
        picture expected = picture_make(tensor);
        uint32_t *next = expected.samples;
        for (int32_t i = 0; i < tensor.count; i++) {
            whole.width = draw_between(7, 30), whole.height = draw_between(5, 30);
            list->picture[list->count++] = draw_picture(whole, CONTENT_NOISE);
            for (int32_t y = 1; y <= tensor.height; y++)
                for (int32_t s = 0; s < tensor.width * whole.channels; s++)
                    *next++ = list->picture[i].samples[(y * whole.width + 2) * whole.channels + s];
        }
        hold(list, draw_any_memory(), true);
        arrangement how = draw_arrangement(draw_form(), tensor.type);
        test_image result = test_image_make("tensor", &how, &(picture){.shape = tensor});
        pxw_image crops = pxw_view_crop(&list->view, 2, 1, tensor.width, tensor.height);
        case_begins();
        case_succeeds(pxw_convert(case_context(), &crops, &result.view));
        case_succeeds(pxw_synchronize(case_context()));
        buffer_expect(&result.buffer, &result.offsets, &expected);
        buffer_check(&result.buffer, "tensor", &result.offsets);
        buffer_free(&result.buffer);
        picture_free(&expected);
        discard(list);
    }
}
