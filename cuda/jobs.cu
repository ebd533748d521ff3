#include "cuda/jobs.cuh"

pxw_status prepare_job(const cuda_device &gpu, const backend_job *job, job_method *method)
{
    switch (job->kind) {
    case JOB_SORT:
        return prepare_sort(gpu, *job, *method);
    case JOB_MASK:
        prepare_mask(gpu, *job, *method);
        break;
    case JOB_CURVE:
        method->scratch = measure_scratch(build_curve_table, gpu, *job);
        break;
    case JOB_UNIQUE:
        method->scratch = measure_scratch(find_unique, gpu, *job);
        method->cost = 5.0 * divide_up(job->source.channels * type_size(job->source.type), 4);
        method->launches = 14;
        break;
    case JOB_ARRAYS:
        method->scratch = measure_scratch(sort_arrays, gpu, *job);
        break;
    case JOB_LEVELS:
    case JOB_QUANTILES:
        prepare_quantiles(gpu, *job, *method);
        break;
    case JOB_MAP:
    case JOB_NUMBER:
    case JOB_STRAIGHTEN:
    case JOB_PUT_BACK:
    case JOB_MEASURE:
        break;
    }
    return PXW_OK;
}

pxw_status run_job(const cuda_device &gpu, const backend_job *job, const job_method *method,
                   void *scratch)
{
    job_scratch parts = {{static_cast<char *>(scratch), 0}};
    switch (job->kind) {
    case JOB_SORT:
        return run_sort(gpu, *job, *method, scratch);
    case JOB_MASK:
        return draw_mask(gpu, *job, *method, scratch);
    case JOB_NUMBER:
        return number_pixels(gpu, job->destination);
    case JOB_CURVE:
        return build_curve_table(gpu, *job, parts);
    case JOB_STRAIGHTEN:
    case JOB_PUT_BACK:
        return move_through_table(gpu, *job);
    case JOB_UNIQUE:
        return find_unique(gpu, *job, parts);
    case JOB_ARRAYS:
        return sort_arrays(gpu, *job, parts);
    case JOB_LEVELS:
    case JOB_QUANTILES:
        return run_quantiles(gpu, *job, *method, scratch);
    case JOB_MEASURE:
        return measure_pixels(gpu, *job);
    case JOB_MAP:
        break;
    }
    return map_pixels(gpu, *job);
}
