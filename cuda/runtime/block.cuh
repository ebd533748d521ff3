/* What the threads of a warp or a block do together. Blocks are whole warps along x; one with two
 * rows of threads scans each by itself. */
#pragma once

#include "cuda/runtime/launch.cuh"

#include <type_traits>

constexpr int WARP = 32;
constexpr uint32_t ALL_LANES = 0xFFFFFFFF;

/* Hands a run-time choice to a generic lambda as a constant. */
template <auto Value>
using constant = std::integral_constant<decltype(Value), Value>;

template <class Work>
DEVICE_FUNCTION void with_type(pxw_type type, Work work)
{
#define TYPE_CASE(number, ...) type == number ? work(constant<number>()):
    SAMPLE_TYPES(TYPE_CASE, ) __builtin_unreachable();
#undef TYPE_CASE
}

DEVICE_FUNCTION int lane_index()
{
    return threadIdx.x % WARP;
}

DEVICE_FUNCTION int warp_index()
{
    return threadIdx.x / WARP;
}

template <class Element>
DEVICE_FUNCTION Element *dynamic_shared()
{
    extern __shared__ uint4 launch_memory[];
    return reinterpret_cast<Element *>(launch_memory);
}

/* For a row of kernels that are launched `early`. Each must wait, so as to outlast the one before.
 */
DEVICE_FUNCTION void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

DEVICE_FUNCTION void await_last_kernel()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

/* Hides a value from the optimiser, so that what is made from it is made anew. */
DEVICE_FUNCTION int opaque(int value)
{
    asm volatile("" : "+r"(value));
    return value;
}

struct add {
    template <class Number>
    __host__ __device__ Number operator()(Number a, Number b) const
    {
        return a + b;
    }
};

struct larger {
    __host__ __device__ uint32_t operator()(uint32_t a, uint32_t b) const
    {
        return a > b ? a : b;
    }
};

template <class Number, class Combine>
DEVICE_FUNCTION Number warp_reduce(Number value, Combine combine)
{
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

#if __CUDA_ARCH__ >= 800
DEVICE_FUNCTION uint32_t warp_reduce(uint32_t value, add)
{
    return __reduce_add_sync(ALL_LANES, value);
}

DEVICE_FUNCTION uint32_t warp_reduce(uint32_t value, larger)
{
    return __reduce_max_sync(ALL_LANES, value);
}
#endif

/* A value that all lanes share, in a register that they share too, where the card has those. */
DEVICE_FUNCTION uint32_t uniform(uint32_t value)
{
    return warp_reduce(value, larger());
}

DEVICE_FUNCTION uint32_t *warp_totals()
{
    __shared__ uint32_t totals[WARP];
    return totals + threadIdx.y * blockDim.x / WARP;
}

/* With this lane's own value. */
template <class Combine>
DEVICE_FUNCTION uint32_t warp_scan(uint32_t value, Combine combine)
{
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        uint32_t earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane_index() >= distance)
            value = combine(earlier, value);
    }
    return value;
}

struct scanned {
    uint32_t before, total;
};

/* Combines the values of earlier threads, and of all, starting from zero. There must have been a
 * barrier since the last scan, and this is one too. */
template <class Combine>
DEVICE_FUNCTION scanned block_scan_after_barrier(uint32_t value, Combine combine)
{
    uint32_t lane = lane_index(), warp = warp_index();
    uint32_t *warp_total = warp_totals();
    value = warp_scan(value, combine);
    uint32_t in_warp = __shfl_up_sync(ALL_LANES, value, 1);
    if (lane == WARP - 1)
        warp_total[warp] = value;
    __syncthreads();
    uint32_t of_warp = lane < blockDim.x / WARP ? warp_total[lane] : 0;
    uint32_t before = warp_reduce(lane < warp ? of_warp : 0, combine);
    return {lane > 0 ? combine(before, in_warp) : before, warp_reduce(of_warp, combine)};
}

template <class Combine>
DEVICE_FUNCTION scanned block_scan(uint32_t value, Combine combine)
{
    __syncthreads();
    return block_scan_after_barrier(value, combine);
}

/* How many bits it takes to write `largest`. */
inline __host__ __device__ int bits_for(uint64_t largest)
{
#ifdef __CUDA_ARCH__
    return 64 - __clzll(largest);
#else
    return largest ? 64 - __builtin_clzll(largest) : 0;
#endif
}
