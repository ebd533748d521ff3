#include "tests/support/trial.h"
#include <math.h>

typedef struct summary {
    pxw_channel_statistics channel;
    double largest_size;
    int64_t first_nonfinite;
} summary;

static summary summarise(const picture *picture, int c)
{
    summary result = {{NAN, NAN, NAN, 0, 0}, 0, INT64_MAX};
    int64_t finite = 0;
    long double sum = 0;
    for (int64_t i = (int64_t)shape_pixels(picture->shape) - 1; i >= 0; i--) {
        double value =
            sample_value(picture->shape.type, picture->samples[i * picture->shape.channels + c]);
        result.channel.nans += isnan(value) != 0;
        result.channel.infinities += isinf(value) != 0;
        if (!isfinite(value)) {
            result.first_nonfinite = i;
            continue;
        }
        result.channel.min = fmin(result.channel.min, value + 0.0);
        result.channel.max = fmax(result.channel.max, value + 0.0);
        result.largest_size = fmax(result.largest_size, fabs(value));
        sum += value;
        result.channel.mean = (double)(sum / ++finite);
    }
    return result;
}

static bool near(double got, double expected, double tolerance)
{
    if (isnan(expected))
        return isnan(got);
    return fabs(got - expected) <= tolerance && !(got == 0 && signbit(got));
}

static void check_statistics(const picture *picture, const pxw_statistics *statistics)
{
    int64_t first = INT64_MAX;
    for (int c = 0; c < picture->shape.channels; c++) {
        summary summary = summarise(picture, c);
        const pxw_channel_statistics *got = &statistics->channel[c], *expected = &summary.channel;
        first = summary.first_nonfinite < first ? summary.first_nonfinite : first;
        if (!near(got->min, expected->min, 0) || !near(got->max, expected->max, 0) ||
            !near(got->mean, expected->mean, 1e-10 * summary.largest_size) ||
            got->nans != expected->nans || got->infinities != expected->infinities)
            case_fails("channel %d: min, max, mean, NaNs and infinities are %.9g %.9g %.15g %td "
                       "%td, expected %.9g %.9g %.15g %td %td",
                       c, got->min, got->max, got->mean, got->nans, got->infinities, expected->min,
                       expected->max, expected->mean, expected->nans, expected->infinities);
    }
    int64_t x = first == INT64_MAX ? -1 : first % picture->shape.width;
    int64_t y = first == INT64_MAX ? -1 : first / picture->shape.width;
    if (statistics->first_nonfinite_x != x || statistics->first_nonfinite_y != y)
        case_fails("the first non-finite pixel is (%d, %d), expected (%td, %td)",
                   statistics->first_nonfinite_x, statistics->first_nonfinite_y, x, y);
}

Test(statistics, every_format)
{
    FOR_EACH_CASE (n, 48, 320) {
        shape shape = with_format(draw_shape(n % 21 == 0 ? by_effort(90000, 1500000) : 9000), n);
        trial trial = draw_trial(shape);
        if (one_in(5))
            use_any_memory(&trial);
        picture picture = draw_picture(shape, trial.content);
        if (one_in(2))
            picture.samples[draw_between(0, (int32_t)shape_samples(shape) - 1)] =
                sample_bits(shape.type, one_in(2) ? NAN : -INFINITY);
        describe("  statistics of %s, ", name_of_content(trial.content));
        describe_shape(shape);
        test_image image = test_image_make("image", &trial.source, &picture);
        pxw_statistics statistics;
        case_begins();
        if (case_succeeds(pxw_measure(case_context(), &image.view, &statistics)))
            check_statistics(&picture, &statistics);
        buffer_free(&image.buffer);
        picture_free(&picture);
    }
}
