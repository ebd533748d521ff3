/* The kernels that a programmer puts around a library's sort. They move four RGB u8 pixels a
 * thread in whole words, so that the peers lose nothing to slow glue. */
#pragma once

#include "pixel/code.h"
#include "tools/bench/gpu/peers.cuh"

constexpr int GLUE_THREADS = 256;

template <class Work>
__global__ void for_each_index(int count, Work work)
{
    if (int index = blockIdx.x * GLUE_THREADS + threadIdx.x; index < count)
        work(index);
}

template <class Work>
void each_index(size_t count, Work work)
{
    for_each_index<<<(count + GLUE_THREADS - 1) / GLUE_THREADS, GLUE_THREADS>>>(int(count), work);
}

/* Device memory that lasts as long as any copy of it. */
template <class Element>
struct device_array {
    allocation bytes;

    explicit device_array(size_t count) : bytes(allocate(count * sizeof(Element))) {}

    explicit device_array(const std::vector<Element> &values) : device_array(values.size())
    {
        need(cudaMemcpy(get(), values.data(), values.size() * sizeof(Element), cudaMemcpyDefault));
    }

    template <class As = Element>
    As *get() const
    {
        return reinterpret_cast<As *>(bytes.get());
    }
};

/* Turns a CUB call, `call(scratch, size)`, into one that has its scratch. */
template <class Call>
std::function<void()> with_scratch(Call call)
{
    size_t size = 0;
    need(call(nullptr, size));
    return [=, scratch = allocate(size)]() mutable { need(call(scratch.get(), size)); };
}

/* A dense RGB u8 image as groups of four pixels, each pixel in a word. */
struct rgb_quads {
    uint32_t *words;
    size_t plane; /* Words from one plane to the next; 0 if interleaved. */

    rgb_quads(const pxw_image &image)
        : words(static_cast<uint32_t *>(image.channel[0].data)),
          plane(image.channel[0].pixel_stride == 1 ? pixel_count(image) / 4 : 0)
    {
    }

    __device__ uint4 load(size_t quad) const
    {
        const uint32_t *first = words + (plane ? quad : 3 * quad);
        uint32_t a = first[0], b = first[plane ? plane : 1], c = first[plane ? 2 * plane : 2];
        if (!plane)
            return {a, __byte_perm(a, b, 0x543), __byte_perm(b, c, 0x432), c >> 8};
        uint32_t low = __byte_perm(a, b, 0x5140), high = __byte_perm(a, b, 0x7362);
        return {__byte_perm(low, c, 0x410), __byte_perm(low, c, 0x532), __byte_perm(high, c, 0x610),
                __byte_perm(high, c, 0x732)};
    }

    __device__ void store(size_t quad, uint4 p) const
    {
        if (!plane) {
            words[3 * quad] = __byte_perm(p.x, p.y, 0x4210);
            words[3 * quad + 1] = __byte_perm(p.y, p.z, 0x5421);
            words[3 * quad + 2] = __byte_perm(p.z, p.w, 0x6542);
            return;
        }
#pragma unroll
        for (int c = 0; c < 3; c++)
            words[c * plane + quad] = __byte_perm(__byte_perm(p.x, p.y, 0x40 + 0x11 * c),
                                                  __byte_perm(p.z, p.w, 0x40 + 0x11 * c), 0x5410);
    }
};

template <class Change>
__device__ uint4 each_of(uint4 four, Change change)
{
    return {change(four.x), change(four.y), change(four.z), change(four.w)};
}

struct to_luminance {
    __device__ uint32_t operator()(uint32_t p) const
    {
        return integer_luminance(p & 0xFF, p >> 8 & 0xFF, p >> 16 & 0xFF);
    }
};

struct to_code {
    __device__ uint32_t operator()(uint32_t p) const
    {
        return to_luminance()(p) << CODE_KEY_SHIFT | (p & 0xFF);
    }
};

struct from_code {
    __device__ uint32_t operator()(uint32_t code) const
    {
        pixel p = pixel_from_code(code, false);
        return p.red | p.green << 8 | p.blue << 16;
    }
};
