/* Every option of the sort, on small images. */
#include "tests/support/trial.h"

static pxw_along along_number(int number)
{
    return (pxw_along)(number % 4);
}

Test(sort, every_format_and_line)
{
    FOR_EACH_CASE (n, 64, 640) {
        trial trial = draw_trial(with_format(draw_shape(20000), n));
        add_sort(&trial, along_number(n / 16));
        run_trial(&trial);
    }
}

Test(sort, every_key_and_format)
{
    FOR_EACH_CASE (n, 16 * 11, 16 * 11 * 4) {
        trial trial = draw_trial(with_format(draw_shape(10000), n));
        pxw_key key = (pxw_key)(n / 16 % 11);
        if (key == PXW_KEY_ALPHA && !shape_has_alpha(trial.shape))
            trial.shape.channels++;
        add_sort(&trial, along_number(draw_between(0, 3)))->sort.key = key;
        run_trial(&trial);
    }
}

Test(sort, every_combination_of_span_options)
{
    FOR_EACH_CASE (n, 64, SPAN_COMBINATIONS * 4) {
        trial trial = draw_trial(draw_shape(10000));
        /* An odd multiplier visits them all, in an order whose start is already a fair sample. */
        use_spans(add_sort(&trial, along_number(n + n / SPAN_COMBINATIONS)),
                  n * 77 % SPAN_COMBINATIONS);
        run_trial(&trial);
    }
}

Test(sort, each_span_option_alone)
{
    static const int options[] = {
        SPAN_THRESHOLD, SPAN_MASK,    SPAN_EDGES, SPAN_LENGTH, SPAN_LENGTH | SPAN_JITTER,
        SPAN_SKIP,      SPAN_KEEP_NAN};
    FOR_EACH_CASE (n, 28, 28 * 12) {
        trial trial = draw_trial(draw_shape(20000));
        use_spans(add_sort(&trial, along_number(n)), options[n / 4 % COUNT_OF(options)]);
        run_trial(&trial);
    }
}

Test(sort, anything_with_anything)
{
    FOR_EACH_CASE (n, 64, 1000) {
        trial trial = draw_trial(draw_shape(20000));
        add_any_sort(&trial);
        trial.callers_scratch = one_in(4);
        run_trial(&trial);
    }
}

Test(sort, masks_and_key_images)
{
    FOR_EACH_CASE (n, 36, 360) {
        trial trial = draw_trial(draw_shape(20000));
        trial.placing = (placing)draw_between(0, PLACING_KINDS - 1);
        trial_step *step = add_sort(&trial, along_number(n));
        step->sort.each_channel = one_in(5);
        step->sort.nan = (pxw_nan)draw_between(PXW_NAN_LAST, PXW_NAN_KEEP);
        step->key_image = (guide)(n / 4 % 3);
        step->mask = (guide)(n / 12 % 3);
        run_trial(&trial);
    }
}

Test(sort, each_channel)
{
    FOR_EACH_CASE (n, 32, 256) {
        trial trial = draw_trial(with_format(draw_shape(10000), n));
        trial_step *step = add_sort(&trial, along_number(draw_between(0, 3)));
        step->sort.each_channel = true;
        if (n / 16 % 2)
            use_spans(step, draw_span_options());
        run_trial(&trial);
    }
}

/* A pixel of 16 bytes that is aligned to 8 is no single access. */
Test(sort, wide_pixels_at_every_alignment)
{
    FOR_EACH_CASE (n, 16, 16) {
        trial trial = draw_trial((shape){50, 9, 3 + n % 2, 1, n / 2 % 2 ? PXW_F32 : PXW_U16});
        use_plain_forms(&trial, FORM_PADDED, FORM_PADDED);
        trial.placing = PLACED_APART;
        trial.source.margin = trial.destination.margin = 4 * (n / 4);
        add_sort(&trial, PXW_ALONG_ROWS);
        run_trial(&trial);
    }
}

Test(sort, short_lengths_on_long_lines)
{
    FOR_EACH_CASE (n, 32, 200) {
        shape shape = {draw_between(512, 700), draw_between(1, 20), .count = draw_between(1, 2)};
        if (n % 4 == PXW_ALONG_COLUMNS)
            shape = (struct shape){shape.height, shape.width, .count = 1};
        trial trial = draw_trial(with_format(shape, n / 2));
        trial_step *step = add_sort(&trial, along_number(n));
        step->sort.degrees =
            n % 4 == PXW_ALONG_ANGLE ? 180 * draw_between(0, 1) + 2 * draw_share() - 1 : 0;
        use_any_key(step, trial.shape);
        step->sort.length = (uint32_t)(one_in(3) ? draw_awkward(256) : draw_size(1, 64));
        step->sort.jitter = one_in(2) ? 0 : one_in(2) ? 1 : draw_share();
        step->sort.seed = draw_bits();
        run_trial(&trial);
    }
}

Test(sort, every_angle)
{
    FOR_EACH_CASE (n, 24, 360) {
        trial trial = draw_trial(draw_shape(15000));
        trial_step *step = add_sort(&trial, PXW_ALONG_ANGLE);
        step->sort.degrees = n % 24 * 15 + n / 24 % 15;
        if (one_in(2))
            use_spans(step, SPAN_LENGTH | SPAN_JITTER | SPAN_SKIP);
        run_trial(&trial);
    }
}

Test(sort, batches)
{
    FOR_EACH_CASE (n, 16, 150) {
        shape shape = draw_shape(4000);
        shape.count = draw_between(2, 5);
        trial trial = draw_trial(shape);
        add_any_sort(&trial);
        run_trial(&trial);
    }
}

/* It has paths of its own on both back ends. */
Test(sort, rgb_bytes_by_luminance)
{
    FOR_EACH_CASE (n, 72, 720) {
        shape shape = draw_shape(40000);
        shape.channels = 3;
        shape.type = PXW_U8;
        trial trial = draw_trial(shape);
        trial.content = (content)(n / 8 % CONTENT_KINDS);
        if (one_in(2))
            use_plain_forms(&trial, (form)draw_between(0, 2), (form)draw_between(0, 2));
        trial_step *step = add_sort(&trial, along_number(n));
        if (n / 4 % 2)
            use_spans(step, one_in(2) ? SPAN_THRESHOLD : draw_span_options());
        run_trial(&trial);
    }
}
