/* The step that shows what a sort would select. */
#include "options/params.h"
#include "steps/selection.h"
#include "steps/step.h"

static pxw_status read_mask(fault *fault, const void *given, step *step)
{
    step_images *images = &step->images;
    pxw_sort_params params;
    TRY(read_mask_params(fault, given, &images->source, &params));
    images->result = mask_shape(&images->source);
    step->rules.selection = selection_of(&params, view_format(&images->source));
    step->source_rows = params.percentiles || params.mask ? NULL : same_rows;
    return read_guide(fault, "mask", params.mask, &images->guide[0]);
}

static pxw_status relay_mask(const step *step, relay *relay, const step_images *images)
{
    mask_job job = {images->source, images->result, mask_to_read(&images->guide[0]),
                    step->rules.selection};
    return relay_job(relay, 0, (backend_job){JOB_MASK, .mask = &job});
}

static void explain_mask(FILE *out, const step *step)
{
    (void)fputs(step->rules.selection.by_percentiles ? "find percentiles, and mask" : "mask", out);
}

const step_type mask_step = {.read = read_mask,
                             .sets_format = true,
                             .guide_names = {"mask"},
                             .relay = relay_mask,
                             .explain = explain_mask};
