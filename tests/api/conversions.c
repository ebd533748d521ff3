/* What a scale does besides gains: channels, bf16, NaN filling, levels and the sRGB curve. */
#include "tests/support/plain_cpu.h"
#include "tests/support/reference.h"
#include "tests/support/trial.h"
#include <math.h>

static pxw_type draw_type(void)
{
    return (pxw_type)draw_between(PXW_U8, PXW_BF16);
}

static shape of_any_type(shape shape, int number)
{
    shape.type = (pxw_type)(PXW_U8 + number % 5);
    shape.channels = 1 + number / 5 % 4;
    return shape;
}

Test(conversions, any_channels_to_any)
{
    FOR_EACH_CASE (n, 80, 800) {
        trial trial = draw_trial(of_any_type(draw_shape(9000), n));
        if (one_in(3))
            use_any_memory(&trial);
        if (one_in(4))
            add_scale(&trial, draw_type());
        pxw_type type = one_in(2) ? trial.shape.type : draw_type();
        (one_in(2) ? add_convert : add_scale)(&trial, type)->scale.channels = 1 + n / 20 % 4;
        if (one_in(4))
            add_sort(&trial, PXW_ALONG_ROWS);
        run_trial(&trial);
    }
}

Test(conversions, bf16_to_and_from_every_type)
{
    picture all = picture_make((shape){256, 256, 1, 1, PXW_BF16});
    picture ties = picture_make((shape){256, 256, 1, 1, PXW_F32});
    FOR_EACH_CASE (n, 40, 200) {
        trial trial = draw_trial(of_any_type(draw_shape(9000), n));
        for (uint32_t bits = 0; bits < 65536 && n < 10; bits++) {
            all.samples[bits] = bits;
            ties.samples[bits] = (bits << 16) + 0x7FFE + (uint32_t)n % 5;
        }
        if (n < 10) {
            trial = draw_trial(n < 5 ? all.shape : ties.shape);
            trial.given = n < 5 ? &all : &ties;
        }
        pxw_type type = trial.shape.type != PXW_BF16 ? PXW_BF16
                        : n < 5                      ? (pxw_type)(PXW_U8 + n)
                                                     : draw_type();
        (n < 10 ? add_convert : add_scale)(&trial, type);
        run_trial(&trial);
    }
    picture_free(&all);
    picture_free(&ties);
}

Test(conversions, bf16_is_sorted_like_any_type)
{
    FOR_EACH_CASE (n, 24, 200) {
        shape shape = of_any_type(draw_shape(30000), 4 + 5 * n);
        trial trial = draw_trial(shape);
        if (n % 8 < 4)
            add_any_sort(&trial);
        else
            add_sort(&trial, (pxw_along)(n / 8 % 4));
        run_trial(&trial);
    }
}

Test(conversions, only_what_was_nan_is_filled)
{
    FOR_EACH_CASE (n, 40, 300) {
        trial trial = draw_trial(of_any_type(draw_shape(9000), n));
        trial.content = one_in(2) ? CONTENT_ODD_VALUES : CONTENT_ANY_BITS;
        pxw_type type = one_in(2) ? trial.shape.type : draw_type();
        pxw_scale_params *params = &(one_in(2) ? add_convert : add_scale)(&trial, type)->scale;
        params->gain[0] *= one_in(4) ? 0 : 1; /* Which makes a NaN of an infinity. */
        params->fill_nan = true;
        params->nan_fill = 1.5 * draw_share() - 0.25;
        if (one_in(3))
            add_sort(&trial, PXW_ALONG_ROWS);
        run_trial(&trial);
    }
}

Test(conversions, levels_stretch_each_image_by_itself)
{
    FOR_EACH_CASE (n, 40, 300) {
        shape large = {701, 499, .count = 1};
        trial trial = draw_trial(of_any_type(n % 19 == 10 ? large : draw_shape(20000), n));
        if (one_in(4))
            use_any_memory(&trial);
        if (one_in(4))
            add_scale(&trial, draw_type());
        pxw_scale_params *params =
            &add_convert(&trial, one_in(2) ? trial.shape.type : draw_type())->scale;
        params->levels = true;
        params->linked = one_in(2);
        params->low_percent = one_in(4) ? 0 : 49 * draw_share();
        params->high_percent = one_in(4) ? 100 : 50 + 50 * draw_share();
        params->fill_nan = one_in(4);
        if (one_in(4))
            add_sort(&trial, PXW_ALONG_COLUMNS);
        run_trial(&trial);
    }
}

Test(conversions, quantiles_and_statistics_of_a_batch)
{
    FOR_EACH_CASE (n, 20, 200) {
        shape shape = of_any_type(draw_shape(by_effort(30000, 300000)), n);
        shape.count = draw_between(1, 3);
        describe_shape(shape);
        picture drawn = draw_picture(shape, draw_content());
        arrangement how = draw_arrangement(draw_form(), shape.type);
        test_image image = test_image_make("image", &how, &drawn);
        double percents[] = {100, 29, 0, 100 * draw_share(), 50}, values[3 * 4 * 5], *got = values;
        pxw_statistics statistics[3];
        case_begins();
        bool ran = case_succeeds(pxw_quantiles(case_context(), &image.view, percents, 5, values)) &&
                   case_succeeds(pxw_measure_batch(case_context(), &image.view, statistics, 3));
        for (int32_t index = 0; ran && index < shape.count; index++) {
            picture one = picture_of_batch(&drawn, index);
            for (int c = 0; c < shape.channels; c++, got += 5) {
                for (int q = 0; q < 5; q++) {
                    double expected = reference_quantile(&one, c, percents[q]);
                    if (isnan(expected)
                            ? !isnan(got[q])
                            : got[q] != expected || signbit(got[q]) != signbit(expected))
                        case_fails("channel %d at %g%%: %g, not %g", c, percents[q], got[q],
                                   expected);
                }
                const pxw_channel_statistics *range = &statistics[index].channel[c];
                if (!isnan(got[0]) && (range->max != got[0] || range->min != got[2]))
                    case_fails("image %d has the range %g to %g", index, range->min, range->max);
            }
        }
        buffer_free(&image.buffer);
        picture_free(&drawn);
    }
}

static double through_curves(double share, const pxw_scale_params *params, int c)
{
    double size = fabs(share);
    if (params->from_srgb)
        share = copysign(size <= 0.04045 ? size / 12.92 : pow((size + 0.055) / 1.055, 2.4), share);
    share = share * params->gain[c] + params->offset[c];
    size = fabs(share);
    if (params->to_srgb)
        share =
            copysign(size <= 0.0031308 ? size * 12.92 : 1.055 * pow(size, 1 / 2.4) - 0.055, share);
    return share;
}

static void check_curves(const picture *from, const picture *to, const pxw_scale_params *params)
{
    pxw_type type = to->shape.type;
    int channels = from->shape.channels, colours = channels - shape_has_alpha(from->shape);
    picture plain = reference_scale(from, params, type);
    for (size_t i = 0; i < shape_samples(from->shape); i++) {
        int c = (int)(i % (size_t)channels);
        double share =
            sample_value(from->shape.type, from->samples[i]) / full_scale(from->shape.type);
        double exact = through_curves(share, params, c) * full_scale(type);
        double got = sample_value(type, to->samples[i]);
        double step = type == PXW_F32 ? 1e-5 : type == PXW_F16 ? 0x1p-10 : 0x1p-7;
        bool right = c >= colours ? to->samples[i] == plain.samples[i]
                     : isnan(share)
                         ? to->samples[i] == sample_bits(type, params->fill_nan ? 0 : NAN)
                     : !is_float(type) ? fabs(got - fmin(fmax(exact, 0), full_scale(type))) <= 1
                     : fabs(exact) > 6e4 && (type == PXW_F16 || fabs(exact) > 1e12)
                         ? got * copysign(1, exact) > 5e4
                         : fabs(got - exact) <= step * fabs(exact) + 2e-6;
        if (!right) {
            case_fails("sample %zu, a share of %g: got %g, expected %g", i, share, got, exact);
            break;
        }
    }
    picture_free(&plain);
}

/* These two free both pictures. */
static void expect_scaled(const arrangement *read, picture *drawn, const arrangement *written,
                          picture *expected, const pxw_scale_params *params)
{
    test_image source = test_image_make("source", read, drawn);
    test_image result =
        test_image_make("destination", written, &(picture){.shape = expected->shape});
    case_begins();
    case_succeeds(pxw_scale(case_context(), &source.view, &result.view, params));
    case_succeeds(pxw_synchronize(case_context()));
    buffer_expect(&result.buffer, &result.offsets, expected);
    buffer_check(&result.buffer, "destination", &result.offsets);
    buffer_free(&source.buffer);
    buffer_free(&result.buffer);
    picture_free(drawn);
    picture_free(expected);
}

static void expect_curves(picture *drawn, picture *expected, const pxw_scale_params *params)
{
    arrangement read = draw_arrangement(draw_form(), drawn->shape.type);
    arrangement written = draw_arrangement(draw_form(), expected->shape.type);
    scale_on_plain_cpu(picture_view(drawn), picture_view(expected), params);
    check_curves(drawn, expected, params);
    expect_scaled(&read, drawn, &written, expected, params);
}

Test(conversions, the_srgb_curve_is_close_and_the_same_everywhere)
{
    FOR_EACH_CASE (n, 60, 400) {
        shape from = of_any_type(draw_shape(9000), n), to = from;
        to.type = one_in(3) ? from.type : draw_type();
        pxw_scale_params params;
        pxw_scale_params_init(&params, sizeof params);
        params.from_srgb = n % 3 != 0;
        params.to_srgb = n % 3 != 1;
        params.fill_nan = one_in(4);
        params.gain[0] = 0.25 + draw_share();
        params.offset[1] = params.to_srgb ? 0 : 0.1;
        describe_shape(from);
        describe(" to %s, from sRGB %d, to sRGB %d\n", name_of_type(to.type), params.from_srgb,
                 params.to_srgb);
        picture drawn = draw_picture(from, draw_content()), expected = picture_make(to);
        expect_curves(&drawn, &expected, &params);
    }
}

/* A back end may fold the curves of bytes into tables, but not those of so few. */
Test(conversions, many_bytes_take_the_curves_that_few_do)
{
    FOR_EACH_CASE (n, 40, 200) {
        shape from = {draw_between(200, 1500), 3, 1 + n % 4, 1, PXW_U8}, few = from;
        trial trial = draw_trial(from);
        few.width = 256, few.height = 1;
        picture every = picture_make(few), drawn = draw_picture(from, CONTENT_NOISE);
        for (size_t i = 0; i < shape_samples(few); i++)
            every.samples[i] = (uint32_t)(i / (size_t)few.channels);
        few.type = from.type = n / 4 % 2 ? draw_type() : PXW_U8;
        pxw_scale_params params;
        pxw_scale_params_init(&params, sizeof params);
        params.from_srgb = true;
        params.to_srgb = from.type == PXW_U8;
        for (int c = 0; c < from.channels - shape_has_alpha(from); c++)
            params.gain[c] = n / 8 % 2 ? 1.5 : 2 * draw_share();
        picture table = picture_make(few), expected = picture_make(from);
        scale_on_plain_cpu(picture_view(&every), picture_view(&table), &params);
        for (size_t i = 0, channels = (size_t)few.channels; i < shape_samples(from); i++)
            expected.samples[i] = table.samples[drawn.samples[i] * channels + i % channels];
        if (n / 16 % 2 == 0)
            use_plain_forms(&trial, FORM_INTERLEAVED, FORM_INTERLEAVED);
        expect_scaled(&trial.source, &drawn, &trial.destination, &expected, &params);
        picture_free(&every);
        picture_free(&table);
    }
}

/* A back end may estimate bytes, but must then round these as the others do. */
Test(conversions, light_near_a_tie_gives_the_same_byte_everywhere)
{
    FOR_EACH_CASE (n, 1, 1) {
        shape from = {.width = 1024, .height = 255, .channels = 1, .count = 1, .type = PXW_F32};
        shape to = from;
        to.type = PXW_U8;
        picture lights = picture_make(from), expected = picture_make(to);
        for (int32_t y = 0; y < from.height; y++) {
            double share = (y + 0.5) / 255;
            double tie = share > 0.04045 ? pow((share + 0.055) / 1.055, 2.4) : share / 12.92;
            for (int32_t x = 0; x < from.width; x++)
                lights.samples[y * from.width + x] =
                    sample_bits(PXW_F32, (float)tie) + (uint32_t)(x - from.width / 2);
        }
        pxw_scale_params params;
        pxw_scale_params_init(&params, sizeof params);
        params.to_srgb = true;
        expect_curves(&lights, &expected, &params);
    }
}

Test(conversions, bytes_come_back_from_linear_light_unchanged)
{
    uint8_t every[256], back[256];
    for (int i = 0; i < 256; i++)
        every[i] = (uint8_t)i;
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    params.from_srgb = params.to_srgb = true;
    scale_on_plain_cpu(pxw_view_interleaved(every, 256, 1, 0, PXW_GRAY, PXW_U8, PXW_HOST),
                       pxw_view_interleaved(back, 256, 1, 0, PXW_GRAY, PXW_U8, PXW_HOST), &params);
    cr_expect_arr_eq(back, every, sizeof every);
}
