#include "tools/timing/need_cuda.cuh"
#include "tools/timing/timing.h"

/* Keeps the GPU busy while the host queues runs, so that none waits for its launch. */
static __global__ void hold_back(int runs)
{
    constexpr long long CYCLES_A_RUN = 100000;
    for (long long start = clock64(); clock64() - start < runs * CYCLES_A_RUN;) {
    }
}

double seconds_on_gpu(const timed_work *work)
{
    cudaEvent_t start[TIMING_MOST_RUNS + 1], stop[TIMING_MOST_RUNS + 1];
    for (int number = 0; number <= work->runs; number++) {
        need(cudaEventCreate(&start[number]));
        need(cudaEventCreate(&stop[number]));
    }
    for (int number = 0; number <= work->runs; number++) {
        if (number == 1)
            hold_back<<<1, 1>>>(work->runs);
        if (work->prepare)
            work->prepare(work->data, number);
        need(cudaEventRecord(start[number]));
        work->run(work->data, number);
        need(cudaEventRecord(stop[number]));
    }
    need(cudaGetLastError());
    need(cudaDeviceSynchronize());
    double seconds[TIMING_MOST_RUNS + 1];
    for (int number = 0; number <= work->runs; number++) {
        float milliseconds;
        need(cudaEventElapsedTime(&milliseconds, start[number], stop[number]));
        seconds[number] = milliseconds * 1e-3;
        need(cudaEventDestroy(start[number]));
        need(cudaEventDestroy(stop[number]));
    }
    return median_of(seconds + 1, work->runs);
}

void *copy_on_gpu(void *to, const void *from, size_t bytes)
{
    need(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
    return to;
}
