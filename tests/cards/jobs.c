#include "tests/cards/jobs.h"

#include "tests/cards/simulator.h"
#include "tests/support/target.h"
#include <stdio.h>

/* For tests/resources/workload.c. */
const pxw_memory target_memory = PXW_CUDA;

bool job_suits_a_gpu(const job *job)
{
    const pxw_image *shape = &job->shape;
    if (job->along >= PXW_ALONG_RAYS && (shape->width > 1 << 20 || shape->height > 1 << 20))
        return false;
    switch (job->operation) {
    case MEASURE:
        return shape->count == 1 && shape->memory == PXW_CUDA;
    case UNIQUE:
        return shape->count == 1;
    case SORT_ARRAYS:
        return shape->count == 1 && shape->memory == PXW_CUDA && shape->type == PXW_F32;
    default:
        return true;
    }
}

static pxw_sort_params sort_params(const job *job, const pxw_image *guide)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = job->along;
    params.degrees = job->degrees;
    params.key = job->operation == SORT_BY_HUE   ? PXW_KEY_HUE
                 : job->operation == SORT_BY_RED ? PXW_KEY_RED
                                                 : PXW_KEY_LUMINANCE;
    params.key_image = job->operation == SORT_BY_KEY_IMAGE ? guide : NULL;
    params.each_channel = job->operation == SORT_EACH_CHANNEL;
    params.threshold = job->operation == SORT_BY_THRESHOLD;
    params.low = params.threshold ? 0.25 : params.low;
    params.mask = job->operation == SORT_BY_MASK ? guide : NULL;
    params.percentiles = job->operation == SORT_BY_PERCENTILES;
    params.length = job->operation == SORT_BY_LENGTH ? 100 : 0;
    params.edges = job->operation == SORT_BETWEEN_EDGES ? 0.1 : params.edges;
    if (job->operation == SORT_WITH_LOOKS) {
        params.grain = 2;
        params.edges = 0.1;
        params.protect = guide;
        params.soft = true;
        params.mix = 0.5;
    }
    return params;
}

static pxw_status run_plan(pxw_context *context, const pxw_image *source, const pxw_image *result,
                           const pxw_scale_params *scale, const pxw_sort_params *sort)
{
    pxw_step steps[] = {{PXW_STEP_SCALE, scale}, {PXW_STEP_SORT, sort}, {PXW_STEP_SCALE, scale}};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = 3;
    pxw_plan *plan;
    pxw_status status = pxw_plan_create(context, source, result, &params, &plan);
    if (status == PXW_OK)
        status = pxw_plan_run(plan, source, result);
    pxw_plan_destroy(plan);
    return status;
}

static pxw_status sort_arrays(pxw_context *context, const pxw_image *keys, const pxw_image *other)
{
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.memory = keys->memory;
    params.gpu = keys->gpu;
    params.companions = &(pxw_array){other->channel[0].data, (size_t)other->channels * 4};
    params.companion_count = 1;
    pxw_key_type type = keys->channels > 1 ? PXW_KEYS_F64 : PXW_KEYS_F32;
    return pxw_sort_arrays(context, keys->channel[0].data, type,
                           (size_t)keys->width * (size_t)keys->height, &params);
}

static pxw_status operate(pxw_context *context, const job *job, const pxw_image *source,
                          const pxw_image *result)
{
    pxw_sort_params sort = sort_params(job, source);
    pxw_scale_params scale;
    pxw_scale_params_init(&scale, sizeof scale);
    scale.gain[0] = 0.5;
    switch (job->operation) {
    case SCALE:
        return pxw_scale(context, source, result, &scale);
    case MEASURE:
        return pxw_measure(context, source, &(pxw_statistics){0});
    case UNIQUE:
        return pxw_unique(context, source, result, NULL, &(int32_t){0}, NULL);
    case SORT_ARRAYS:
        return sort_arrays(context, source, result);
    case PLAN:
        return run_plan(context, source, result, &scale, &sort);
    default:
        return pxw_sort(context, source, result, &sort);
    }
}

pxw_status job_run(pxw_context *context, const job *job)
{
    pxw_image source = job->shape, result = job->shape;
    if (job->operation == UNIQUE) {
        result.width *= result.height;
        result.height = 1;
    }
    pxw_status status = pxw_image_allocate(context, &source, job->layout);
    if (status != PXW_OK)
        return status;
    status = pxw_image_allocate(context, &result, PXW_INTERLEAVED);
    if (status == PXW_OK) {
        status = operate(context, job, &source, &result);
        pxw_image_free(context, &result);
    }
    pxw_image_free(context, &source);
    return status;
}

const char *job_text(const job *job)
{
    static char text[256];
    const pxw_image *shape = &job->shape;
    (void)snprintf(text, sizeof text,
                   "%s, operation %d along %d (%g degrees) on %d of %dx%dx%d, type %d, layout %d, "
                   "memory %d",
                   simulated.card->name, job->operation, job->along, job->degrees, shape->count,
                   shape->width, shape->height, shape->channels, shape->type, job->layout,
                   shape->memory);
    return text;
}
