/* Flow is a permutation with the same bits everywhere, that follows contours and selections. */
#include "tests/support/reference.h"
#include "tests/support/trial.h"
#include <math.h>

Test(flow, is_one_permutation_on_every_device_and_layout)
{
    FOR_EACH_CASE (n, 32, 160) {
        shape shape = with_format(draw_shape(n % 16 == 8 ? 700000 : 15000), n);
        shape.count = n % 5 == 1 ? 3 : 1;
        trial trial = draw_trial(shape);
        trial.content = one_in(2) ? CONTENT_SMOOTH : trial.content;
        trial.callers_scratch = one_in(4);
        if (one_in(4))
            use_any_memory(&trial);
        trial_step *step = add_sort(&trial, PXW_ALONG_FLOW);
        use_any_key(step, shape);
        step->sort.each_channel = false;
        step->wants_permutation = one_in(6);
        use_spans(step, one_in(2) ? draw_span_options() : 0);
        use_looks(step, one_in(2) ? draw_between(0, LOOK_COMBINATIONS - 1) : 0);
        run_trial(&trial);
    }
}

Test(flow, moves_only_what_is_selected)
{
    FOR_EACH_CASE (n, 8, 48) {
        picture source = draw_picture(with_format((shape){130, 90, .count = 1}, n), CONTENT_SMOOTH);
        trial trial = draw_trial(source.shape);
        trial_step *step = add_sort(&trial, PXW_ALONG_FLOW);
        use_spans(step, SPAN_PERCENTILES);
        step->sort.low_percent = 20, step->sort.high_percent = 70;
        step->sort.grain = 1 + n % 4;
        describe_step(step);
        picture selected = reference_mask(&source, &step->sort, NO_GUIDES);
        picture from = reference_permutation(&source, &step->sort, NO_GUIDES);
        size_t moved = 0, strayed = 0;
        for (uint32_t i = 0; i < shape_pixels(source.shape); i++) {
            moved += from.samples[i] != i;
            strayed += from.samples[i] != i && !selected.samples[i];
        }
        if (strayed > 0 || moved < shape_pixels(source.shape) / 8)
            case_fails("%zu pixels moved, and %zu of them were not selected", moved, strayed);
        picture_free(&source);
        picture_free(&selected);
        picture_free(&from);
    }
}

/* How far a pixel lies across stripes of this slant. */
static double across(shape shape, uint32_t index, double radians)
{
    uint32_t x = index % (uint32_t)shape.width, y = index / (uint32_t)shape.width;
    return x * sin(radians) + y * cos(radians);
}

Test(flow, carries_pixels_far_along_stripes_and_hardly_across)
{
    FOR_EACH_CASE (n, 4, 12) {
        int32_t side = 300 * (1 + n % 3);
        double radians = M_PI * draw_share(), along = 0, aside = 0;
        picture stripes = picture_make((shape){side, side / 2, 1, 1, PXW_U8});
        uint32_t pixels = (uint32_t)shape_pixels(stripes.shape);
        for (uint32_t i = 0; i < pixels; i++)
            stripes.samples[i] =
                (uint32_t)(120 + 100 * sin(across(stripes.shape, i, radians) * 60 / side)) +
                (uint32_t)draw_between(0, 15);
        trial trial = draw_trial(stripes.shape);
        picture from =
            reference_permutation(&stripes, &add_sort(&trial, PXW_ALONG_FLOW)->sort, NO_GUIDES);
        for (uint32_t i = 0; i < pixels; i++) {
            aside += fabs(across(stripes.shape, i, radians) -
                          across(stripes.shape, from.samples[i], radians));
            along += fabs(across(stripes.shape, i, radians + M_PI / 2) -
                          across(stripes.shape, from.samples[i], radians + M_PI / 2));
        }
        /* The same share of the side, whatever the size. */
        along /= (double)pixels * side, aside /= (double)pixels * side;
        if (along < 0.015 || along > 0.045 || aside > along / 10)
            case_fails("pixels went %g of the side along, and %g across", along, aside);
        picture_free(&stripes);
        picture_free(&from);
    }
}
