/* The distinct pixels of an image, as one row. */
#include "options/params.h"
#include "steps/step.h"

static pxw_status read_unique(fault *fault, const void *given, step *step)
{
    const unique_request *request = given;
    step_images *images = &step->images;
    pxw_unique_params params;
    TRY(read_unique_params(fault, request->params, &images->source, &params));
    key_rule key = key_rule_make(params.key, view_format(&images->source),
                                 (key_order){.descending = params.descending});
    step->rules.unique = (unique_rules){key_rule_for_order(key), request->counts};
    images->result.width = (int32_t)view_pixels(&images->source);
    images->result.height = 1;
    step->written_width = &request->counts->kept;
    return PXW_OK;
}

static pxw_status relay_unique(const step *step, relay *relay, const step_images *images)
{
    const unique_rules *rules = &step->rules.unique;
    unique_job job = {images->source, images->result, rules->key, rules->counts};
    return relay_job(relay, 0, (backend_job){JOB_UNIQUE, .unique = &job});
}

const step_type unique_step = {.read = read_unique, .relay = relay_unique};
