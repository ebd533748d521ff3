#include "cuda/sort/radix.cuh"

namespace
{

struct clearing_job {
    per_image<uint32_t> words;
    size_t fours;
};

__global__ void __launch_bounds__(ITEM_THREADS)
    clear_words(const __grid_constant__ clearing_job job)
{
    let_next_kernel_start();
    for (size_t at = first_item(); at < job.fours; at += size_t(gridDim.x) * ITEM_THREADS)
        reinterpret_cast<uint4 *>(job.words.own())[at] = {};
}

} // namespace

pxw_status clear_early(const cuda_device &gpu, per_image<uint32_t> words, size_t count,
                       unsigned images)
{
    size_t threads = std::min(count / 4, size_t(ITEM_THREADS) * gpu.multiprocessors);
    return launch(gpu, clear_words, shape_for_items(threads, 1, images),
                  clearing_job{words, count / 4});
}
