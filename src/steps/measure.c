/* An image's statistics. The job comes with room for its `totals`. */
#include "steps/step.h"

static pxw_status read_measure(fault *fault, const void *params, step *step)
{
    (void)fault, (void)params;
    step->job.kind = JOB_MEASURE;
    step->job.destination.channels = 0;
    step->needs_image = true;
    return PXW_OK;
}

const step_type measure_step = {.read = read_measure};
