/* The end of both kernels for bytes. Each lane has a quad: four neighbours in a row, as a word for
 * each of the source's slots. Four neighbouring lanes have 16 neighbours. */
#pragma once

#include "cuda/resample/pixels.cuh"

struct quad {
    int32_t x, y;
    int pixels; /* Those that are in the image, if any. */
    uint32_t word[4];
};

DEVICE_FUNCTION uint32_t byte_in(uint32_t word, int number)
{
    return __byte_perm(word, 0, 0x4440 + number);
}

/* Calls `weigh(colour, alpha)` on each byte of the slots that are not `alpha_slot`. */
template <int Slots, class Weigh>
DEVICE_FUNCTION void weigh_bytes(uint32_t (&word)[Slots], int alpha_slot, Weigh weigh)
{
    uint32_t alpha = chosen(word, alpha_slot);
#pragma unroll
    for (int s = 0; s < Slots; s++) {
        uint32_t weighed = 0;
#pragma unroll
        for (int i = 0; i < 4 && s != alpha_slot; i++)
            weighed += weigh(byte_in(word[s], i), byte_in(alpha, i)) << 8 * i;
        word[s] = s != alpha_slot ? weighed : alpha;
    }
}

template <int Size>
DEVICE_FUNCTION void store_quad_packet(char *to, const uint32_t *words)
{
    packet<Size> whole;
#pragma unroll
    for (int w = 0; w < Size; w++)
        whole.word[w] = words[w];
    *reinterpret_cast<packet<Size> *>(to) = whole;
}

/* A lane's own three words would each fill a third of the sectors that they touch. So three of each
 * four lanes store 16 bytes, with what they lack from the next. */
DEVICE_FUNCTION bool store_rgb_bytes(char *to, const packet<3> &own, bool are_whole)
{
    uint32_t next[3];
#pragma unroll
    for (int w = 0; w < 3; w++)
        next[w] = __shfl_down_sync(ALL_LANES, own.word[w], 1);
    int lane = lane_index() % 4;
    char *shifted = to + 4 * lane;
    if (!are_whole || chunk_skew(shifted) != 0)
        return false;
    if (lane < 3)
        *reinterpret_cast<uint4 *>(shifted) =
            lane == 0   ? uint4{own.word[0], own.word[1], own.word[2], next[0]}
            : lane == 1 ? uint4{own.word[1], own.word[2], next[0], next[1]}
                        : uint4{own.word[2], next[0], next[1], next[2]};
    return true;
}

/* Gives false, with nothing stored, for a quad that is cut short or not aligned. */
template <int Size, int Slots>
DEVICE_FUNCTION bool store_packed(char *to, const uint32_t (&plane)[4][4], const quad &quad,
                                  int32_t width)
{
    packet<Slots * Size> apart, packed;
#pragma unroll
    for (int w = 0; w < Slots * Size; w++)
        apart.word[w] = plane[w / Size][w % Size];
#pragma unroll
    for (int w = 0; w < Slots * Size; w++)
        packed.word[w] = pick_bytes(apart, [=](int byte) {
            int sample = (4 * w + byte) / Size;
            return sample % Slots * 4 * Size + sample / Slots * Size + byte % Size;
        });
    if constexpr (Size == 1 && Slots == 3)
        if (store_rgb_bytes(to, packed, quad.pixels > 0 && (quad.x | 15) < width))
            return true;
    constexpr int UNIT = Slots == 4 ? 4 : Size;
    if (quad.pixels < 4 || reinterpret_cast<uintptr_t>(to) % (4 * UNIT) != 0)
        return false;
#pragma unroll
    for (int w = 0; w < Slots * Size; w += UNIT)
        store_quad_packet<UNIT>(to + 4 * w, packed.word + w);
    return true;
}

template <int Size>
DEVICE_FUNCTION void store_quad(const resample_work &job, const image_work &image, const quad &quad,
                                const uint32_t (&plane)[4][4])
{
    const view_form &form = job.destination;
    if (form.path == ACCESS_PACKED && form.slots > 2) {
        char *to = sample_address(image.destination[0], form, quad.x, quad.y);
        int32_t width = image.x.map.after.length;
        if (form.slots == 3 ? store_packed<Size, 3>(to, plane, quad, width)
                            : store_packed<Size, 4>(to, plane, quad, width))
            return;
    }
#pragma unroll
    for (int s = 0; s < 4; s++) {
        if (s >= form.channels)
            break;
        char *to = sample_address(image.destination[s], form, quad.x, quad.y);
        if (form.path == ACCESS_PLANES && quad.pixels == 4 &&
            reinterpret_cast<uintptr_t>(to) % (4 * Size) == 0) {
            store_quad_packet<Size>(to, plane[s]);
            continue;
        }
#pragma unroll 1
        for (int i = 0; i < quad.pixels; i++, to += image.destination[s].pixel_stride)
            store_sample<Size>(to, chosen(plane[s], i * Size / 4) >> i * Size % 4 * 8);
    }
}

template <int Size>
DEVICE_FUNCTION void fill_quad(const resample_work &job, const image_work &image, const quad &quad,
                               uint32_t (&plane)[4][4])
{
    const placement &across = image.x.map.after;
    bool in_row = is_placed(&image.y.map.after, quad.y);
    if (in_row && is_placed(&across, quad.x) && is_placed(&across, quad.x + 3))
        return;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        uint32_t mask = in_row && is_placed(&across, quad.x + i)
                            ? 0
                            : UINT32_MAX >> (32 - 8 * Size) << i * Size % 4 * 8;
#pragma unroll
        for (int s = 0; s < 4; s++) {
            uint32_t &word = plane[s][i * Size / 4];
            word ^= (word ^ job.finish.fill[s] << i * Size % 4 * 8) & mask;
        }
    }
}

template <pxw_type Type>
DEVICE_FUNCTION void scale_quad(const resample_work &job, uint32_t (&plane)[4][4])
{
#pragma unroll
    for (int s = 0; s < 4; s++) {
        if (s >= job.destination.channels)
            break;
        float value[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            value[i] =
                part_times<PXW_U8>(job.finish.factor[s], plane[s][0], i) + job.finish.addend[s];
#pragma unroll
        for (int w = 0; w < SIZE_OF<Type>; w++)
            plane[s][w] = narrow_word<Type>(value + w * 4 / SIZE_OF<Type>);
    }
}

/* All lanes of a warp call it together. */
DEVICE_FUNCTION void finish_quad(const resample_work &job, const image_work &image,
                                 const quad &quad)
{
    if (!job.finish.is_quick) {
#pragma unroll 1
        for (int i = 0; i < quad.pixels; i++)
            write_pixel(job, image, quad.x + i, quad.y,
                        {{byte_in(quad.word[0], i), byte_in(quad.word[1], i),
                          byte_in(quad.word[2], i), byte_in(quad.word[3], i)}});
        return;
    }
    uint32_t plane[4][4] = {};
#pragma unroll
    for (int s = 0; s < 4; s++)
        plane[s][0] = job.finish.from[s] < 0 ? UINT32_MAX : chosen(quad.word, job.finish.from[s]);
    if (job.finish.scales)
        with_type(job.to_type, [&](auto type) INLINED { scale_quad<type.value>(job, plane); });
    with_size(job.to_type, [&](auto size) INLINED {
        if (job.fills)
            fill_quad<size.value>(job, image, quad, plane);
        store_quad<size.value>(job, image, quad, plane);
    });
}

DEVICE_FUNCTION quad quad_at(const image_work &image, int32_t x, int32_t y)
{
    return {x, y, y < image.y.map.after.length ? min(4, image.x.map.after.length - x) : 0};
}
