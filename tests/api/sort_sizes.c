/* Lines and images of every length, since each back end changes its method as they grow. */
#include "tests/support/trial.h"
#include <math.h>

enum {
    LONGEST_LINE = 40000
};

typedef enum variety {
    RGB_BYTES,
    RGB_BYTES_IN_SPANS,
    ANY_PIXELS,
    ANY_PIXELS_IN_SPANS,
    VARIETIES
} variety;

static void try_variety(shape shape, variety variety, pxw_along along, double degrees)
{
    bool rgb_bytes = variety <= RGB_BYTES_IN_SPANS;
    trial trial = draw_trial(with_format(shape, rgb_bytes ? 8 : draw_between(0, 15)));
    if (one_in(2))
        use_plain_forms(&trial, (form)draw_between(0, 2), (form)draw_between(0, 2));
    trial_step *step = add_sort(&trial, along);
    step->sort.degrees = along == PXW_ALONG_ANGLE ? degrees : 0;
    if (!rgb_bytes && one_in(2))
        use_any_key(step, trial.shape);
    if (variety == RGB_BYTES_IN_SPANS || variety == ANY_PIXELS_IN_SPANS)
        use_spans(step, one_in(2) ? SPAN_THRESHOLD : draw_span_options());
    trial.callers_scratch = one_in(8);
    run_trial(&trial);
}

/* The first cases climb by half octaves; later ones land beside multiples of 256 or anywhere. */
#define LADDER_CASES (22 * VARIETIES)

static int32_t line_length(int number)
{
    if (number < LADDER_CASES)
        return (int32_t)(LONGEST_LINE * exp2(-floor((double)number / VARIETIES) / 2));
    if (one_in(2))
        return draw_awkward(LONGEST_LINE);
    int32_t multiple = 256 * draw_size(1, 80);
    return multiple + draw_between(-1, 1);
}

static int32_t line_count(int32_t length)
{
    return draw_between(1, 3 + by_effort(4000, 60000) / length % 200);
}

Test(sort_sizes, rows)
{
    FOR_EACH_CASE (n, LADDER_CASES, 600) {
        int32_t length = line_length(n);
        shape shape = {length, line_count(length), .count = 1};
        try_variety(shape, (variety)(n % VARIETIES), one_in(6) ? PXW_ALONG_ANGLE : PXW_ALONG_ROWS,
                    180);
    }
}

Test(sort_sizes, columns)
{
    FOR_EACH_CASE (n, LADDER_CASES, 400) {
        int32_t length = line_length(n);
        shape shape = {line_count(length) + (one_in(8) ? 16 : 0), length, .count = 1};
        try_variety(shape, (variety)(n % VARIETIES),
                    one_in(6) ? PXW_ALONG_ANGLE : PXW_ALONG_COLUMNS, 90);
    }
}

Test(sort_sizes, angles)
{
    FOR_EACH_CASE (n, LADDER_CASES, 400) {
        int32_t length = line_length(n), breadth = 2 + line_count(length);
        /* Mostly so shallow that some lines run the whole length of the strip. */
        double tilt = one_in(4) ? 45 : atan2(breadth, fmax(length, breadth)) * 180 / M_PI;
        int quarter = draw_between(0, 3);
        shape shape = {quarter % 2 ? breadth : length, quarter % 2 ? length : breadth, .count = 1};
        try_variety(shape, (variety)(n % VARIETIES), PXW_ALONG_ANGLE,
                    90 * quarter + tilt * (2 * draw_share() - 1));
    }
}

/* Aligned columns of RGB u8 move 16 at a time, whether or not the last 16 are all there. */
Test(sort_sizes, columns_in_aligned_rows)
{
    FOR_EACH_CASE (n, 16, 120) {
        int32_t missing = n % 2 ? draw_between(1, 15) : 0;
        shape shape = {16 * draw_between(2, 4) - missing, draw_awkward(5000), .count = 1};
        trial trial = draw_trial(with_format(shape, 8));
        use_plain_forms(&trial, (form)(n / 2 % 2), (form)(n / 4 % 2));
        arrangement *sides[] = {&trial.source, &trial.destination};
        for (int i = 0; i < 2; i++) {
            sides[i]->row_gap = missing * (sides[i]->form == FORM_PLANAR ? 1 : 3);
            sides[i]->order = draw_between(0, 5);
            sides[i]->bottom_up = one_in(3);
        }
        trial_step *step = add_sort(&trial, PXW_ALONG_ANGLE);
        step->sort.degrees = one_in(2) ? 90 : 270;
        if (n / 8 % 2)
            step->sort.key = (pxw_key)(PXW_KEY_RED + n % 3);
        run_trial(&trial);
    }
}

/* Pixels of a word or more keep their places until a GPU has ordered several bundles of lines. */
Test(sort_sizes, bundles_of_wide_pixels)
{
    FOR_EACH_CASE (n, 24, 200) {
        static const int formats[] = {12, 15, 9, 11, 3, 14};
        shape shape = {draw_between(33, 300), draw_between(33, 700), .count = 1 + one_in(4)};
        trial trial = draw_trial(with_format(shape, formats[n % COUNT_OF(formats)]));
        trial_step *step = add_sort(&trial, PXW_ALONG_ANGLE);
        step->sort.degrees = one_in(2) ? 90 : 360 * draw_share();
        if (n / COUNT_OF(formats) % 2)
            use_spans(step, draw_span_options());
        else if (trial.shape.channels == 4 && one_in(2))
            step->sort.key = (pxw_key)(PXW_KEY_RED + draw_between(0, 3));
        run_trial(&trial);
    }
}

Test(sort_sizes, gray_bytes_in_short_and_long_spans)
{
    FOR_EACH_CASE (n, 24, 200) {
        int32_t length = draw_awkward(17000);
        shape shape = {n % 2 ? 3 : length, n % 2 ? length : 3, .count = 1};
        trial trial = draw_trial(with_format(shape, 0));
        trial.content = (content)(n / 2 % CONTENT_KINDS);
        trial_step *step = add_sort(&trial, n % 2 ? PXW_ALONG_COLUMNS : PXW_ALONG_ROWS);
        use_spans(step, one_in(3) ? SPAN_MASK : SPAN_THRESHOLD);
        run_trial(&trial);
    }
}

/* Smooth pictures have spans that cross one, two or many of a GPU's windows. */
Test(sort_sizes, spans_of_many_windows)
{
    FOR_EACH_CASE (n, 16, 120) {
        shape shape = {draw_between(200, 400), draw_between(50, 200), .count = 1 + one_in(4)};
        trial trial = draw_trial(with_format(shape, n));
        trial.content = CONTENT_RISING;
        trial_step *step = add_sort(&trial, PXW_ALONG_IMAGE);
        use_spans(step, (draw_span_options() & (SPAN_THRESHOLD | SPAN_EDGES)) | SPAN_LENGTH |
                            SPAN_JITTER);
        step->sort.length = (uint32_t)draw_between(2000, 20000);
        step->sort.descending = true;
        step->sort.amount = one_in(2) ? 1 : draw_share();
        step->sort.skip = one_in(4) ? 0.3 : 0;
        run_trial(&trial);
    }
}

/* Enough lines of each length, from corner to corner, for blocks of several sizes. */
Test(sort_sizes, long_diagonals)
{
    FOR_EACH_CASE (n, 4, 16) {
        int32_t length = draw_between(6000, 10000), breadth = draw_between(50, 90);
        double tilt = atan2(breadth, length) * 180 / M_PI * (0.7 + 0.6 * draw_share());
        shape shape = {n % 2 ? breadth : length, n % 2 ? length : breadth, .count = 1};
        try_variety(shape, RGB_BYTES, PXW_ALONG_ANGLE, 90 * (n % 4) + (one_in(2) ? tilt : -tilt));
    }
}

Test(sort_sizes, every_short_length)
{
    FOR_EACH_CASE (n, 40, 280) {
        shape shape = {1 + n % 140, 1 + n % 140, .count = 1};
        try_variety(shape, (variety)draw_between(0, VARIETIES - 1), (pxw_along)draw_between(1, 3),
                    45);
    }
}

Test(sort_sizes, whole_images)
{
    FOR_EACH_CASE (n, 32, 240) {
        int32_t pixels = n % 8 < 4 ? draw_awkward(200000) : 4096 * draw_size(1, 48) + n % 3 - 1;
        int32_t width = one_in(2) ? pixels : draw_awkward(pixels);
        try_variety((shape){width, pixels / width, .count = 1}, (variety)(n % VARIETIES),
                    PXW_ALONG_IMAGE, 0);
    }
}

/* On a GPU these travel whole, as two words. */
Test(sort_sizes, whole_images_of_16_bit_colours)
{
    FOR_EACH_CASE (n, 40, 200) {
        static const int formats[] = {9, 10, 13, 14};
        shape shape = {draw_between(1, 300), draw_between(1, 90), .count = 1 + one_in(4)};
        trial trial = draw_trial(with_format(shape, formats[n % COUNT_OF(formats)]));
        if (!one_in(4))
            use_plain_forms(&trial, (form)draw_between(0, 2), (form)draw_between(0, 2));
        int key = n / COUNT_OF(formats) % (1 + trial.shape.channels);
        add_sort(&trial, PXW_ALONG_IMAGE)->sort.key =
            key ? (pxw_key)(PXW_KEY_RED + key - 1) : PXW_KEY_LUMINANCE;
        run_trial(&trial);
    }
}

Test(sort_sizes, very_many_lines)
{
    FOR_EACH_CASE (n, 4, 16) {
        int32_t length = draw_between(2, 4), lines = 66000 + n;
        bool rows = n % 2;
        try_variety((shape){rows ? length : lines, rows ? lines : length, .count = 1},
                    (variety)(n / 2 % VARIETIES), rows ? PXW_ALONG_ROWS : PXW_ALONG_COLUMNS, 0);
    }
}

static shape frame(int32_t width, int32_t height)
{
    double shrink = sqrt(by_effort(5, 100) / 100.0);
    return (shape){(int32_t)(width * shrink), (int32_t)(height * shrink), .count = 1};
}

Test(sort_sizes, megapixels_along_the_image)
{
    FOR_EACH_CASE (n, VARIETIES, 8)
        try_variety(n % VARIETIES ? frame(1281, 901) : frame(2560, 1600), (variety)(n % VARIETIES),
                    PXW_ALONG_IMAGE, 0);
}

Test(sort_sizes, megapixels_along_lines)
{
    FOR_EACH_CASE (n, 3 * VARIETIES, 3 * VARIETIES)
        try_variety(n % VARIETIES ? frame(1283, 721) : frame(3840, 540), (variety)(n % VARIETIES),
                    (pxw_along)(1 + n / VARIETIES % 3), n % 2 ? 30 : 240);
}

Test(sort_sizes, large_flat_sorted_and_noisy_images)
{
    FOR_EACH_CASE (n, CONTENT_KINDS, 4 * CONTENT_KINDS) {
        trial trial = draw_trial(with_format(frame(701, 499), n / 2 % 2 ? 15 : 8));
        trial.content = (content)(n % CONTENT_KINDS);
        add_sort(&trial, n % 2 ? PXW_ALONG_ROWS : PXW_ALONG_IMAGE);
        run_trial(&trial);
    }
}

/* Spans, and runs of nearly equal keys, that are too long to leave to one thread or block. */
Test(sort_sizes, long_spans_and_crowded_keys)
{
    static const content contents[] = {CONTENT_TIES, CONTENT_FEW_LEVELS, CONTENT_RISING};
    FOR_EACH_CASE (n, 3, 6) {
        describe("  but with 3 threads\n");
        case_succeeds(pxw_set_threads(case_context(), 3));
        trial trial = draw_trial(with_format(frame(1201, 800), n % 2 ? 15 : 8));
        trial.content = contents[n % 3];
        trial_step *step = add_sort(&trial, PXW_ALONG_IMAGE);
        if (n / 2 != 1) {
            use_spans(step, SPAN_LENGTH | SPAN_JITTER);
            step->sort.length = (uint32_t)shape_pixels(trial.shape) / 2;
        }
        run_trial(&trial);
    }
}
