/* The distinct pixels of an image, as one row. The job comes with room for its `counts`. */
#include "base/params.h"
#include "steps/step.h"

ASSERT_ENDS_WITH(pxw_unique_params, unused);

void pxw_unique_params_init(pxw_unique_params *params, size_t size)
{
    static const pxw_unique_params defaults = {.size = sizeof defaults};
    params_init(params, size, &defaults);
}

static pxw_status read_unique(fault *fault, const void *given, step *step)
{
    pxw_unique_params params;
    pxw_unique_params_init(&params, sizeof params);
    TRY(params_read(fault, "pxw_unique_params", &params, given));
    backend_job *job = &step->job;
    pixel_format format = view_format(&job->source);
    TRY(check_key(fault, "key", params.key, format));
    job->kind = JOB_UNIQUE;
    job->key = key_rule_make(params.key, format, (key_order){.descending = params.descending});
    job->key = key_rule_for_order(job->key);
    job->destination.width = (int32_t)view_pixels(&job->source);
    job->destination.height = 1;
    step->needs_image = true;
    step->written_width = &job->counts->kept;
    return PXW_OK;
}

const step_type unique_step = {.read = read_unique};
