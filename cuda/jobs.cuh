/* What the folders here do for each kind of job. */
#pragma once

#include "cuda/runtime/scratch.cuh"

/* Some images of a batch. A guide of one image stands for all. */
inline backend_job part_of(backend_job job, int32_t first, int32_t count)
{
    for (pxw_image *view :
         {&job.source, &job.destination, &job.key_image, &job.mask, &job.level_image}) {
        int32_t all = view_count(view);
        *view = view_image(view, first % all);
        view->count = std::min(count, all);
    }
    return job;
}

/* Calls `work(part)` for so many images at a time. */
template <class Work>
pxw_status in_parts(const backend_job &job, int64_t most, Work work)
{
    for (int64_t first = 0, count = view_count(&job.source); first < count; first += most)
        TRY(work(part_of(job, int32_t(first), int32_t(std::min(most, count - first)))));
    return PXW_OK;
}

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

pxw_status number_pixels(const cuda_device &gpu, const pxw_image &indices);
pxw_status move_through_table(const cuda_device &gpu, const backend_job &job);

void prepare_mask(const cuda_device &gpu, const backend_job &job, job_method &method);
pxw_status draw_mask(const cuda_device &gpu, const backend_job &job, const job_method &method,
                     void *scratch);

pxw_status measure_pixels(const cuda_device &gpu, const backend_job &job);

/* For JOB_QUANTILES and JOB_LEVELS. */
void prepare_quantiles(const cuda_device &gpu, const backend_job &job, job_method &method);
pxw_status run_quantiles(const cuda_device &gpu, const backend_job &job, const job_method &method,
                         void *scratch);

job_function build_curve_table, find_unique, sort_arrays;
