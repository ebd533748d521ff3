/* The statistics of each image. */
#include "steps/step.h"

static pxw_status read_measure(fault *fault, const void *params, step *step)
{
    (void)fault;
    step->rules.statistics = *(pxw_statistics *const *)params;
    step->images.result.channels = 0;
    return PXW_OK;
}

static pxw_status relay_measure(const step *step, relay *relay, const step_images *images)
{
    measure_job job = {images->source, step->rules.statistics};
    return relay_job(relay, 0, (backend_job){JOB_MEASURE, .measure = &job});
}

const step_type measure_step = {.read = read_measure, .relay = relay_measure};
