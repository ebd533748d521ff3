/* A started GPU. */
#pragma once

#include "cuda/runtime/context.cuh"

#include <algorithm>
#include <cuda_fp16.h>

extern "C" {
#include "base/access.h"
#include "base/arena.h"
#include "cuda/gpu.h"
}

#define DEVICE_FUNCTION __device__ __forceinline__
/* For a long lambda. One that nvcc leaves as a call has all that it captures in local memory. */
#define INLINED __attribute__((always_inline))

constexpr size_t RESULTS_SIZE = 128 << 10;
/* No kernel declares more shared memory than this, beside what its launch gives it. */
constexpr size_t STATIC_SHARED_ALLOWANCE = 1536;
/* What every card gives a block beside that. Turing has no more. */
constexpr size_t LEAST_SHARED_LIMIT = (64 << 10) - STATIC_SHARED_ALLOWANCE;

struct cuda_device : gpu_backend {
    primary_context context;
    int multiprocessors;
    bool has_clusters;
    bool starts_early;   /* Its kernels were compiled to wait for those before them. */
    size_t shared_limit; /* The most dynamic shared memory that a block can have. */
    cudaMemPool_t pool;  /* Null on a card without pools, such as a virtual one. */
    cudaStream_t upload, download;
    void *results; /* RESULTS_SIZE pinned bytes, where kernels leave numbers for the host. */
    cudaEvent_t order, events[GPU_EVENTS];

    cudaStream_t work() const
    {
        return static_cast<cudaStream_t>(*stream);
    }

    pxw_status check(cudaError_t error, const char *doing) const;
};

template <class Number>
constexpr __host__ __device__ Number divide_up(Number total, Number part)
{
    return (total + part - 1) / part;
}

template <class Number>
constexpr __host__ __device__ Number round_up(Number total, Number part)
{
    return divide_up(total, part) * part;
}

/* The jobs, for a device that is current. */
pxw_status prepare_job(const cuda_device &gpu, backend_job job, job_method *method);
pxw_status run_job(const cuda_device &gpu, backend_job job, const job_method *method,
                   void *scratch);
