/* The options of a scale. */
#include "base/check.h"
#include "base/params.h"
#include "options/params.h"
#include "pixel/sample.h"

void pxw_scale_params_init(pxw_scale_params *params, size_t size)
{
    static const pxw_scale_params defaults = {
        .size = sizeof defaults, .gain = {1, 1, 1, 1}, .high_percent = 100};
    params_init(params, size, &defaults);
}

static pxw_status check_levels(fault *fault, const pxw_scale_params *params, const pxw_image *input)
{
    bool scales = params->from_srgb || params->to_srgb;
    for (int c = 0; c < input->channels; c++)
        scales |= params->gain[c] != 1 || params->offset[c] != 0;
    if (scales)
        return REFUSE(fault, "levels contradicts a gain, an offset, from_srgb and to_srgb");
    if (!(params->low_percent >= 0 && params->low_percent < params->high_percent &&
          params->high_percent <= 100))
        return REFUSE(fault, "levels needs 0 <= low_percent < high_percent <= 100");
    return PXW_OK;
}

pxw_status read_scale_params(fault *fault, const void *given, const pxw_image *input,
                             pxw_scale_params *params)
{
    pxw_scale_params_init(params, sizeof *params);
    TRY(params_read(fault, "pxw_scale_params", params, given));
    if (params->type != PXW_TYPE_AUTO && !traits_of_type(params->type).exists)
        return REFUSE(fault, "type is %d, which is not a sample type", params->type);
    TRY(check_enum(fault, "channels", (unsigned)params->channels, 0, 4));
    return params->levels ? check_levels(fault, params, input) : PXW_OK;
}
