/* Two percentiles of each channel. The job comes with its `percent`s and room for `quantiles`. */
#include "steps/step.h"

static pxw_status read_quantiles(fault *fault, const void *params, step *step)
{
    (void)params;
    for (const double *percent = step->job.percent; percent < step->job.percent + QUANTILES_AT_ONCE;
         percent++)
        if (!(*percent >= 0 && *percent <= 100))
            return REFUSE(fault, "percents holds %g, but they must be from 0 to 100", *percent);
    step->job.kind = JOB_QUANTILES;
    step->job.destination.channels = 0;
    step->needs_image = true;
    return PXW_OK;
}

const step_type quantiles_step = {.read = read_quantiles};
