/* Queues a kernel on a card's stream. */
#pragma once

#include "cuda/runtime/device.cuh"

constexpr size_t SHARED_WITHOUT_ASKING = (48 << 10) - STATIC_SHARED_ALLOWANCE;
constexpr int MOST_IMAGES_A_LAUNCH = 65535;

struct launch_shape {
    dim3 blocks, threads;
    size_t shared = 0;
    bool early = false;   /* It may start as soon as the kernel before it says so. */
    unsigned cluster = 0; /* So many blocks along x reach each other's shared memory. */
};

class launch_config : public cudaLaunchConfig_t
{
  public:
    launch_config(const cuda_device &gpu, const launch_shape &shape)
        : cudaLaunchConfig_t{shape.blocks, shape.threads, shape.shared, gpu.work(), attributes, 0}
    {
        if (shape.early)
            add(cudaLaunchAttributeProgrammaticStreamSerialization)
                .programmaticStreamSerializationAllowed = 1;
        if (shape.cluster > 0) {
            add(cudaLaunchAttributeClusterDimension).clusterDim = {shape.cluster, 1, 1};
            add(cudaLaunchAttributeClusterSchedulingPolicyPreference)
                .clusterSchedulingPolicyPreference = cudaClusterSchedulingPolicyLoadBalancing;
        }
    }

    launch_config(const launch_config &) = delete;

  private:
    cudaLaunchAttribute attributes[3] = {};

    cudaLaunchAttributeValue &add(cudaLaunchAttributeID id)
    {
        attributes[numAttrs].id = id;
        return attributes[numAttrs++].val;
    }
};

/* Lifts the limits that a kernel has until it asks for more. */
template <class Job>
cudaError_t allow_shape(const cuda_device &gpu, void (*kernel)(Job), const launch_shape &shape)
{
    auto set = [&](CUfunction_attribute attribute, size_t value) {
        return gpu.context.set_attribute(reinterpret_cast<void *>(kernel), attribute, int(value));
    };
    cudaError_t error = cudaSuccess;
    if (shape.shared > SHARED_WITHOUT_ASKING)
        error = set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, gpu.shared_limit);
    if (shape.cluster > 0 && error == cudaSuccess)
        error = set(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    return error;
}

template <class Job>
pxw_status launch(const cuda_device &gpu, void (*kernel)(Job), const launch_shape &shape,
                  const Job &job)
{
    TRY(gpu.check(allow_shape(gpu, kernel, shape), "loading a kernel"));
    launch_config config(gpu, shape);
    return gpu.check(cudaLaunchKernelEx(&config, kernel, job), "launching a kernel");
}
