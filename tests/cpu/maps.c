/* The CPU's ways to map turned views and packed bytes, held against the reference. */
#include "tests/support/trial.h"

/* Packed, and mirrored, turned or neither. */
static arrangement packed_somehow(pxw_type type, int number)
{
    static const form forms[] = {FORM_INTERLEAVED, FORM_PADDED, FORM_AMONG_OTHERS};
    arrangement drawn = draw_arrangement(number % 2 ? FORM_COLUMN_MAJOR : DRAW_FROM(forms), type);
    drawn.mirrored = number / 2 % 2;
    return drawn;
}

Test(maps, channels_are_picked_between_packed_pixels_however_they_are_turned)
{
    FOR_EACH_CASE (n, 256, 1024) {
        shape shape = {draw_between(1, 200), draw_between(1, 150), .count = draw_between(1, 2)};
        trial trial = draw_trial(with_format(shape, one_in(2) ? 8 + 4 * one_in(2) : n / 16));
        trial.placing = PLACED_APART;
        trial.source = packed_somehow(trial.shape.type, n);
        trial.destination =
            draw_arrangement(one_in(3) ? FORM_PADDED : FORM_INTERLEAVED, trial.shape.type);
        add_convert(&trial, trial.shape.type)->scale.channels = 1 + n / 4 % 4;
        run_trial(&trial);
    }
}

Test(maps, threads_share_out_a_turned_source)
{
    FOR_EACH_CASE (n, 8, 16) {
        case_succeeds(pxw_set_threads(case_context(), 3));
        trial trial = draw_trial((shape){701 + n, 801, 3, 1, PXW_U8});
        trial.placing = PLACED_APART;
        trial.source = packed_somehow(PXW_U8, n);
        trial.destination = draw_arrangement(n / 4 % 2 ? FORM_PLANAR : FORM_INTERLEAVED, PXW_U8);
        (n < 8 ? add_convert : add_scale)(&trial, PXW_U8);
        run_trial(&trial);
    }
}

Test(maps, every_colour_of_bytes_has_its_gray)
{
    picture colours = picture_make((shape){256, 256, 3, 1, PXW_U8});
    FOR_EACH_CASE (n, 8, 256) {
        for (size_t i = 0; i < 3 * shape_pixels(colours.shape); i++)
            colours.samples[i] = (uint8_t)(i % 3 == 2 ? 255 - (size_t)n : i / 3 >> i % 3 * 8);
        trial trial = draw_trial(colours.shape);
        trial.given = &colours;
        use_plain_forms(&trial, FORM_INTERLEAVED, FORM_PLANAR);
        add_convert(&trial, PXW_U8)->scale.channels = 1;
        run_trial(&trial);
    }
    picture_free(&colours);
}
