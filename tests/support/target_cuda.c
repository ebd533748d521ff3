#include "tests/support/target_cuda.h"
#include "tests/support/cases.h"
#include <stdlib.h>
#include <string.h>

const pxw_device target_device = PXW_DEVICE_CUDA;
const pxw_memory target_memory = PXW_CUDA;

void need_cuda(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    case_fails("a CUDA call of the test's own: %s", cudaGetErrorString(error));
    cr_assert_fail();
}

void target_prepare(pxw_context *context)
{
    static cudaStream_t stream;
    static void *anchor;
    if (!stream) {
        need_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        /* Keeps the driver's pool of small blocks mapped from one case to the next. */
        need_cuda(cudaMalloc(&anchor, 1));
    }
    bool own_stream = !one_in(4);
    int threads = one_in(8) ? 3 : 1;
    describe("  cuda: %s stream, %d threads\n", own_stream ? "own" : "default", threads);
    pxw_set_stream(context, own_stream ? stream : NULL);
    case_succeeds(pxw_set_device(context, PXW_DEVICE_CUDA, 0));
    case_succeeds(pxw_set_threads(context, threads));
}

void *target_thread_stream(void)
{
    return cudaStreamPerThread;
}

void *target_allocate(pxw_memory memory, size_t size)
{
    void *bytes = NULL;
    if (memory == PXW_HOST)
        return allocate(size, 1);
    cudaError_t error =
        memory == PXW_CUDA ? cudaMalloc(&bytes, size) : cudaMallocHost(&bytes, size);
    if (error == cudaErrorMemoryAllocation)
        return NULL;
    need_cuda(error);
    return bytes;
}

void target_release(pxw_memory memory, void *bytes)
{
    if (memory == PXW_HOST)
        free(bytes);
    else
        need_cuda(memory == PXW_CUDA ? cudaFree(bytes) : cudaFreeHost(bytes));
}

void target_copy(pxw_memory memory, void *to, const void *from, size_t size)
{
    if (memory != PXW_CUDA) {
        memcpy(to, from, size);
        return;
    }
    need_cuda(cudaMemcpy(to, from, size, cudaMemcpyDefault));
    need_cuda(cudaStreamSynchronize(cudaStreamLegacy));
}

size_t target_gpu_in_use(void)
{
    size_t available, total;
    need_cuda(cudaDeviceSynchronize());
    need_cuda(cudaMemGetInfo(&available, &total));
    return total - available;
}
