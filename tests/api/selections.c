/* Selecting by keys and percentiles, the mask step, and sorting a part of each span. */
#include "tests/support/trial.h"

static trial_step *add_mask(trial *trial, int options)
{
    trial_step *step = add_sort(trial, PXW_ALONG_IMAGE);
    step->kind = PXW_STEP_MASK;
    use_spans(step, options);
    return step;
}

Test(selections, by_every_key_in_every_format)
{
    FOR_EACH_CASE (n, 16 * 11, 16 * 11 * 2) {
        trial trial = draw_trial(with_format(draw_shape(5000), n));
        pxw_key key = (pxw_key)(n / 16 % 11);
        if (key == PXW_KEY_ALPHA && !shape_has_alpha(trial.shape))
            trial.shape.channels++;
        pxw_key_range *range = add_mask(&trial, SPAN_SELECT)->sort.select;
        if (range->key != key)
            *range = (pxw_key_range){0.2, key == PXW_KEY_HUE ? 0.1 : 0.6, .key = key};
        run_trial(&trial);
    }
}

Test(selections, by_percentiles_of_any_content)
{
    FOR_EACH_CASE (n, 32, 16 * CONTENT_KINDS) {
        shape shape = with_format(draw_shape(n % 5 ? 10000 : 400000), n);
        shape.count = one_in(4) ? 3 : 1;
        trial trial = draw_trial(shape);
        trial.content = (content)((n / 16 + n) % CONTENT_KINDS);
        if (one_in(2))
            use_plain_forms(&trial, (form)draw_between(0, 2), (form)0);
        add_mask(&trial, SPAN_PERCENTILES);
        run_trial(&trial);
    }
}

Test(selections, masks_in_chains_and_any_memory)
{
    FOR_EACH_CASE (n, 24, 200) {
        trial trial = draw_trial(draw_shape(30000));
        if (n % 2)
            use_any_memory(&trial);
        if (one_in(2))
            add_scale(&trial, (pxw_type)draw_between(PXW_U8, PXW_F32));
        add_mask(&trial, draw_between(0, SPAN_MIN_LENGTH - 1));
        if (one_in(3))
            add_sort(&trial, PXW_ALONG_ROWS);
        run_trial(&trial);
    }
}

static const int options[] = {SPAN_SELECT, SPAN_PERCENTILES, SPAN_MIN_LENGTH | SPAN_THRESHOLD,
                              SPAN_AMOUNT, SPAN_AMOUNT | SPAN_MIN_LENGTH | SPAN_EDGES | SPAN_SKIP};

Test(selections, steer_sorts)
{
    FOR_EACH_CASE (n, 40, 320) {
        trial trial = draw_trial(draw_shape(20000));
        if (one_in(4))
            use_any_memory(&trial);
        trial_step *step = add_sort(&trial, (pxw_along)(n % 4));
        use_any_key(step, trial.shape);
        use_spans(step, options[n % COUNT_OF(options)] | (one_in(3) ? draw_span_options() : 0));
        run_trial(&trial);
    }
}

Test(selections, steer_sorts_of_long_lines)
{
    FOR_EACH_CASE (n, 10, 40) {
        trial trial = draw_trial(with_format((shape){70001, 4, .count = 1}, draw_between(0, 15)));
        trial.content = n % 3 ? CONTENT_SMOOTH : trial.content;
        use_spans(add_sort(&trial, (pxw_along)(n % 2)), options[n % COUNT_OF(options)]);
        run_trial(&trial);
    }
}
