/* A sort's permutation, which trials check along with the pixels. */
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <string.h>

static void want_permutation(trial_step *step)
{
    step->sort.each_channel = false;
    step->wants_permutation = true;
}

Test(permutation, every_key_and_format)
{
    FOR_EACH_CASE (n, 16 * 11, 16 * 11 * 2) {
        trial trial = draw_trial(with_format(draw_shape(10000), n));
        trial_step *step = add_sort(&trial, (pxw_along)draw_between(0, 3));
        step->sort.key = (pxw_key)(n / 16 % 11);
        if (step->sort.key == PXW_KEY_ALPHA && !shape_has_alpha(trial.shape))
            trial.shape.channels++;
        want_permutation(step);
        run_trial(&trial);
    }
}

Test(permutation, any_spans_and_guides)
{
    FOR_EACH_CASE (n, 64, 600) {
        trial trial = draw_trial(draw_shape(20000));
        want_permutation(add_any_sort(&trial));
        trial.callers_scratch = one_in(4);
        run_trial(&trial);
    }
}

Test(permutation, long_and_tiny_lines)
{
    static const shape shapes[] = {{70001, 3, .count = 1},
                                   {3, 70001, .count = 1},
                                   {640, 480, .count = 2},
                                   {5, 4, .count = 300}};
    static const int options[] = {0, SPAN_THRESHOLD, SPAN_EDGES, SPAN_COMBINATIONS - 1};
    FOR_EACH_CASE (n, 32, 128) {
        trial trial = draw_trial(with_format(shapes[n / 4 % 4], draw_between(0, 15)));
        trial_step *step = add_sort(&trial, (pxw_along)(n % 4));
        step->sort.key = draw_key(trial.shape);
        use_spans(step, options[(n + n / 16) % 4]);
        want_permutation(step);
        run_trial(&trial);
    }
}

Test(permutation, of_each_sort_in_a_plan_in_any_memory)
{
    FOR_EACH_CASE (n, 32, 200) {
        trial trial = draw_trial(draw_shape(50000));
        if (n % 2)
            use_any_memory(&trial);
        for (int sorts = draw_between(1, 3); sorts > 0; sorts--) {
            if (one_in(2))
                add_scale(&trial, one_in(2) ? trial.shape.type : PXW_F32);
            want_permutation(add_any_sort(&trial));
        }
        trial.planned = true;
        trial.planned_for_others = trial.placing == PLACED_APART;
        run_trial(&trial);
    }
}

/* Without a permutation, a GPU scales these pixels as the sort loads them. */
Test(permutation, follows_the_scale_before_it)
{
    FOR_EACH_CASE (n, 4, 16) {
        trial trial = draw_trial((shape){300, 40, 3, 1, PXW_U8});
        add_scale(&trial, PXW_U8);
        want_permutation(add_sort(&trial, (pxw_along)(n % 4)));
        run_trial(&trial);
    }
}

Test(permutation, refusals_name_it)
{
    enum {
        SOURCE = 0,
        DESTINATION = 256,
        MASK = 512,
        FREE = 768
    };
    static const struct {
        size_t offset;
        bool each_channel;
        const char *fault;
    } wrongs[] = {{FREE, true, "each_channel"},
                  {FREE + 2, false, "aligned"},
                  {SOURCE, false, "source overlap"},
                  {DESTINATION - 124, false, "destination overlap"},
                  {MASK + 92, false, "mask overlap"}};
    FOR_EACH_CASE (number, COUNT_OF(wrongs), COUNT_OF(wrongs)) {
        int n = number % COUNT_OF(wrongs);
        checked_buffer sheet = buffer_make(target_memory, 1024);
        buffer_commit(&sheet);
        pxw_image view[3];
        for (size_t i = 0; i < 3; i++)
            view[i] = pxw_view_interleaved(sheet.bytes + i * DESTINATION, 8, 4, 0, PXW_RGB, PXW_U8,
                                           target_memory);
        pxw_sort_params params;
        pxw_sort_params_init(&params, sizeof params);
        params.mask = &view[2];
        params.each_channel = wrongs[n].each_channel;
        params.permutation = (void *)(sheet.bytes + wrongs[n].offset);
        case_begins();
        pxw_status status = pxw_sort(case_context(), &view[0], &view[1], &params);
        const char *message = pxw_error(case_context());
        if (status != PXW_ERROR_ARGUMENT || !strstr(message, "permutation") ||
            !strstr(message, wrongs[n].fault))
            case_fails("expected \"%s\", got %d: %s", wrongs[n].fault, status, message);
        buffer_check(&sheet, "the images", NULL);
        buffer_free(&sheet);
    }
}
