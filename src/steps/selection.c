#include "steps/selection.h"

#include "steps/guides.h"

level level_of(double share, pxw_type type)
{
    if (type_is_float(type))
        return (level){.real = (float)share};
    double whole = rint(share * (WEIGHT_SUM * type_full_scale(type)));
    return (level){.whole = (int32_t)fmin(fmax(whole, -1), INT32_MAX)};
}

/* A bound in the units of the key's value. */
static double bound_of(double given, pxw_key key, pixel_format format)
{
    if (key == PXW_KEY_LUMINANCE) {
        level luminance = level_of(given, format.type);
        return type_is_float(format.type)
                   ? luminance.real
                   : luminance.whole / (double)(format.channels < 3 ? WEIGHT_SUM : 1);
    }
    key_traits traits = traits_of_key(key);
    return (float)(given * (traits.degrees ? 1.0 / traits.degrees
                            : traits.range ? traits.range * type_full_scale(format.type)
                                           : 1));
}

static key_test test_of(pxw_key_range range, pixel_format format)
{
    key_test test = {key_rule_make(range.key, format, (key_order){0}), {NO_KEY, NO_KEY}};
    double low = bound_of(range.low, range.key, format);
    double high = bound_of(range.high, range.key, format);
    if (key_is_whole_number(test.key.key, format.type)) {
        low = fmax(ceil(low), 0);
        high = fmin(floor(high), test.key.largest);
        test.bounds = low <= high ? (key_bounds){(uint32_t)low, (uint32_t)high} : test.bounds;
    } else if (range.low > range.high && low == high) {
        test.bounds.low = 0; /* Rounding has closed all that a wrap left out. */
    } else {
        test.bounds = (key_bounds){float_key((float)low, test.key.order),
                                   float_key((float)high, test.key.order)};
    }
    return test;
}

selection_rule selection_of(const pxw_sort_params *params, pixel_format format)
{
    selection_rule rule = {.by_percentiles = params->percentiles,
                           .invert = params->invert,
                           .percent = {params->low_percent, params->high_percent}};
    if (params->percentiles)
        rule.test[rule.tests++] = test_of((pxw_key_range){.key = PXW_KEY_LUMINANCE}, format);
    if (params->threshold)
        rule.test[rule.tests++] =
            test_of((pxw_key_range){params->low, params->high, PXW_KEY_LUMINANCE}, format);
    for (int32_t i = 0; i < params->select_count; i++)
        rule.test[rule.tests++] = test_of(params->select[i], format);
    return rule;
}

pxw_image mask_shape(const pxw_image *source)
{
    pxw_image shape = view_shape(source);
    shape.channels = 1;
    shape.type = PXW_U8;
    return shape;
}

pxw_status read_masks(fault *fault, const pxw_sort_params *params, step *step)
{
    TRY(read_guide(fault, "mask", params->mask, &step->images.guide[GUIDE_MASK]));
    return read_guide(fault, "protect", params->protect, &step->images.guide[GUIDE_PROTECT]);
}

/* Back ends take a second or fourth channel for alpha. */
static pxw_image mask_to_read(const pxw_image *mask)
{
    pxw_image read = *mask;
    if (mask->channels > 0 && view_alpha(mask) == PXW_ALPHA_NONE)
        read.channels = format_colours(view_format(mask));
    return read;
}

pxw_status relay_masks(relay *relay, const step_images *images, gate_job *gate)
{
    gate->mask = mask_to_read(&images->guide[GUIDE_MASK]);
    gate->protect = mask_to_read(&images->guide[GUIDE_PROTECT]);
    TRY(relay_fitting(relay, GUIDE_MASK, &images->source, &gate->mask));
    return relay_fitting(relay, GUIDE_PROTECT, &images->source, &gate->protect);
}

pxw_status relay_selection(relay *relay, const selection_rule *rule, int32_t grain,
                           const pxw_image *source, gate_job gate)
{
    mask_job tests = {*source, gate.destination, gate.mask, *rule};
    /* Each cell is tested once. But a percentile counts pixels, and cells at an edge have fewer. */
    gate.cell = rule->tests > 0 && !rule->by_percentiles ? grain : 1;
    if (rule->tests > 0)
        TRY(relay_cell_means(relay, grain, rule->by_percentiles, &tests.source));
    if (gate.cell == 1 && gate.protect.channels == 0 && !gate.soft.on)
        return relay_job(relay, SLOT_TESTS, (backend_job){JOB_MASK, .mask = &tests});
    if (rule->tests > 0) {
        pxw_image shape = mask_shape(&tests.source);
        tests.destination = gate.verdicts = relay_take(relay, &shape, PXW_INTERLEAVED);
        tests.mask = (pxw_image){0};
        tests.selection.invert = false;
        TRY(relay_job(relay, SLOT_TESTS, (backend_job){JOB_MASK, .mask = &tests}));
    }
    gate.invert = rule->invert;
    return relay_job(relay, SLOT_GATE, (backend_job){JOB_GATE, .gate = &gate});
}
