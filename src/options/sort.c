/* The options of a sort, of its mask, and of the list of unique pixels. */
#include "base/check.h"
#include "base/params.h"
#include "base/view.h"
#include "options/params.h"
#include "pixel/curves.h"

enum {
    MAX_SHIFT = 4096,
    MAX_WAVE_PERIOD = 65536
};

void pxw_sort_params_init(pxw_sort_params *params, size_t size)
{
    static const pxw_sort_params defaults = {.size = sizeof defaults,
                                             .high = 1,
                                             .edges = INFINITY,
                                             .center_x = 0.5,
                                             .center_y = 0.5,
                                             .seam = NAN,
                                             .amount = 1,
                                             .high_percent = 100};
    params_init(params, size, &defaults);
}

void pxw_unique_params_init(pxw_unique_params *params, size_t size)
{
    static const pxw_unique_params defaults = {.size = sizeof defaults};
    params_init(params, size, &defaults);
}

static pxw_status check_key(fault *fault, const char *name, pxw_key key, const pxw_image *input)
{
    if (!is_key(key))
        return REFUSE(fault, "%s is %d, which is no pxw_key", name, key);
    if (key == PXW_KEY_ALPHA && view_alpha(input) == PXW_ALPHA_NONE)
        return REFUSE(fault, "%s is alpha, but the image has no alpha channel", name);
    return PXW_OK;
}

static pxw_status check_ranges(fault *fault, const pxw_sort_params *params, const pxw_image *input)
{
    if (params->select_count < 0 || params->select_count > PXW_MAX_KEY_RANGES)
        return REFUSE(fault, "select_count is %d, but must be from 0 to %d", params->select_count,
                      PXW_MAX_KEY_RANGES);
    for (const pxw_key_range *range = params->select; range < params->select + params->select_count;
         range++) {
        TRY(check_key(fault, "select", range->key, input));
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

static pxw_status check_round(fault *fault, const pxw_sort_params *params)
{
    if (!(fabs(params->center_x - 0.5) <= 1.5 && fabs(params->center_y - 0.5) <= 1.5))
        return REFUSE(fault, "center is %g,%g, but each must be from -1 to 2", params->center_x,
                      params->center_y);
    if (!traits_of_along(params->along).round &&
        (params->center_x != 0.5 || params->center_y != 0.5))
        return REFUSE(fault, "center needs rays, circles or a spiral");
    if (params->seam < 0 || params->seam > 1)
        return REFUSE(fault, "seam is %g, but must be from 0 to 1", params->seam);
    if (params->along != PXW_ALONG_CIRCLES && !isnan(params->seam))
        return REFUSE(fault, "seam needs circles");
    return PXW_OK;
}

static pxw_status check_shifts(fault *fault, const pxw_sort_params *params)
{
    bool waves = params->wave_period != 0 || params->wave_size != 0;
    bool parallel = traits_of_along(params->along).parallel;
    if (params->wave_size < 0 || params->wave_size > MAX_SHIFT)
        return REFUSE(fault, "wave_size is %d, but must be from 0 to %d", params->wave_size,
                      MAX_SHIFT);
    if (waves && (params->wave_period < 2 || params->wave_period > MAX_WAVE_PERIOD))
        return REFUSE(fault, "wave_period is %d, but must be from 2 to %d", params->wave_period,
                      MAX_WAVE_PERIOD);
    if (waves && !parallel)
        return REFUSE(fault, "a wave needs rows, columns or an angle");
    if (params->bend_by < -MAX_SHIFT || params->bend_by > MAX_SHIFT)
        return REFUSE(fault, "bend_by is %d, but must be from -%d to %d", params->bend_by,
                      MAX_SHIFT, MAX_SHIFT);
    if (params->bend_by != 0 && !params->bend)
        return REFUSE(fault, "bend_by needs a bend map");
    if (params->bend && !parallel && params->along != PXW_ALONG_CIRCLES)
        return REFUSE(fault, "bend needs rows, columns, an angle or circles");
    return PXW_OK;
}

static pxw_status check_lines(fault *fault, const pxw_sort_params *params)
{
    if (!traits_of_along(params->along).exists)
        return REFUSE(fault, "along is %d, which is no pxw_along", params->along);
    if (params->along == PXW_ALONG_ANGLE && !isfinite(params->degrees))
        return REFUSE(fault, "degrees must be finite");
    if (params->along != PXW_ALONG_ANGLE && params->degrees != 0)
        return REFUSE(fault, "degrees needs along to be PXW_ALONG_ANGLE");
    TRY(check_round(fault, params));
    return check_shifts(fault, params);
}

static pxw_status check_spans(fault *fault, const pxw_sort_params *params)
{
    if (!(params->edges >= 0))
        return REFUSE(fault, "edges is %g, but must be 0 or more", params->edges);
    if (!(params->jitter >= 0 && params->jitter <= 1))
        return REFUSE(fault, "jitter is %g, but must be from 0 to 1", params->jitter);
    if (params->jitter > 0 && params->length == 0)
        return REFUSE(fault, "jitter needs a length");
    if (!(params->skip >= 0 && params->skip <= 1))
        return REFUSE(fault, "skip is %g, but must be from 0 to 1", params->skip);
    if (!(params->amount >= 0 && params->amount <= 1))
        return REFUSE(fault, "amount is %g, but must be from 0 to 1", params->amount);
    return PXW_OK;
}

static pxw_status check_sort(fault *fault, const pxw_sort_params *params, const pxw_image *input)
{
    TRY(check_key(fault, "key", params->key, input));
    TRY(check_enum(fault, "nan", params->nan, PXW_NAN_LAST, PXW_NAN_KEEP));
    if (params->key != PXW_KEY_LUMINANCE && (params->key_image || params->each_channel))
        return REFUSE(fault, "key cannot be chosen together with %s",
                      params->key_image ? "key_image" : "each_channel");
    if (params->select_count > 0 && params->each_channel)
        return REFUSE(fault, "select contradicts each_channel, which parts pixels");
    if (params->permutation && params->each_channel)
        return REFUSE(fault, "permutation cannot be had with each_channel, which parts pixels");
    if ((uintptr_t)params->permutation % sizeof *params->permutation != 0)
        return REFUSE(fault, "permutation must be aligned to 4 bytes");
    return check_spans(fault, params);
}

pxw_status read_mask_params(fault *fault, const void *given, const pxw_image *input,
                            pxw_sort_params *params)
{
    pxw_sort_params_init(params, sizeof *params);
    TRY(params_read(fault, "pxw_sort_params", params, given));
    TRY(check_ranges(fault, params, input));
    return check_selection(fault, params);
}

pxw_status read_sort_params(fault *fault, const void *given, const pxw_image *input,
                            pxw_sort_params *params)
{
    TRY(read_mask_params(fault, given, input, params));
    TRY(check_sort(fault, params, input));
    return check_lines(fault, params);
}

pxw_status read_unique_params(fault *fault, const void *given, const pxw_image *input,
                              pxw_unique_params *params)
{
    pxw_unique_params_init(params, sizeof *params);
    TRY(params_read(fault, "pxw_unique_params", params, given));
    return check_key(fault, "key", params->key, input);
}
