/* Lists whose images differ in size and strides give what each image would by itself. */
#include "tests/support/mixed.h"
#include "tests/support/reference.h"
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>

static mixed *expected_of(const mixed *list, const trial *trial)
{
    mixed *expected = allocate(1, sizeof *expected);
    for (expected->count = 0; expected->count < list->count; expected->count++) {
        picture now = picture_copy(&list->picture[expected->count]);
        for (const trial_step *it = trial->step; it < trial->step + trial->step_count; it++) {
            picture next = it->kind == PXW_STEP_SCALE
                               ? reference_scale(&now, &it->scale, it->scale.type)
                           : it->kind == PXW_STEP_SORT ? reference_sort(&now, &it->sort, NO_GUIDES)
                                                       : reference_mask(&now, &it->sort, NO_GUIDES);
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
    mixed_hold(from, draw_any_memory(), true);
    if (!in_place)
        mixed_hold(to, draw_any_memory(), false);
    mixed *written = in_place ? from : to;
    pxw_plan *plan = plan_of(trial, &from->view, &written->view);
    if (plan && case_succeeds(pxw_plan_run(plan, &from->view, &written->view)) &&
        case_succeeds(pxw_synchronize(case_context())))
        mixed_check(written, to);
    pxw_plan_destroy(plan);
    mixed_free(from);
    mixed_free(to);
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

Test(mixed_sizes, have_their_own_cells_and_strokes)
{
    FOR_EACH_CASE (n, 24, 120) {
        trial trial = trial_of_format(n);
        trial_step *sort = add_sort(&trial, n % 3 ? (pxw_along)(n % 4) : PXW_ALONG_FLOW);
        use_spans(sort, draw_span_options() & ~SPAN_MASK);
        use_looks(sort, draw_between(0, LOOK_COMBINATIONS - 1) & (LOOK_GRAIN | LOOK_MIX));
        run_on_mixed_sizes(&trial, draw_between(2, 6), 9000);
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
        mixed_hold(list, target_memory, true);
        case_begins();
        case_succeeds(pxw_measure_batch(case_context(), &list->view, statistics, list->count));
        case_succeeds(
            pxw_quantiles(case_context(), &list->view, (double[]){20, 55, 90}, 3, values));
        for (int32_t i = 0; i < list->count; i++)
            check_statistics(list, i, &statistics[i], &values[i * list->view.channels * 3]);
        mixed_free(list);
    }
}

Test(mixed_sizes, a_plan_takes_smaller_and_larger_ones)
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
            mixed_hold(from[k], target_memory, true);
            mixed_hold(to[k], target_memory, false);
        }
        pxw_plan *plan = plan_of(&trial, &from[0]->view, &to[0]->view);
        mixed_free(from[0]);
        mixed_free(to[0]);
        for (int k = 1; k < 3; k++)
            case_succeeds(pxw_plan_run(plan, &from[k]->view, &to[k]->view));
        case_succeeds(pxw_synchronize(case_context()));
        pxw_plan_destroy(plan);
        for (int k = 1; k < 3; k++) {
            mixed_check(to[k], to[k]);
            mixed_free(from[k]);
            mixed_free(to[k]);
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
        mixed_hold(list, draw_any_memory(), true);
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
        mixed_free(list);
    }
}
