/* A started GPU. */
#pragma once

#include "cuda/context.cuh"

#include <algorithm>
#include <cuda_fp16.h>

extern "C" {
#include "base/access.h"
#include "base/arena.h"
#include "cuda/gpu.h"
#include "pixel/code.h"
}

#define DEVICE_FUNCTION __device__ __forceinline__

struct card : gpu_backend {
    primary_context context;
    int multiprocessors;
    bool has_clusters;
    size_t shared_limit; /* The most dynamic shared memory that a block can have. */
    cudaMemPool_t pool;  /* Null on a card without pools, such as a virtual one. */
    cudaStream_t upload, download;
    cudaEvent_t order, marks[GPU_EVENTS];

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

template <class Element>
Element *take(arena *scratch, size_t count)
{
    return static_cast<Element *>(arena_take(scratch, count * sizeof(Element)));
}

/* Entries of `gpu_backend`, for a card that is current. */
pxw_status borrow_on(const card &gpu, size_t bytes, void **memory);
void give_back_on(const card &gpu, void *memory);
pxw_status map_on(const card &gpu, const map_job *job);
size_t sort_scratch_on(const card &gpu, const sort_job *job);
pxw_status sort_on(const card &gpu, const sort_job *job, void *scratch);
bool sort_can_scale_on(const card &gpu, const sort_job *job);
const char *sort_method_on(const card &gpu, const sort_job *job);
size_t unique_scratch_on(const card &gpu, const unique_job *job);
pxw_status unique_on(const card &gpu, const unique_job *job, void *scratch, unique_counts *counts);
size_t arrays_scratch_on(const card &gpu, const arrays_job *job);
pxw_status arrays_on(const card &gpu, const arrays_job *job, void *scratch);
pxw_status measure_on(const card &gpu, const pxw_image *image, image_totals *totals);
