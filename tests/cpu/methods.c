/* The CPU's methods for bytes, floats, photographs and extreme shapes, held against the reference.
 */
#include "tests/support/trial.h"
#include <math.h>

enum {
    CACHED = 1 << 16 /* The longest line that one thread always takes by itself. */
};

static trial_step *add_sort_heading(trial *trial, pxw_along along, double degrees)
{
    trial_step *step = add_sort(trial, along);
    step->sort.degrees = along == PXW_ALONG_ANGLE ? degrees : 0;
    return step;
}

/* Gray or each channel, whole or in spans. */
static void try_bytes(shape shape, int number, pxw_along along, double degrees)
{
    shape.type = PXW_U8;
    shape.channels = 1 + number / 2 % 4;
    trial trial = draw_trial(shape);
    trial_step *step = add_sort_heading(&trial, along, degrees);
    step->sort.each_channel = shape.channels > 1;
    if (number % 2)
        use_spans(step, draw_span_options());
    run_trial(&trial);
}

static void try_any_pixels(shape shape, int number, pxw_along along, double degrees)
{
    trial trial = draw_trial(with_format(shape, one_in(3) ? 8 : draw_between(0, 15)));
    if (one_in(2))
        use_plain_forms(&trial, (form)draw_between(0, 2), (form)draw_between(0, 2));
    trial_step *step = add_sort_heading(&trial, along, degrees);
    if (one_in(2))
        use_any_key(step, trial.shape);
    if (number % 2)
        use_spans(step, draw_span_options());
    run_trial(&trial);
}

Test(methods, bytes_along_lines)
{
    FOR_EACH_CASE (n, 48, 240) {
        int32_t length = draw_awkward(1500), breadth = draw_between(1, 150);
        shape shape = {n % 3 ? length : breadth, n % 3 ? breadth : length,
                       .count = draw_between(1, 2)};
        try_bytes(shape, n, (pxw_along)draw_between(1, 3), 360 * draw_share());
    }
}

Test(methods, bytes_in_spans_of_every_length)
{
    FOR_EACH_CASE (n, 300, 300) {
        trial trial = draw_trial((shape){1400, 3, .channels = 1, .type = PXW_U8, .count = 1});
        trial_step *step = add_sort(&trial, PXW_ALONG_ROWS);
        step->sort.length = (uint32_t)n + 1;
        step->sort.jitter = n % 3 / 2.0;
        run_trial(&trial);
    }
}

/* Bounds on a level, just beside one, and past both ends. */
Test(methods, bytes_meet_bounds_as_luminances_do)
{
    static const double bounds[] = {-INFINITY, -0.001, 0, 0.001, 0.3999,
                                    0.4,       0.4001, 1, 1.001, INFINITY};
    FOR_EACH_CASE (n, 100, 100) {
        trial trial = draw_trial((shape){999, 4, .channels = 1, .type = PXW_U8, .count = 1});
        pxw_sort_params *sort = &add_sort(&trial, PXW_ALONG_ROWS)->sort;
        sort->threshold = n / 10 <= n % 10;
        if (sort->threshold) {
            sort->low = bounds[n / 10];
            sort->high = bounds[n % 10];
            sort->invert = one_in(2);
        } else {
            sort->edges = bounds[n / 10 < 2 ? 2 : n / 10];
        }
        run_trial(&trial);
    }
}

Test(methods, long_lines_of_bytes)
{
    FOR_EACH_CASE (n, 16, 32) {
        case_succeeds(pxw_set_threads(case_context(), n < 8 ? 3 : 1));
        if (n < 8)
            try_bytes((shape){811, 653, .count = 1}, n, PXW_ALONG_IMAGE, 0);
        else
            try_bytes((shape){CACHED + n, 2, .count = 1 + n % 3 / 2}, n, PXW_ALONG_ANGLE,
                      180 * (n % 3) + n % 5 * 1e-4);
    }
}

Test(methods, tall_columns)
{
    static const double headings[] = {270, 90, 270.001};
    FOR_EACH_CASE (n, 15, 45) {
        case_succeeds(pxw_set_threads(case_context(), 1 + n % 4 / 2));
        shape shape = {1 + n % 5, CACHED + draw_between(1, 5000), .count = 1};
        (n % 7 == 6 ? try_bytes : try_any_pixels)(shape, n, PXW_ALONG_ANGLE, headings[n % 3]);
    }
}

Test(methods, columns_past_the_third_cache)
{
    FOR_EACH_CASE (n, 2, 4) {
        case_succeeds(pxw_set_threads(case_context(), 1 + n / 2 * 3));
        try_any_pixels((shape){2, 8 * CACHED + 1, .count = 1}, n, PXW_ALONG_COLUMNS, 0);
    }
}

Test(methods, narrow_and_low_images_at_any_angle)
{
    FOR_EACH_CASE (n, 120, 600) {
        int32_t few = 1 + n % 5, many = draw_between(500, 3000);
        shape shape = {n % 3 ? few : many, n % 3 ? many : few, .count = draw_between(1, 2)};
        double degrees = one_in(3) ? 90 * draw_between(0, 3) : 360 * draw_share();
        (one_in(4) ? try_bytes : try_any_pixels)(shape, n, PXW_ALONG_ANGLE, degrees);
    }
}

/* Floats whose keys give them back, and in some cases one that is not so. */
Test(methods, floats_as_bare_keys)
{
    static const uint32_t plain[] = {0, 0x7F800000, 0xFF800000, 0x7FC00000, 1, 0x807FFFFF};
    static const uint32_t lossy[] = {0x80000000, 0xFFC00000, 0x7F800001};
    static const content contents[] = {CONTENT_NOISE, CONTENT_SMOOTH, CONTENT_TIES,
                                       CONTENT_FLAT,  CONTENT_RISING, CONTENT_FALLING};
    FOR_EACH_CASE (n, 48, 144) {
        case_succeeds(pxw_set_threads(case_context(), n % 2 ? 2 : 1));
        int32_t width = n < 6 ? 3 * CACHED + n : draw_size(30, 3 * CACHED / 2);
        trial trial = draw_trial((shape){width, 3, n % 8 == 7 ? 3 : 1, 1, PXW_F32});
        picture floats = draw_picture(trial.shape, n < 6 ? CONTENT_NOISE : DRAW_FROM(contents));
        int32_t last = (int32_t)shape_samples(trial.shape) - 1;
        for (int32_t i = draw_size(1, width); i > 0; i--)
            floats.samples[draw_between(0, last)] = DRAW_FROM(plain);
        if (n % 6 >= 4)
            floats.samples[draw_between(0, last)] = DRAW_FROM(lossy);
        trial.given = &floats;
        trial_step *step = add_sort(&trial, n % 6 / 2 == 1 ? PXW_ALONG_ROWS : PXW_ALONG_IMAGE);
        step->sort.each_channel = trial.shape.channels > 1;
        if (n >= 6 && one_in(3))
            use_spans(step, draw_span_options());
        run_trial(&trial);
        picture_free(&floats);
    }
}

/* Grays with a few tints, and flat patches of one luminance. From `strays_from` on, every other
 * pixel, and before that one in twenty, is a stray: it has the luminance of such a colour, but is
 * another. */
static picture draw_photograph(shape shape, size_t strays_from)
{
    static const int no_change[3] = {17, -10, 49};
    picture drawn = picture_make(shape);
    for (size_t i = 0; i < shape_pixels(shape); i++) {
        bool flat = i % 101 < 20;
        uint32_t bits = flat ? (uint32_t)(i / 101 + 1) << 16 : draw_bits(),
                 gray = flat ? 128 : 40 + bits % 160;
        int strays = (bits >> 16) % (i < strays_from ? 20 : 2) == 0;
        for (size_t c = 0; c < 3; c++)
            drawn.samples[3 * i + c] =
                gray + (bits >> (8 + 2 * c) & 3) + (uint32_t)(strays * no_change[c]);
    }
    memset(drawn.samples + 3, 0, 3 * sizeof *drawn.samples);
    drawn.samples[0] = drawn.samples[1] = drawn.samples[2] = 255;
    return drawn;
}

/* Counting gives up in the third case, and later in the fourth. */
Test(methods, photographs_are_counted_unless_too_many_pixels_stray)
{
    FOR_EACH_CASE (n, 4, 8) {
        int threads = n % 4 == 1 ? 2 : 1;
        case_succeeds(pxw_set_threads(case_context(), threads));
        trial trial = draw_trial((shape){1001 + n, 980 * threads, 3, 1, PXW_U8});
        size_t pixels = shape_pixels(trial.shape);
        picture drawn =
            draw_photograph(trial.shape, n % 4 < 2 ? pixels : pixels / 4 * (n % 2 != 0));
        trial.given = &drawn;
        add_sort(&trial, PXW_ALONG_IMAGE);
        run_trial(&trial);
        picture_free(&drawn);
    }
}

/* Large images of f32 have wider digits. Levels show both percentiles of each channel. */
Test(methods, percentiles_of_many_floats)
{
    FOR_EACH_CASE (n, CONTENT_KINDS, CONTENT_KINDS) {
        int threads = n == CONTENT_SMOOTH ? 2 : 1;
        case_succeeds(pxw_set_threads(case_context(), threads));
        trial trial = draw_trial((shape){401 * threads, 331 * threads, 1 + n % 3, 1, PXW_F32});
        trial.content = (content)n;
        pxw_scale_params *params = &add_convert(&trial, PXW_F32)->scale;
        params->levels = true;
        params->low_percent = 20 * draw_share();
        params->high_percent = 100 - 40 * draw_share();
        run_trial(&trial);
    }
}

/* Two copies of each pixel, padded to words, and of its key, and two bytes more. */
static void expect_modest_scratch(pxw_image image, const pxw_sort_params *sort)
{
    size_t padded = ((size_t)image.channels * pxw_type_size(image.type) + 3) / 4 * 4;
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = &(pxw_step){PXW_STEP_SORT, sort};
    params.step_count = 1;
    params.callers_scratch = true;
    pxw_plan *plan;
    cr_assert_eq(pxw_plan_create(case_context(), &image, &image, &params, &plan), PXW_OK);
    double each = (double)pxw_plan_scratch_size(plan) / image.width / image.height;
    cr_expect_leq(each, 2.0 * (double)padded + 10,
                  "%dx%d, %d channels of type %d, at %g degrees: %g bytes a pixel", image.width,
                  image.height, image.channels, image.type, sort->degrees, each);
    pxw_plan_destroy(plan);
}

Test(methods, scratch_stays_within_its_limit_in_any_shape)
{
    static const int32_t widths[] = {1, 2, 3, 5, 16, 60, 2000, 70000, 1 << 21};
    static const double headings[] = {0, 270, 270.002, 30, 0.002};
    static uint32_t pixels[4]; /* Which planning does not touch. */
    FOR_EACH_CASE (n, 2 * 4, 2 * 4) {
        case_succeeds(pxw_set_threads(case_context(), n % 2 ? 16 : 1));
        for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
            pxw_image image = pxw_view_interleaved(pixels, widths[w], (1 << 22) / widths[w], 0,
                                                   n / 2 == 0 ? PXW_GRAY : PXW_RGBA,
                                                   n / 2 < 2    ? PXW_U8
                                                   : n / 2 == 2 ? PXW_U16
                                                                : PXW_F32,
                                                   PXW_HOST);
            for (size_t h = 0; h < 2 * sizeof headings / sizeof *headings; h++) {
                pxw_sort_params sort;
                pxw_sort_params_init(&sort, sizeof sort);
                sort.along = PXW_ALONG_ANGLE;
                sort.degrees = headings[h / 2];
                sort.threshold = true;
                sort.each_channel = h % 2;
                expect_modest_scratch(image, &sort);
            }
        }
    }
}
