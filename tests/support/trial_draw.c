/* Drawing the parts of a trial. */
#include "tests/support/trial.h"
#include <math.h>

trial draw_trial(shape shape)
{
    trial trial = {.shape = shape, .content = draw_content()};
    trial.source = draw_arrangement(draw_form(), shape.type);
    trial.destination = draw_arrangement(draw_form(), PXW_F32);
    trial.placing = (placing)(one_in(3) ? draw_between(1, PLACING_KINDS - 1) : PLACED_APART);
    trial.planned = one_in(4);
    return trial;
}

void use_plain_forms(trial *trial, form source, form destination)
{
    trial->source = plain_arrangement(source);
    trial->destination = plain_arrangement(destination);
    trial->placing = source == destination && one_in(3) ? PLACED_IN_PLACE : PLACED_APART;
}

void use_any_memory(trial *trial)
{
    trial->source.memory = draw_memory();
    trial->destination.memory = draw_memory();
    trial->any_memory = true;
}

int32_t draw_awkward(int32_t most)
{
    int32_t size = draw_size(1, most), step = 1 << ilogb(size) >> draw_between(0, 3);
    if (step > 1)
        size = size / step * step + draw_between(-1, 1);
    return size < most ? size : most;
}

shape with_format(shape shape, int number)
{
    shape.type = (pxw_type)(PXW_U8 + number % 4);
    shape.channels = 1 + number / 4 % 4;
    return shape;
}

shape draw_shape(int32_t most_pixels)
{
    int32_t pixels = draw_size(one_in(4) ? 1 : most_pixels / 16 + 1, most_pixels);
    int32_t side = one_in(2) ? draw_awkward(pixels) : (int32_t)sqrt(pixels * (0.3 + draw_share()));
    side = side < 1 ? 1 : side > pixels ? pixels : side;
    shape shape = {side, pixels / side, .count = 1};
    return with_format(shape, draw_between(0, 15));
}

trial_step *add_convert(trial *trial, pxw_type type)
{
    trial_step *step = &trial->step[trial->step_count++];
    step->kind = PXW_STEP_SCALE;
    pxw_scale_params_init(&step->scale, sizeof step->scale);
    step->scale.type = type;
    return step;
}

trial_step *add_scale(trial *trial, pxw_type type)
{
    /* Halves land on ties; the extremes overflow and make denormals. */
    static const double gains[] = {0, -0.0, -1, 0.5, 1.5, 2, 257, 1e-6, 1e-40, 1e30, 5e33};
    static const double offsets[] = {-0.0, 1, -1, 0.5, 0.5 / 255, 1e-42, -1e30};
    trial_step *step = add_convert(trial, type);
    bool offset = one_in(2), odd = one_in(4);
    for (int c = 0; c < 4; c++) {
        if (one_in(5))
            continue;
        step->scale.gain[c] = odd ? DRAW_FROM(gains) : 0.3 + 1.4 * draw_share();
        if (offset)
            step->scale.offset[c] = odd ? DRAW_FROM(offsets) : 0.6 * draw_share() - 0.3;
    }
    return step;
}

static double draw_degrees(void)
{
    static const double nudges[] = {0, 0, 0, 30, 1e-9, -1e-9, 0.01, -0.01, 1, -1};
    if (one_in(2))
        return 360 * draw_share();
    double corner = 45 * draw_between(-8, 16);
    return corner + DRAW_FROM(nudges);
}

trial_step *add_sort(trial *trial, pxw_along along)
{
    trial_step *step = &trial->step[trial->step_count++];
    step->kind = PXW_STEP_SORT;
    pxw_sort_params_init(&step->sort, sizeof step->sort);
    step->sort.along = along;
    step->sort.degrees = along == PXW_ALONG_ANGLE ? draw_degrees() : 0;
    step->sort.descending = one_in(2);
    step->sort.nan = one_in(2) ? PXW_NAN_FIRST : PXW_NAN_LAST;
    return step;
}

static double draw_center(void)
{
    static const double places[] = {-1, 0, 0.25, 0.5, 0.5, 1, 2};
    return one_in(2) ? DRAW_FROM(places) : one_in(3) ? 3 * draw_share() - 1 : draw_share();
}

trial_step *add_curve(trial *trial, curve kind)
{
    bool round = kind != CURVE_WAVED && kind != CURVE_BENT;
    trial_step *step =
        add_sort(trial, !round ? (pxw_along)draw_between(PXW_ALONG_ROWS, PXW_ALONG_ANGLE)
                        : kind == CURVE_BENT_CIRCLES ? PXW_ALONG_CIRCLES
                                                     : (pxw_along)(PXW_ALONG_RAYS + kind));
    pxw_sort_params *params = &step->sort;
    params->center_x = round ? draw_center() : 0.5;
    params->center_y = round ? draw_center() : 0.5;
    params->seed = draw_bits();
    if (params->along == PXW_ALONG_CIRCLES && one_in(2))
        params->seam = one_in(2) ? draw_between(0, 8) / 8.0 : draw_share();
    if (kind == CURVE_WAVED || (kind == CURVE_BENT && one_in(4))) {
        params->wave_size = draw_size(1, one_in(4) ? 4097 : 40) - 1;
        params->wave_period = draw_size(2, one_in(4) ? 65536 : 300);
    }
    if (kind == CURVE_BENT || kind == CURVE_BENT_CIRCLES) {
        step->bend = trial->shape.count == 1 && one_in(4) ? GUIDE_SOURCE : GUIDE_DRAWN;
        params->bend_by = (draw_size(1, one_in(4) ? 4097 : 40) - 1) * (one_in(2) ? 1 : -1);
    }
    return step;
}

trial_step *add_any_sort(trial *trial)
{
    trial_step *step =
        one_in(5) ? add_curve(trial, (curve)draw_between(0, CURVE_KINDS - 1))
                  : add_sort(trial, (pxw_along)draw_between(PXW_ALONG_IMAGE, PXW_ALONG_ANGLE));
    use_any_key(step, trial->shape);
    if (!one_in(3))
        use_spans(step, draw_span_options());
    return step;
}

pxw_key draw_key(shape shape)
{
    return (pxw_key)draw_between(0, shape_has_alpha(shape) ? PXW_KEY_ALPHA : PXW_KEY_BLUE);
}

static guide draw_guide(void)
{
    return one_in(5) ? GUIDE_SOURCE : GUIDE_DRAWN;
}

void use_any_key(trial_step *step, shape shape)
{
    step->sort.each_channel = one_in(6);
    step->key_image = one_in(6) ? draw_guide() : GUIDE_NONE;
    if (!step->sort.each_channel && !step->key_image && !one_in(3))
        step->sort.key = draw_key(shape);
}

static void draw_threshold(pxw_sort_params *params)
{
    /* Levels that pixels have exactly, and ones that none has. */
    static const double lows[] = {-INFINITY, -1e30, -1, 0, 127 / 255.0, 0.5};
    static const double highs[] = {0.5, 128 / 255.0, 1, 2, 1e30, INFINITY};
    params->threshold = true;
    params->low = one_in(4) ? DRAW_FROM(lows) : 0.5 * draw_share();
    params->high = one_in(4) ? DRAW_FROM(highs) : 0.5 + 0.5 * draw_share();
}

static pxw_key_range draw_range(void)
{
    pxw_sort_params bounds;
    draw_threshold(&bounds);
    pxw_key_range range = {bounds.low, bounds.high, .key = (pxw_key)draw_between(0, PXW_KEY_BLUE)};
    if (range.key == PXW_KEY_HUE) {
        range.low = one_in(2) ? 60 * draw_between(0, 6) : 360 * draw_share();
        range.high = one_in(2) ? 60 * draw_between(0, 6) : 360 * draw_share();
    }
    return range;
}

static void draw_selections_and_parts(pxw_sort_params *params, int options)
{
    if (options & SPAN_SELECT && !params->each_channel)
        params->select_count = draw_size(1, PXW_MAX_KEY_RANGES);
    for (int i = 0; i < params->select_count; i++)
        params->select[i] = draw_range();
    if (options & SPAN_PERCENTILES) {
        params->percentiles = true;
        params->low_percent = one_in(3) ? 50 * draw_between(0, 1) : 50 * draw_share();
        params->high_percent = one_in(3) ? 50 * draw_between(1, 2) : 50 + 50 * draw_share();
    }
    if (options & SPAN_MIN_LENGTH)
        params->min_length =
            one_in(16) ? UINT32_MAX : (uint32_t)draw_size(1, one_in(4) ? 30000 : 60);
    if (options & SPAN_AMOUNT)
        params->amount = one_in(4) ? draw_between(0, 4) / 4.0 : draw_share();
}

void use_spans(trial_step *step, int options)
{
    static const double edges[] = {0, 1 / 255.0, 0.02, 0.03, 0.1, 0.3, 0.5, 1, 1e30};
    static const uint32_t lengths[] = {1, 2, 32, 256, 4096, 100000, 0x80000000, UINT32_MAX};
    pxw_sort_params *params = &step->sort;
    if (options & SPAN_THRESHOLD)
        draw_threshold(params);
    step->mask = options & SPAN_MASK ? draw_guide() : GUIDE_NONE;
    draw_selections_and_parts(params, options);
    params->invert =
        options & SPAN_INVERT &&
        (options & (SPAN_THRESHOLD | SPAN_MASK | SPAN_PERCENTILES) || params->select_count > 0);
    if (options & SPAN_EDGES)
        params->edges = DRAW_FROM(edges);
    if (options & SPAN_LENGTH)
        params->length = one_in(4) ? DRAW_FROM(lengths) : (uint32_t)draw_size(3, 600);
    if (options & SPAN_JITTER && options & SPAN_LENGTH)
        params->jitter = one_in(4) ? 1 : draw_share();
    if (options & SPAN_SKIP)
        params->skip = one_in(16) ? 1 : 0.7 * draw_share();
    if (options & SPAN_KEEP_NAN)
        params->nan = PXW_NAN_KEEP;
    params->seed = one_in(4) ? 0 : draw_bits();
}

int draw_span_options(void)
{
    static const int cutting[] = {SPAN_THRESHOLD, SPAN_THRESHOLD, SPAN_MASK, SPAN_EDGES,
                                  SPAN_LENGTH | SPAN_JITTER};
    int some = draw_between(0, SPAN_COMBINATIONS - 1);
    some &= draw_between(0, SPAN_COMBINATIONS - 1);
    some |= one_in(3) ? SPAN_COMBINATIONS * draw_between(1, 15) : 0;
    return some | DRAW_FROM(cutting);
}

void use_looks(trial_step *step, int options)
{
    /* Where a GPU's block and a CPU's chunk end. */
    static const int32_t grains[] = {2, 128, 255, 256, 257, 512, 1023, 1024, 1025, 4096};
    pxw_sort_params *params = &step->sort;
    if (options & LOOK_GRAIN)
        params->grain = one_in(5) ? DRAW_FROM(grains) : draw_size(2, 40);
    step->protect = options & LOOK_PROTECT ? draw_guide() : GUIDE_NONE;
    params->soft = options & LOOK_SOFT && (step->mask || step->protect);
    if (options & LOOK_MIX && !step->wants_permutation)
        params->mix = one_in(4) ? draw_between(0, 2) / 4.0 : draw_share();
    guide *guides[] = {&step->key_image, &step->mask, &step->protect, &step->bend};
    for (size_t i = 0; options & LOOK_RESIZED && i < COUNT_OF(guides); i++)
        *guides[i] = *guides[i] == GUIDE_DRAWN ? GUIDE_RESIZED : *guides[i];
}

void describe_step(const trial_step *step)
{
    static const char *const keys[] = {"luminance", "lightness",  "value", "minimum",
                                       "intensity", "saturation", "hue",   "red",
                                       "green",     "blue",       "alpha"};
    static const char *const lines[] = {"image", "rows",    "columns", "angle",
                                        "rays",  "circles", "spiral",  "flow"};
    static const char *const guides[] = {"none", "drawn", "source", "resized"};
    static const char *const nans[] = {"last", "first", "keep"};
    if (step->kind == PXW_STEP_SCALE) {
        describe("  scale to %s, (gain, offset)", name_of_type(step->scale.type));
        for (int c = 0; c < 4; c++)
            describe(" (%.9g, %.9g)", step->scale.gain[c], step->scale.offset[c]);
        describe("\n");
        return;
    }
    const pxw_sort_params *sort = &step->sort;
    describe("  %s along %s", step->kind == PXW_STEP_MASK ? "mask" : "sort", lines[sort->along]);
    if (sort->along >= PXW_ALONG_RAYS)
        describe(" round %.17g,%.17g, seam %.9g", sort->center_x, sort->center_y, sort->seam);
    if (sort->wave_period || step->bend)
        describe(", wave %d,%d, bend %s by %d,", sort->wave_size, sort->wave_period,
                 guides[step->bend], sort->bend_by);
    if (sort->along == PXW_ALONG_ANGLE)
        describe(" %.12g", sort->degrees);
    describe(", key %s%s%s, nan %s, key image %s, mask %s%s", keys[sort->key],
             sort->descending ? ", descending" : "", sort->each_channel ? ", each channel" : "",
             nans[sort->nan], guides[step->key_image], guides[step->mask],
             sort->invert ? ", invert" : "");
    if (sort->threshold)
        describe(", threshold %.9g,%.9g", sort->low, sort->high);
    if (sort->edges < INFINITY)
        describe(", edges %.9g", sort->edges);
    if (sort->length)
        describe(", length %u, jitter %.9g", sort->length, sort->jitter);
    for (const pxw_key_range *range = sort->select; range < sort->select + sort->select_count;
         range++)
        describe(", select %s:%.9g,%.9g", keys[range->key], range->low, range->high);
    if (sort->percentiles)
        describe(", percentiles %.9g,%.9g", sort->low_percent, sort->high_percent);
    describe(", grain %d, protect %s%s, mix %.9g", sort->grain, guides[step->protect],
             sort->soft ? ", soft" : "", sort->mix);
    describe(", min length %u, amount %.9g, skip %.9g, seed %u\n", sort->min_length, sort->amount,
             sort->skip, sort->seed);
}
