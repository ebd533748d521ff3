/* A few percentiles of each channel of each image. */
#include "steps/step.h"

static pxw_status read_quantiles(fault *fault, const void *params, step *step)
{
    (void)fault;
    step->rules.quantiles = *(const quantiles_rules *)params;
    step->images.result.channels = 0;
    return PXW_OK;
}

static pxw_status relay_quantiles(const step *step, relay *relay, const step_images *images)
{
    const quantiles_rules *rules = &step->rules.quantiles;
    quantiles_job job = {images->source, {0}, rules->values, rules->wanted, rules->stride};
    memcpy(job.percent, rules->percents, rules->wanted * sizeof *job.percent);
    return relay_job(relay, 0, (backend_job){JOB_QUANTILES, .quantiles = &job});
}

const step_type quantiles_step = {.read = read_quantiles, .relay = relay_quantiles};
