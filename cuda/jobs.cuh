/* What the folders here do for each kind of job. */
#pragma once

#include "cuda/runtime/scratch.cuh"

/* Calls `work(first, count)` for so many images of a batch at a time. */
template <class Work>
pxw_status in_parts(const pxw_image &batch, int64_t most, Work work)
{
    for (int64_t first = 0, count = view_count(&batch); first < count; first += most)
        TRY(work(int32_t(first), int32_t(std::min(most, count - first))));
    return PXW_OK;
}

/* Unless `measured` is null, it has each image's factors and addends for the first operation. */
pxw_status map_pixels(const cuda_device &gpu, const map_job &job,
                      per_image<scale_stage> measured = {});

inline pxw_status copy_pixels(const cuda_device &gpu, const pxw_image &from, const pxw_image &to)
{
    return map_pixels(gpu, copy_job(&from, &to));
}

void prepare_resampling(const map_job &job, job_method &method);
pxw_status resample_pixels(const cuda_device &gpu, const map_job &job, void *scratch);

pxw_status prepare_sort(const cuda_device &gpu, const sort_job &job, job_method &method);
pxw_status run_sort(const cuda_device &gpu, const sort_job &job, const job_method &method,
                    void *scratch);

pxw_status number_pixels(const cuda_device &gpu, const pxw_image &indices);
pxw_status move_through_table(const cuda_device &gpu, const places_job &job);

void prepare_mask(const cuda_device &gpu, const mask_job &job, job_method &method);
pxw_status draw_mask(const cuda_device &gpu, const mask_job &job, const job_method &method,
                     void *scratch);

pxw_status draw_gate(const cuda_device &gpu, const gate_job &job);
pxw_status average_cells(const cuda_device &gpu, const cells_job &job);
pxw_status mix_pixels(const cuda_device &gpu, const mix_job &job);

pxw_status measure_pixels(const cuda_device &gpu, const measure_job &job);

/* For the search of percentiles that both of the next two make. */
void prepare_search(const pxw_image &source, job_method &method);
pxw_status find_quantiles(const cuda_device &gpu, const quantiles_job &job,
                          const job_method &method, void *scratch);
pxw_status stretch_levels(const cuda_device &gpu, const levels_job &job, const job_method &method,
                          void *scratch);

job_function<curve_job> build_curve_table;
job_function<unique_job> find_unique;
job_function<arrays_job> sort_arrays;
