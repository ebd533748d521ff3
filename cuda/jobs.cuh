/* What the folders here do for each kind of job. */
#pragma once

#include "cuda/runtime/scratch.cuh"

/* `measured` is for at most MOST_IMAGES_A_LAUNCH. */
pxw_status map_pixels(const cuda_device &gpu, const backend_job &job,
                      per_image<scale_stage> measured = {});

inline pxw_status copy_pixels(const cuda_device &gpu, const pxw_image &from, const pxw_image &to)
{
    return map_pixels(gpu, copy_job(&from, &to));
}

pxw_status prepare_sort(const cuda_device &gpu, const backend_job &job, job_method &method);
pxw_status run_sort(const cuda_device &gpu, const backend_job &job, const job_method &method,
                    void *scratch);

/* For a sort that has a permutation: after prepare_sort(), and before run_sort(). */
pxw_status prepare_permutation(const cuda_device &gpu, const backend_job &job, job_method &method);
pxw_status find_permutation(const cuda_device &gpu, const backend_job &job,
                            const job_method &method, void *scratch);

pxw_status measure_pixels(const cuda_device &gpu, const backend_job &job);

/* For JOB_QUANTILES and JOB_LEVELS. */
void prepare_quantiles(const cuda_device &gpu, const backend_job &job, job_method &method);
pxw_status run_quantiles(const cuda_device &gpu, const backend_job &job, const job_method &method,
                         void *scratch);

job_function find_unique, sort_arrays;
