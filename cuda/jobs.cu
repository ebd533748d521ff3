#include "cuda/jobs.cuh"

pxw_status prepare_job(const cuda_device &gpu, backend_job job, job_method *method)
{
    switch (job.kind) {
    case JOB_SORT:
        return prepare_sort(gpu, *job.sort, *method);
    case JOB_RESAMPLE:
        prepare_resampling(*job.map, *method);
        break;
    case JOB_MASK:
        prepare_mask(gpu, *job.mask, *method);
        break;
    case JOB_GATE:
        method->cost = 0.2;
        break;
    case JOB_CURVE:
        method->scratch = measure_scratch(build_curve_table, gpu, *job.curve);
        method->cost = 15;
        method->launches = 17;
        break;
    case JOB_UNIQUE:
        method->scratch = measure_scratch(find_unique, gpu, *job.unique);
        method->cost =
            5.0 * divide_up(job.unique->source.channels * type_size(job.unique->source.type), 4);
        method->launches = 14;
        break;
    case JOB_ARRAYS:
        method->scratch = measure_scratch(sort_arrays, gpu, *job.arrays);
        break;
    case JOB_LEVELS:
        prepare_search(job.levels->map.source, *method);
        break;
    case JOB_QUANTILES:
        prepare_search(job.quantiles->source, *method);
        break;
    case JOB_MAP:
    case JOB_MEASURE:
        method->takes_lists = true;
        break;
    case JOB_CELLS:
    case JOB_MIX:
    case JOB_NUMBER:
    case JOB_PLACES:
        break;
    }
    return PXW_OK;
}

pxw_status run_job(const cuda_device &gpu, backend_job job, const job_method *method, void *scratch)
{
    job_scratch parts = {{static_cast<char *>(scratch), 0}};
    switch (job.kind) {
    case JOB_SORT:
        return run_sort(gpu, *job.sort, *method, scratch);
    case JOB_RESAMPLE:
        return resample_pixels(gpu, *job.map, scratch);
    case JOB_MASK:
        return draw_mask(gpu, *job.mask, *method, scratch);
    case JOB_GATE:
        return draw_gate(gpu, *job.gate);
    case JOB_CELLS:
        return average_cells(gpu, *job.cells);
    case JOB_MIX:
        return mix_pixels(gpu, *job.mix);
    case JOB_NUMBER:
        return number_pixels(gpu, *job.indices);
    case JOB_CURVE:
        return build_curve_table(gpu, *job.curve, parts);
    case JOB_PLACES:
        return move_through_table(gpu, *job.places);
    case JOB_UNIQUE:
        return find_unique(gpu, *job.unique, parts);
    case JOB_ARRAYS:
        return sort_arrays(gpu, *job.arrays, parts);
    case JOB_LEVELS:
        return stretch_levels(gpu, *job.levels, *method, scratch);
    case JOB_QUANTILES:
        return find_quantiles(gpu, *job.quantiles, *method, scratch);
    case JOB_MEASURE:
        return measure_pixels(gpu, *job.measure);
    case JOB_MAP:
        break;
    }
    return map_pixels(gpu, *job.map);
}
