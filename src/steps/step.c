#include "steps/step.h"

#include "base/check.h"

const step_type *step_type_of(pxw_step_kind kind)
{
    static const step_type *const types[] = {
        [PXW_STEP_SCALE] = &scale_step,
        [PXW_STEP_SORT] = &sort_step,
        [PXW_STEP_MASK] = &mask_step,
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

pxw_status check_key(fault *fault, const char *name, pxw_key key, pixel_format format)
{
    if (!traits_of_key(key).exists)
        return REFUSE(fault, "%s is %d, which is no pxw_key", name, key);
    if (key == PXW_KEY_ALPHA && !format_has_alpha(format))
        return REFUSE(fault, "%s is alpha, but the image has no alpha channel", name);
    return PXW_OK;
}

pxw_status read_guide(fault *fault, const char *name, const pxw_image *given, pxw_image *guide)
{
    if (given) {
        TRY(check_shape(fault, name, given));
        *guide = *given;
    }
    return PXW_OK;
}
