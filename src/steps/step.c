#include "steps/step.h"

const step_type *step_type_of(pxw_step_kind kind)
{
    static const step_type *const types[] = {
        [PXW_STEP_SCALE] = &scale_step,
        [PXW_STEP_SORT] = &sort_step,
    };
    return (unsigned)kind < sizeof types / sizeof(step_type *) ? types[kind] : NULL;
}

void step_reset(step *step, const pxw_image *source)
{
    *step = (struct step){.type = &scale_step};
    step->job.source = *source;
    step->job.planned_count = view_count(source);
    step->job.destination = view_shape(source);
    for (int c = 0; c < 4; c++)
        step->job.chain.copied[c] = true;
}

pxw_status check_key(fault *fault, pxw_key key, pixel_format format)
{
    if (!traits_of_key(key).exists)
        return REFUSE(fault, "key is %d, which is no pxw_key", key);
    if (key == PXW_KEY_ALPHA && !format_has_alpha(format))
        return REFUSE(fault, "the key is alpha, but the image has no alpha channel");
    return PXW_OK;
}
