/* Grain, protecting and soft masks, guides of other sizes, and blends. */
#include "tests/support/trial.h"

/* Every fourth has a batch, and every fourth may have its images in any memory. */
static trial draw_busy_trial(int n, int32_t most_pixels)
{
    shape shape = with_format(draw_shape(most_pixels), n);
    shape.count = one_in(4) ? draw_between(2, 3) : 1;
    trial trial = draw_trial(shape);
    if (one_in(4))
        use_any_memory(&trial);
    /* A plan has to know beforehand if its destination is also a guide. */
    trial.planned_for_others = trial.placing == PLACED_APART && one_in(6);
    trial.callers_scratch = one_in(8);
    return trial;
}

Test(looks, grain_steers_every_selection_and_cut)
{
    static const int options[] = {SPAN_THRESHOLD, SPAN_PERCENTILES, SPAN_SELECT, SPAN_EDGES,
                                  SPAN_LENGTH | SPAN_JITTER | SPAN_SKIP};
    FOR_EACH_CASE (n, 80, 400) {
        trial trial = draw_busy_trial(n, 12000);
        trial_step *step = add_sort(&trial, (pxw_along)draw_between(0, PXW_ALONG_ANGLE));
        use_any_key(step, trial.shape);
        use_spans(step, options[n % COUNT_OF(options)] | (one_in(4) ? draw_span_options() : 0));
        step->wants_permutation = !step->sort.each_channel && one_in(6);
        use_looks(step, LOOK_GRAIN);
        run_trial(&trial);
    }
}

Test(looks, cells_may_be_wider_than_a_chunk)
{
    FOR_EACH_CASE (n, 8, 48) {
        trial trial = draw_trial(with_format((shape){4500, 9, .count = 1}, n * 5));
        trial.content = CONTENT_SMOOTH;
        trial_step *step = add_sort(&trial, PXW_ALONG_IMAGE);
        step->kind = PXW_STEP_MASK;
        use_spans(step, n % 2 ? SPAN_THRESHOLD : SPAN_PERCENTILES);
        step->sort.grain = draw_size(200, 4096);
        run_trial(&trial);
    }
}

Test(looks, soft_masks_know_every_kind_of_line)
{
    FOR_EACH_CASE (n, 40, 300) {
        trial trial = draw_busy_trial(draw_between(0, 15), 12000);
        int kind = n % (CURVE_KINDS + 4);
        trial_step *step = kind < CURVE_KINDS ? add_curve(&trial, (curve)kind)
                                              : add_sort(&trial, (pxw_along)(kind - CURVE_KINDS));
        use_spans(step, draw_between(0, SPAN_EDGES - 1));
        use_looks(step, LOOK_SOFT | (step->mask ? 0 : LOOK_PROTECT) | draw_between(0, 3));
        run_trial(&trial);
    }
}

Test(looks, blends_in_every_format_and_layout)
{
    FOR_EACH_CASE (n, 48, 200) {
        trial trial = draw_busy_trial(n, 12000);
        if (n % 3 == 0) {
            trial.shape = (shape){16 * draw_size(1, 40), draw_size(1, 30), 3, 1 + n % 2, PXW_U8};
            use_plain_forms(&trial, (form)draw_between(0, 2), (form)draw_between(0, 2));
        }
        trial_step *step = add_sort(&trial, PXW_ALONG_ROWS);
        step->sort.each_channel = one_in(5);
        use_looks(step, LOOK_MIX);
        run_trial(&trial);
    }
}

Test(looks, masks_show_what_is_selected)
{
    FOR_EACH_CASE (n, 48, 256) {
        trial trial = draw_busy_trial(draw_between(0, 15), n % 12 ? 12000 : 400000);
        trial_step *step = add_sort(&trial, PXW_ALONG_IMAGE);
        step->kind = PXW_STEP_MASK;
        use_spans(step, draw_between(0, SPAN_MIN_LENGTH - 1));
        use_looks(step, n % 4 | (one_in(3) ? LOOK_RESIZED : 0));
        run_trial(&trial);
    }
}

Test(looks, combine_with_every_other_option)
{
    FOR_EACH_CASE (n, 2 * LOOK_COMBINATIONS, 16 * LOOK_COMBINATIONS) {
        trial trial = draw_busy_trial(draw_between(0, 15), n % 15 ? 10000 : 300000);
        if (one_in(4))
            add_scale(&trial, trial.shape.type);
        trial_step *step = add_any_sort(&trial);
        step->wants_permutation = !step->sort.each_channel && one_in(8);
        use_looks(step, n % LOOK_COMBINATIONS);
        run_trial(&trial);
    }
}
