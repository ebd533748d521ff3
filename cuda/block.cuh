/* What the threads of a warp or a block do together. Blocks are whole warps along x. */
#pragma once

#include "cuda/card.cuh"

#include <type_traits>

constexpr int WARP = 32;
constexpr uint32_t ALL_LANES = 0xFFFFFFFF;

/* Hands a run-time choice to a generic lambda as a constant. */
template <auto Value>
using constant = std::integral_constant<decltype(Value), Value>;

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

DEVICE_FUNCTION uint32_t *warp_totals()
{
    __shared__ uint32_t totals[WARP];
    return totals;
}

struct scanned {
    uint32_t before, total;
};

/* Combines the values of earlier threads, and of all, starting from zero. Also a barrier. */
template <class Combine>
DEVICE_FUNCTION scanned block_scan(uint32_t value, Combine combine)
{
    uint32_t *warp_total = warp_totals();
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        uint32_t earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane_index() >= distance)
            value = combine(earlier, value);
    }
    uint32_t in_warp = __shfl_up_sync(ALL_LANES, value, 1);
    __syncthreads();
    if (lane_index() == WARP - 1)
        warp_total[warp_index()] = value;
    __syncthreads();
    scanned result = {0, 0};
#pragma unroll 4
    for (int warp = 0; warp < int(blockDim.x / WARP); warp++) {
        if (warp == warp_index())
            result.before = result.total;
        result.total = combine(result.total, warp_total[warp]);
    }
    if (lane_index() > 0)
        result.before = combine(result.before, in_warp);
    return result;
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
