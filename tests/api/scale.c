#include "tests/support/trial.h"

static pxw_type type_number(int number)
{
    return (pxw_type)(PXW_U8 + number % 4);
}

static void add_scale_or_convert(trial *trial, pxw_type type)
{
    if (one_in(3))
        add_convert(trial, type);
    else
        add_scale(trial, type);
}

Test(scale, every_format_and_pair_of_dense_layouts)
{
    FOR_EACH_CASE (n, 64 * 9, 64 * 9 * 2) {
        trial trial = draw_trial(with_format(draw_shape(by_effort(3000, 20000)), n));
        use_plain_forms(&trial, (form)(n / 64 % 3), (form)(n / 192 % 3));
        add_scale_or_convert(&trial, type_number(n / 16));
        run_trial(&trial);
    }
}

Test(scale, every_format_in_any_arrangement)
{
    FOR_EACH_CASE (n, 128, 1500) {
        trial trial = draw_trial(with_format(draw_shape(12000), n));
        add_scale_or_convert(&trial, type_number(n / 16));
        trial.general_path = one_in(16);
        run_trial(&trial);
    }
}

Test(scale, layout_changes_keep_every_bit)
{
    FOR_EACH_CASE (n, 16 * 9, 16 * 36) {
        trial trial = draw_trial(with_format(draw_shape(12000), n));
        trial.source = draw_arrangement((form)(n / 16 % 3 + n / 144 % 2 * 3), trial.shape.type);
        trial.destination =
            draw_arrangement((form)(n / 48 % 3 + n / 288 % 2 * 3), trial.shape.type);
        trial.content = CONTENT_ANY_BITS;
        if (one_in(2))
            add_convert(&trial, trial.shape.type);
        run_trial(&trial);
    }
}

Test(scale, every_order_of_channels)
{
    FOR_EACH_CASE (n, 48, 48 * 8) {
        shape shape = draw_shape(6000);
        shape.channels = 3 + n / 24 % 2;
        trial trial = draw_trial(shape);
        trial.source.order = n % 24;
        trial.destination.order = draw_between(0, 23);
        add_scale_or_convert(&trial, one_in(2) ? shape.type : type_number(draw_between(0, 3)));
        run_trial(&trial);
    }
}

Test(scale, every_small_width_and_misalignment)
{
    FOR_EACH_CASE (n, 70, 560) {
        shape shape = {1 + n % 70, draw_between(1, 5), draw_between(1, 4), 1, PXW_U8};
        trial trial = draw_trial(shape);
        trial.source.margin = n % 16;
        trial.destination.margin = draw_between(0, 15);
        add_scale_or_convert(&trial, one_in(2) ? PXW_U8 : type_number(draw_between(0, 3)));
        run_trial(&trial);
    }
}

Test(scale, in_place_and_with_channels_swapped)
{
    FOR_EACH_CASE (n, 48, 480) {
        trial trial = draw_trial(with_format(draw_shape(30000), n));
        trial.placing = (placing)(PLACED_IN_PLACE + n / 16 % 3);
        pxw_type type = trial.shape.type;
        add_scale_or_convert(&trial, type == PXW_U16 && one_in(3) ? PXW_F16 : type);
        run_trial(&trial);
    }
}

Test(scale, one_channel_in_place)
{
    FOR_EACH_CASE (n, 32, 128) {
        trial trial = draw_trial(with_format(draw_shape(20000), n));
        trial.source = draw_arrangement(n / 16 % 2 ? FORM_PLANAR : draw_form(), trial.shape.type);
        trial.placing = PLACED_IN_PLACE;
        trial.content = CONTENT_ANY_BITS;
        add_convert(&trial, trial.shape.type)->scale.gain[n % trial.shape.channels] = 1.25;
        run_trial(&trial);
    }
}

Test(scale, every_sixteen_bit_sample)
{
    FOR_EACH_CASE (n, 16, 48) {
        picture all = picture_make((shape){256, 256, 1, 1, n % 2 ? PXW_U16 : PXW_F16});
        for (uint32_t bits = 0; bits < 65536; bits++)
            all.samples[bits] = bits;
        trial trial = draw_trial(all.shape);
        trial.given = &all;
        (n < 8 ? add_convert : add_scale)(&trial, type_number(n / 2));
        run_trial(&trial);
        picture_free(&all);
    }
}

/* The gains land on ties, just beside them, and on both sides of each clamp. */
Test(scale, every_byte_by_a_gain_alone)
{
    static const double gains[] = {0.5, 0.1, 0.3,  1.1,    2.5,   0.5 / 255, 254.5, 255,
                                   256, 257, 1e32, 3.4e38, 1e-40, -0.0,      -0.4,  -3.4e38};
    FOR_EACH_CASE (n, COUNT_OF(gains), 200) {
        picture all = picture_make((shape){256, 1, 1, 1, PXW_U8});
        for (uint32_t byte = 0; byte < 256; byte++)
            all.samples[byte] = byte;
        trial trial = draw_trial(all.shape);
        trial.given = &all;
        add_convert(&trial, PXW_U8)->scale.gain[0] =
            n < (int)COUNT_OF(gains) ? gains[n]
                                     : (draw_between(0, 255) + 0.5) / draw_between(1, 255);
        run_trial(&trial);
        picture_free(&all);
    }
}

Test(scale, batches)
{
    FOR_EACH_CASE (n, 32, 300) {
        shape shape = with_format(draw_shape(2000), n);
        shape.count = draw_size(2, 40);
        trial trial = draw_trial(shape);
        if (one_in(3))
            use_plain_forms(&trial, FORM_INTERLEAVED, FORM_PLANAR);
        add_scale_or_convert(&trial, type_number(draw_between(0, 3)));
        run_trial(&trial);
    }
}

/* More rows, columns or images than one dimension of a grid holds. */
Test(scale, extreme_shapes)
{
    static const shape shapes[] = {{1, 70001, .count = 1},
                                   {4, 140003, .count = 1},
                                   {300007, 1, .count = 1},
                                   {2, 1, .count = 66001}};
    FOR_EACH_CASE (n, 8, 32) {
        trial trial = draw_trial(with_format(shapes[n % 4], draw_between(0, 15)));
        add_scale_or_convert(&trial, type_number(draw_between(0, 3)));
        run_trial(&trial);
    }
}

Test(scale, large_images)
{
    FOR_EACH_CASE (n, 4, 18) {
        int32_t width = n % 2 ? 1920 : 1919, height = by_effort(100, 1080);
        pxw_type type = n % 3 == 2 ? PXW_F32 : PXW_U8;
        trial trial = draw_trial((shape){width, height, one_in(3) ? 4 : 3, 1, type});
        if (n % 4 < 2)
            use_plain_forms(&trial, (form)draw_between(0, 2), (form)draw_between(0, 2));
        add_scale(&trial, one_in(2) ? type : type_number(draw_between(0, 3)));
        run_trial(&trial);
    }
}

/* Results of more than 16 MiB, which the CPU writes past its caches. */
Test(scale, results_larger_than_a_cache)
{
    FOR_EACH_CASE (n, 1, 8) {
        pxw_type type = n % 2 ? PXW_U8 : PXW_F32;
        trial trial =
            draw_trial((shape){1403, n % 2 ? 4000 : 1000, 3, 1, n % 4 < 2 ? PXW_U8 : type});
        trial.content = CONTENT_ANY_BITS;
        trial.source = draw_arrangement((form)draw_between(0, 2), trial.shape.type);
        trial.destination = draw_arrangement((form)(n % 3), type);
        trial.placing = PLACED_APART;
        (n < 5 ? add_scale : add_convert)(&trial, type);
        run_trial(&trial);
    }
}
