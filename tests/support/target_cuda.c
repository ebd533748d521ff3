#include "tests/support/target_cuda.h"
#include "tests/support/cases.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AUTOMAKE_SKIP = 77
};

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

/* Criterion exits with 0 when every test skips, which Automake would report as a pass. Its
 * workers look main() up by name, so it must be exported. */
__attribute__((visibility("default"))) int main(int argc, char *argv[])
{
    int gpus;
    cudaError_t error = cudaGetDeviceCount(&gpus);
    if (error != cudaSuccess) {
        (void)fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(error));
        return getenv("PIXWEFT_REQUIRE_GPU") ? EXIT_FAILURE : AUTOMAKE_SKIP;
    }
    struct criterion_test_set *tests = criterion_initialize();
    bool passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
