#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <err.h>

/* A measuring program has nothing to save after a CUDA error. */
inline void need(cudaError_t error)
{
    if (error != cudaSuccess)
        errx(EXIT_FAILURE, "CUDA failed: %s", cudaGetErrorString(error));
}
