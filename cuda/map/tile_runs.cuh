/* A warp moves a run of bytes between global memory, where it may start anywhere, and an aligned
 * address in shared memory. Global memory sees only aligned 16-byte accesses, but for the ends. */
#pragma once

#include "cuda/runtime/block.cuh"

/* A run in shared memory needs one chunk of slack after it. */
constexpr int CHUNK = sizeof(uint4);

DEVICE_FUNCTION int chunk_skew(const void *address)
{
    return reinterpret_cast<uintptr_t>(address) % CHUNK;
}

/* Gives `work` a function for the 16 bytes that start `skew` bytes into a pair of chunks. */
template <class Work>
DEVICE_FUNCTION void with_skew(int skew, Work work)
{
    auto from_word = [=](auto first) {
        work([=](const uint4 *pair) {
            uint4 low = pair[0], high = pair[1];
            uint32_t word[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
            auto shifted = [&](int i) {
                return __funnelshift_r(word[first.value + i], word[first.value + i + 1], 8 * skew);
            };
            return uint4{shifted(0), shifted(1), shifted(2), shifted(3)};
        });
    };
    skew < 4    ? from_word(constant<0>())
    : skew < 8  ? from_word(constant<1>())
    : skew < 12 ? from_word(constant<2>())
                : from_word(constant<3>());
}

DEVICE_FUNCTION void request_chunk(char *shared, const char *global)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                     static_cast<uint32_t>(__cvta_generic_to_shared(shared))),
                 "l"(global));
#else
    *reinterpret_cast<uint4 *>(shared) = *reinterpret_cast<const uint4 *>(global);
#endif
}

/* The run arrives chunk_skew() bytes late, behind bytes that share its first chunk and so cannot
 * fault. Nothing is read past the first `readable` bytes, where an allocation may end. */
DEVICE_FUNCTION void request_run(char *shared, const char *global, int bytes, int readable)
{
    int skew = chunk_skew(global), end = skew + bytes;
    int in_chunks = min(end + CHUNK - 1, skew + readable) & -CHUNK;
#pragma unroll 2
    for (int at = lane_index() * CHUNK; at < in_chunks; at += WARP * CHUNK)
        request_chunk(shared + at, global - skew + at);
    if (int loose = in_chunks + lane_index(); loose < end)
        shared[loose] = global[loose - skew];
}

DEVICE_FUNCTION void await_runs()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncwarp();
}

DEVICE_FUNCTION void remove_skew(char *shared, int skew, int bytes)
{
    with_skew(skew, [=](auto chunk_at) {
        uint4 *chunk = reinterpret_cast<uint4 *>(shared) + lane_index();
#pragma unroll 1
        for (int left = bytes; left > 0; left -= WARP * CHUNK, chunk += WARP) {
            bool wanted = lane_index() * CHUNK < left;
            uint4 moved;
            if (wanted)
                moved = chunk_at(chunk);
            __syncwarp();
            if (wanted)
                *chunk = moved;
        }
    });
}

DEVICE_FUNCTION void store_run(char *global, const char *shared, int bytes)
{
    int head = min(-chunk_skew(global) & (CHUNK - 1), bytes), chunks = (bytes - head) / CHUNK;
    const uint4 *from = reinterpret_cast<const uint4 *>(shared);
    uint4 *to = reinterpret_cast<uint4 *>(global + head);
    if (head == 0) {
#pragma unroll 2
        for (int i = lane_index(); i < chunks; i += WARP)
            to[i] = from[i];
    } else {
        with_skew(head, [=](auto chunk_at) {
#pragma unroll 1
            for (int i = lane_index(); i < chunks; i += WARP)
                to[i] = chunk_at(from + i);
        });
    }
    int loose = lane_index() < head ? lane_index() : lane_index() + chunks * CHUNK;
    if (loose < bytes)
        global[loose] = shared[loose];
}
