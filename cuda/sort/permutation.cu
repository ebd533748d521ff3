/* Numbers the pixels, and sorts the numbers as base/permutation.h describes. */
#include "cuda/jobs.cuh"
#include "cuda/sort/radix.cuh"

extern "C" {
#include "base/permutation.h"
}

namespace
{

struct numbering_job {
    static constexpr int BATCH = 8;
    uint32_t *indices;
    size_t all;
    uint32_t pixels; /* In an image. */
};

__global__ void __launch_bounds__(ITEM_THREADS)
    number_pixels(const __grid_constant__ numbering_job job)
{
    size_t at = first_item(numbering_job::BATCH);
    uint32_t first = uint32_t(at % job.pixels);
#pragma unroll
    for (int i = 0; i < numbering_job::BATCH; i++)
        if (at + i * WARP < job.all)
            job.indices[at + i * WARP] = (first + i * WARP) % job.pixels;
}

} // namespace

pxw_status prepare_permutation(const cuda_device &gpu, const backend_job &job, job_method &method)
{
    job_method indices = {};
    TRY(prepare_sort(gpu, job_of_indices(&job), indices));
    indices.launches++;
    method_add_indices(&method, &indices);
    return PXW_OK;
}

pxw_status find_permutation(const cuda_device &gpu, const backend_job &job,
                            const job_method &method, void *scratch)
{
    size_t pixels = view_pixels(&job.permutation);
    numbering_job numbering = {static_cast<uint32_t *>(job.permutation.channel[0].data),
                               pixels * view_count(&job.permutation), uint32_t(pixels)};
    TRY(launch(gpu, number_pixels, shape_for_items(numbering.all, numbering.BATCH), numbering));
    return run_sort(gpu, job_of_indices(&job), method_of_indices(&method), scratch);
}
