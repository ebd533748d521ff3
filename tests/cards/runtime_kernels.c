/* Kernels and the limits on their launches. Device code is not read, so a kernel's registers,
 * launch bounds and static shared memory are for a real card to check. */
#include "tests/cards/runtime.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KERNELS = 1024,
    OLDEST_ARCHITECTURE = 75,
    CLUSTER_ARCHITECTURE = 90,
    SHARED_BY_DEFAULT = 48 << 10,
    PORTABLE_CLUSTER = 8,
    MOST_THREADS = 1024,
    MOST_THREADS_DEEP = 64,
    MOST_BLOCKS_HIGH_OR_DEEP = 65535
};

typedef struct kernel {
    const void *function;
    const char *name;
    struct {
        size_t shared; /* 0 until it is set. */
        bool large_clusters;
    } allowed[GPUS];
} kernel;

static kernel kernels[MOST_KERNELS];
static int kernel_count;

/* What nvcc's start-up code calls. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __cudaRegisterFunction(void **module, const void *function, char *stub, const char *name);
void __cudaRegisterFunction(void **module, const void *function, char *stub, const char *name)
{
    if (kernel_count == MOST_KERNELS)
        abort();
    kernels[kernel_count++] = (kernel){.function = function, .name = name};
}

#define DEFINE(name, body)                                                                         \
    void *name(void);                                                                              \
    void *name(void)                                                                               \
    {                                                                                              \
        body;                                                                                      \
    }
DEFINE(__cudaRegisterFatBinary, return NULL)
DEFINE(__cudaRegisterFatBinaryEnd, return NULL)
DEFINE(__cudaUnregisterFatBinary, return NULL)
DEFINE(__cudaRegisterVar, return NULL)
DEFINE(__cudaInitModule, return NULL)

/* Each kernel has a stub for <<<>>>, which the library does not use: it gives no status. */
DEFINE(__cudaPopCallConfiguration, abort())
DEFINE(__cudaGetKernel, abort())
DEFINE(__cudaLaunchKernel, abort())
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    abort();
}

void forget_kernel_attributes(void)
{
    for (kernel *it = kernels; it < kernels + kernel_count; it++)
        memset(it->allowed, 0, sizeof it->allowed);
}

static int code_architecture(void)
{
    return simulated.card->built_for ? simulated.card->built_for : simulated.card->architecture;
}

static cudaError_t begin_with_kernel(const char *call, const void *function, kernel **found)
{
    *found = kernels;
    CHECK(begin_in_context(call, CALL_NEEDED));
    if (simulated.card->architecture < OLDEST_ARCHITECTURE)
        return set_error(cudaErrorNoKernelImageForDevice);
    for (; *found < kernels + kernel_count; ++*found)
        if ((*found)->function == function)
            return cudaSuccess;
    abort();
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    kernel *kernel;
    CHECK(begin_with_kernel(__func__, func, &kernel));
    *attr = (struct cudaFuncAttributes){.maxThreadsPerBlock = MOST_THREADS,
                                        .ptxVersion = code_architecture(),
                                        .binaryVersion = simulated.card->architecture};
    return cudaSuccess;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *functionPtr, const void *symbolPtr)
{
    kernel *kernel;
    CHECK(begin_with_kernel(__func__, symbolPtr, &kernel));
    *functionPtr = (cudaFunction_t)kernel;
    return cudaSuccess;
}

CUresult set_function_attribute(CUfunction function, CUfunction_attribute attr, int value)
{
    kernel *kernel = (struct kernel *)function;
    CUresult error = begin_driver_call("cuFuncSetAttribute", CALL_NEEDED);
    if (error)
        return error;
    if (attr == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
        value <= simulated.card->shared_kilobytes << 10)
        kernel->allowed[current_gpu()].shared = (size_t)value;
    else if (attr == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED &&
             simulated.card->largest_cluster > 0)
        kernel->allowed[current_gpu()].large_clusters = value;
    else
        return (CUresult)refuse(cudaErrorInvalidValue, "%s: attribute %d set to %d", kernel->name,
                                attr, value);
    return CUDA_SUCCESS;
}

static const cudaLaunchAttributeValue *attribute(const cudaLaunchConfig_t *config,
                                                 cudaLaunchAttributeID id)
{
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (config->attrs[i].id == id)
            return &config->attrs[i].val;
    return NULL;
}

/* 0 for a launch without clusters. */
static int cluster_size(const cudaLaunchConfig_t *config)
{
    const cudaLaunchAttributeValue *value = attribute(config, cudaLaunchAttributeClusterDimension);
    return value ? (int)(value->clusterDim.x * value->clusterDim.y * value->clusterDim.z) : 0;
}

static int largest_cluster(const kernel *kernel)
{
    int largest = simulated.card->largest_cluster;
    bool allowed = largest <= PORTABLE_CLUSTER || kernel->allowed[current_gpu()].large_clusters;
    return allowed ? largest : PORTABLE_CLUSTER;
}

static bool is_within(dim3 size, unsigned x, unsigned y, unsigned z)
{
    return size.x && size.y && size.z && size.x <= x && size.y <= y && size.z <= z;
}

static cudaError_t check_block(const kernel *kernel, const cudaLaunchConfig_t *config)
{
    dim3 block = config->blockDim;
    if (!is_within(block, MOST_THREADS, MOST_THREADS, MOST_THREADS_DEEP) ||
        block.x * block.y * block.z > MOST_THREADS)
        return refuse(cudaErrorInvalidConfiguration, "%s: a block of %ux%ux%u", kernel->name,
                      block.x, block.y, block.z);
    size_t allowed = kernel->allowed[current_gpu()].shared;
    if (config->dynamicSmemBytes > (allowed ? allowed : SHARED_BY_DEFAULT))
        return refuse(cudaErrorInvalidValue, "%s: %zu bytes of shared memory, after asking for %zu",
                      kernel->name, config->dynamicSmemBytes, allowed);
    return cudaSuccess;
}

static cudaError_t check_grid(const kernel *kernel, const cudaLaunchConfig_t *config)
{
    dim3 grid = config->gridDim;
    int cluster = cluster_size(config);
    if (!is_within(grid, INT32_MAX, MOST_BLOCKS_HIGH_OR_DEEP, MOST_BLOCKS_HIGH_OR_DEEP))
        return refuse(cudaErrorInvalidConfiguration, "%s: a grid of %ux%ux%u", kernel->name, grid.x,
                      grid.y, grid.z);
    if (cluster > largest_cluster(kernel) || (cluster > 0 && grid.x % (unsigned)cluster != 0))
        return refuse(cudaErrorInvalidClusterSize, "%s: %u blocks in clusters of %d", kernel->name,
                      grid.x, cluster);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                                 const cudaLaunchConfig_t *launchConfig)
{
    kernel *kernel;
    CHECK(begin_with_kernel(__func__, func, &kernel));
    CHECK(check_block(kernel, launchConfig));
    *clusterSize = largest_cluster(kernel);
    return *clusterSize ? cudaSuccess : refuse(cudaErrorNotSupported, "it has no clusters");
}

cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, const void *func,
                                           const cudaLaunchConfig_t *launchConfig)
{
    kernel *kernel;
    CHECK(begin_with_kernel(__func__, func, &kernel));
    CHECK(check_block(kernel, launchConfig));
    CHECK(check_grid(kernel, launchConfig));
    int cluster = cluster_size(launchConfig);
    *numClusters = simulated.card->multiprocessors / (cluster ? cluster : 1);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    kernel *kernel;
    CHECK(begin_with_kernel(__func__, func, &kernel));
    CHECK(check_stream(config->stream));
    CHECK(check_block(kernel, config));
    CHECK(check_grid(kernel, config));
    int cluster = cluster_size(config);
    /* A real card might take it, and run a kernel that was compiled to nothing. */
    if (code_architecture() < CLUSTER_ARCHITECTURE &&
        (cluster > 0 || attribute(config, cudaLaunchAttributeProgrammaticStreamSerialization)))
        return refuse(cudaErrorNotSupported, "%s: clusters or an early start in code for %d",
                      kernel->name, code_architecture());
    simulated.launches++;
    if (cluster > simulated.largest_cluster_launched)
        simulated.largest_cluster_launched = cluster;
    return cudaSuccess;
}
