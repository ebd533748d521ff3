/* Reads, transforms and writes one pixel at a time, in any layout. Faster paths fall back on this.
 */
#pragma once

#include "cuda/map/tile_planes.cuh"
#include "cuda/resample/resample.cuh"

struct samples {
    uint32_t of[4];
};

/* An array that is indexed by a variable would go to local memory. */
template <class Item, int Count>
__host__ __device__ __forceinline__ Item chosen(const Item (&items)[Count], int index)
{
    Item one = items[0];
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int i = 1; i < Count; i++)
        one = index == i ? items[i] : one;
    return one;
}

#ifdef __CUDA_ARCH__
#define FOR_EACH_CHANNEL(c) _Pragma("unroll") for (int c = 0; c < 4; c++)
#else
#define FOR_EACH_CHANNEL(c) for (int c = 0; c < 4; c++)
#endif

PIXEL_FUNCTION uint32_t operate_on_sample(const map_operation &op, const samples &pixel, int c,
                                          bool placed)
{
    pxw_type type = op.from.type;
    uint32_t own = chosen(pixel.of, c), last = chosen(pixel.of, op.from.channels - 1);
    float value = sample_widen(own, type), result;
    switch (op.kind) {
    case MAP_MAKE_GRAY:
        return c > 0 ? last : pixel_gray({pixel.of[0], pixel.of[1], pixel.of[2]}, type);
    case MAP_PICK:
        return op.pick[c] == PICK_FULL_SCALE ? sample_of_full_scale(type)
                                             : chosen(pixel.of, op.pick[c]);
    case MAP_SCALE:
        shape_values(&result, &value, 1, stage_shaping(&op.scale, c, type));
        return op.scale.kept[c] ? own : sample_narrow(result, op.to.type);
    case MAP_FILL:
        return placed ? own : op.fill[c];
    case MAP_DIVIDE_BY_ALPHA:
    case MAP_MULTIPLY_BY_ALPHA:
        result = weigh_by_alpha(value, sample_widen(last, type), float(type_full_scale(type)),
                                op.kind == MAP_DIVIDE_BY_ALPHA);
        return c + 1 < op.from.channels ? sample_narrow(result, type) : own;
    case MAP_DECODE_YUV: /* The read has done this, and no list with moves has the other. */
    case MAP_ENCODE_YUV:
        break;
    }
    return own;
}

inline __host__ __device__ __noinline__ samples operate_on_pixel(const map_operation *list,
                                                                 int count, samples pixel,
                                                                 bool placed)
{
    for (const map_operation *op = list; op < list + count; op++) {
        samples next = {};
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
        for (int c = 0; c < op->to.channels; c++) {
            uint32_t made = operate_on_sample(*op, pixel, c, placed);
            FOR_EACH_CHANNEL (k)
                next.of[k] = k == c ? made : next.of[k];
        }
        pixel = next;
    }
    return pixel;
}

DEVICE_FUNCTION char *sample_address(const pxw_channel &channel, uint32_t x, uint32_t y)
{
    return global_at(reinterpret_cast<uintptr_t>(channel.data) + y * channel.row_stride +
                     x * channel.pixel_stride);
}

template <int Size>
using unit_of =
    std::conditional_t<Size == 1, uint8_t, std::conditional_t<Size == 2, uint16_t, uint32_t>>;

template <int Size>
DEVICE_FUNCTION uint32_t load_sample(const char *from)
{
    if (reinterpret_cast<uintptr_t>(from) % Size == 0)
        return __ldg(reinterpret_cast<const unit_of<Size> *>(from));
    uint32_t bits = 0;
#pragma unroll 1
    for (int byte = 0; byte < Size; byte++)
        bits |= uint32_t(uint8_t(from[byte])) << 8 * byte;
    return bits;
}

template <int Size>
DEVICE_FUNCTION void store_sample(char *to, uint32_t bits)
{
    if (reinterpret_cast<uintptr_t>(to) % Size == 0) {
        *reinterpret_cast<unit_of<Size> *>(to) = bits;
        return;
    }
#pragma unroll 1
    for (int byte = 0; byte < Size; byte++)
        to[byte] = bits >> 8 * byte;
}

/* Only integers can be YUV. */
template <pxw_type Type>
DEVICE_FUNCTION samples decoded(const resample_work &job, samples pixel)
{
    if (type_is_float(Type) || !job.decodes)
        return pixel;
    auto value = [&](int s) { return widen_part<PXW_U16>(pixel.of[s], 0); };
    float addend[3] = {job.decoding.black}, luma = value(0);
    if (job.source.channels > 1)
        yuv_addends(&job.decoding, value(1), value(2), addend);
#pragma unroll
    for (int c = 0; c < 3; c++)
        pixel.of[c] = sample_narrow(scale_value(luma, job.decoding.luma_factor, addend[c]), Type);
    return pixel;
}

/* What the read gives at a place of the source, by slot. */
template <pxw_type Type>
DEVICE_FUNCTION samples read_pixel(const resample_work &job, const image_work &image, int32_t x,
                                   int32_t y)
{
    samples pixel = {{job.fill[0], job.fill[1], job.fill[2], job.fill[3]}};
    if (!image.x.has(x) || !image.y.has(y))
        return pixel;
    FOR_EACH_CHANNEL (s)
        if (s < job.source.channels)
            pixel.of[s] = load_sample<SIZE_OF<Type>>(sample_address(
                image.source[s], x >> (s > 0 && job.half_width), y >> (s > 0 && job.half_height)));
    return decoded<Type>(job, pixel);
}

template <pxw_type Type>
__device__ __noinline__ samples read_rare_pixel(const resample_work &job, const image_work &image,
                                                int32_t x, int32_t y)
{
    return read_pixel<Type>(job, image, x, y);
}

/* The same for several rows of one column, whose loads then overlap. */
template <pxw_type Type, int Count>
DEVICE_FUNCTION void read_column(const resample_work &job, const image_work &image, int32_t x,
                                 const int32_t (&y)[Count], samples (&pixel)[Count])
{
    bool plain = image.is_aligned && image.x.has(x);
#pragma unroll
    for (int i = 0; i < Count; i++)
        plain &= image.y.has(y[i]);
    if (!plain) {
#pragma unroll
        for (int i = 0; i < Count; i++)
            pixel[i] = read_rare_pixel<Type>(job, image, x, y[i]);
        return;
    }
    FOR_EACH_CHANNEL (s) {
        const pxw_channel &channel = image.source[s];
        const char *top = sample_address(channel, x >> (s > 0 && job.half_width), 0);
#pragma unroll
        for (int i = 0; i < Count; i++) {
            const char *at =
                top + uint32_t(y[i] >> (s > 0 && job.half_height)) * channel.row_stride;
            pixel[i].of[s] = s < job.source.channels
                                 ? __ldg(reinterpret_cast<const unit_of<SIZE_OF<Type>> *>(at))
                                 : 0;
        }
    }
#pragma unroll
    for (int i = 0; i < Count; i++)
        pixel[i] = decoded<Type>(job, pixel[i]);
}

/* Takes a pixel that the read has made through the map's operations, to the destination. */
DEVICE_FUNCTION void write_pixel(const resample_work &job, const image_work &image, int32_t x,
                                 int32_t y, samples by_slot)
{
    samples pixel;
    FOR_EACH_CHANNEL (c)
        pixel.of[c] = chosen(by_slot.of, job.slot_of[c]);
    if (job.operations > 0)
        pixel =
            operate_on_pixel(job.operation, job.operations, pixel,
                             is_placed(&image.x.map.after, x) && is_placed(&image.y.map.after, y));
    with_size(job.to_type, [&](auto size) {
        FOR_EACH_CHANNEL (s)
            if (s < job.destination.channels)
                store_sample<size.value>(sample_address(image.destination[s], x, y),
                                         chosen(pixel.of, job.destination.channel_in[s]));
    });
}
