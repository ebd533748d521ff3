/* The step that shows what a sort would select. */
#include "options/params.h"
#include "steps/selection.h"

static pxw_status read_mask(fault *fault, const void *given, step *step)
{
    step_images *images = &step->images;
    pxw_sort_params params;
    TRY(read_mask_params(fault, given, &images->source, &params));
    images->result = mask_shape(&images->source);
    step->rules.mask =
        (mask_rules){selection_of(&params, view_format(&images->source)), params.grain};
    bool needs_image = params.percentiles || params.mask || params.protect || params.grain > 1;
    step->source_rows = needs_image ? NULL : same_rows;
    return read_masks(fault, &params, step);
}

static pxw_status relay_mask(const step *step, relay *relay, const step_images *images)
{
    const mask_rules *rules = &step->rules.mask;
    gate_job gate = {.destination = images->result};
    TRY(relay_masks(relay, images, &gate));
    return relay_selection(relay, &rules->selection, rules->grain, &images->source, gate);
}

static void explain_mask(FILE *out, const step *step)
{
    (void)fputs(step->rules.mask.selection.by_percentiles ? "find percentiles, and mask" : "mask",
                out);
}

const step_type mask_step = {.read = read_mask,
                             .sets_format = true,
                             .guide_names = {"mask", "protect"},
                             .relay = relay_mask,
                             .explain = explain_mask};
