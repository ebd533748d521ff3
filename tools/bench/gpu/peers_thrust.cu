/* Thrust's stable sort by key over a zip of arrays. */
#include "tools/bench/gpu/recipes.cuh"

#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/new.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/memory_resource.h>

namespace
{

/* Keeps what the warm-up run allocated, so that timed runs allocate nothing. */
struct kept_scratch {
    thrust::cuda::memory_resource device;
    thrust::mr::new_delete_resource host;
    thrust::mr::disjoint_unsynchronized_pool_resource<decltype(device), decltype(host)> pool{
        &device, &host};

    auto policy()
    {
        return thrust::cuda::par_nosync(&pool);
    }
};

struct copy_with_keys {
    rgb_quads source, destination;
    uint4 *keys;

    __device__ void operator()(int quad) const
    {
        uint4 four = source.load(quad);
        destination.store(quad, four);
        keys[quad] = each_of(four, to_luminance());
    }
};

} // namespace

peer thrust_recipe(const pxw_image &shape)
{
    if (rgb_quads(shape).plane == 0)
        return {};
    size_t count = pixel_count(shape);
    device_array<uint32_t> keys(count);
    auto scratch = std::make_shared<kept_scratch>();
    return {"Thrust", {[=](const pxw_image &source, const pxw_image &destination) {
                each_index(count / 4, copy_with_keys{source, destination, keys.get<uint4>()});
                auto *red = static_cast<uint8_t *>(destination.channel[0].data);
                thrust::stable_sort_by_key(
                    scratch->policy(), keys.get(), keys.get() + count,
                    thrust::make_zip_iterator(red, red + count, red + 2 * count));
            }}};
}

std::function<void(const edge_arrays &)> thrust_edge_sort()
{
    return [scratch = std::make_shared<kept_scratch>()](const edge_arrays &edges) {
        thrust::stable_sort_by_key(scratch->policy(), edges.weight, edges.weight + edges.count,
                                   thrust::make_zip_iterator(edges.from, edges.to));
    };
}
