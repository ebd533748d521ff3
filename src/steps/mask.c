/* Selecting pixels: for a sort, or as a step that shows the selection. */
#include "base/params.h"
#include "steps/sort.h"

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

static key_band band_of(pxw_key_range range, pixel_format format)
{
    key_band band = {key_rule_make(range.key, format, (key_order){0}), {NO_KEY, NO_KEY}};
    double low = bound_of(range.low, range.key, format);
    double high = bound_of(range.high, range.key, format);
    if (key_is_whole_number(band.key.key, format.type)) {
        low = fmax(ceil(low), 0);
        high = fmin(floor(high), band.key.largest);
        band.bounds = low <= high ? (key_bounds){(uint32_t)low, (uint32_t)high} : band.bounds;
    } else if (range.low > range.high && low == high) {
        band.bounds.low = 0; /* Rounding has closed all that a wrap left out. */
    } else {
        band.bounds = (key_bounds){float_key((float)low, band.key.order),
                                   float_key((float)high, band.key.order)};
    }
    return band;
}

static pxw_status check_ranges(fault *fault, const pxw_sort_params *params, pixel_format format)
{
    if (params->select_count < 0 || params->select_count > PXW_MAX_KEY_RANGES)
        return REFUSE(fault, "select_count is %d, but must be from 0 to %d", params->select_count,
                      PXW_MAX_KEY_RANGES);
    for (const pxw_key_range *range = params->select; range < params->select + params->select_count;
         range++) {
        TRY(check_key(fault, "select", range->key, format));
        if (!(range->low <= range->high) &&
            !(range->low > range->high && traits_of_key(range->key).degrees))
            return REFUSE(fault, "select: low (%g) must be at most high (%g)", range->low,
                          range->high);
    }
    return PXW_OK;
}

static pxw_status check_selection(fault *fault, const pxw_sort_params *params)
{
    if (params->threshold && !(params->low <= params->high))
        return REFUSE(fault, "threshold: low (%g) must be at most high (%g)", params->low,
                      params->high);
    if (!params->threshold && (params->low != 0 || params->high != 1))
        return REFUSE(fault, "low and high need threshold to be true");
    if (!(params->low_percent >= 0 && params->low_percent <= params->high_percent &&
          params->high_percent <= 100))
        return REFUSE(fault, "percentiles needs 0 <= low_percent <= high_percent <= 100");
    if (!params->percentiles && (params->low_percent != 0 || params->high_percent != 100))
        return REFUSE(fault, "low_percent and high_percent need percentiles to be true");
    if (params->invert && !params->threshold && !params->mask && !params->percentiles &&
        params->select_count == 0)
        return REFUSE(fault, "invert needs a threshold, percentiles, select or a mask");
    return PXW_OK;
}

pxw_status read_selection(fault *fault, const pxw_sort_params *params, pixel_format format,
                          backend_job *job)
{
    TRY(check_ranges(fault, params, format));
    TRY(check_selection(fault, params));
    selection_rule *rule = &job->selection;
    rule->invert = params->invert;
    rule->by_percentiles = params->percentiles;
    job->percent[0] = params->low_percent;
    job->percent[1] = params->high_percent;
    if (params->percentiles)
        rule->band[rule->bands++] = band_of((pxw_key_range){.key = PXW_KEY_LUMINANCE}, format);
    if (params->threshold)
        rule->band[rule->bands++] =
            band_of((pxw_key_range){params->low, params->high, .key = PXW_KEY_LUMINANCE}, format);
    for (int32_t i = 0; i < params->select_count; i++)
        rule->band[rule->bands++] = band_of(params->select[i], format);
    return read_guide(fault, "mask", params->mask, &job->mask);
}

pxw_image mask_shape(const pxw_image *source)
{
    pxw_image shape = view_shape(source);
    shape.channels = 1;
    shape.type = PXW_U8;
    return shape;
}

static pxw_status read_mask(fault *fault, const void *given, step *step)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    TRY(params_read(fault, "pxw_sort_params", &params, given));
    backend_job *job = &step->job;
    job->kind = JOB_MASK;
    job->destination = mask_shape(&job->source);
    step->needs_image = params.percentiles || params.mask;
    return read_selection(fault, &params, view_format(&job->source), job);
}

static void explain_mask(FILE *out, const backend_job *job)
{
    (void)fputs(job->selection.by_percentiles ? "find percentiles, and mask" : "mask", out);
}

const step_type mask_step = {
    .read = read_mask, .sets_format = true, .guide_names = {NULL, "mask"}, .explain = explain_mask};
