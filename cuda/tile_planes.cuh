/* A warp's pixels in shared memory: regrouping them between packed form and planes, and scaling a
 * plane. Loops run on to the end of a word or a chunk, which a tile has room for. */
#pragma once

#include "cuda/tile_runs.cuh"

/* Words that move as one access where their number allows it. */
template <int Count>
struct alignas(Count == 3 ? 4 : 4 * Count) packet {
    uint32_t word[Count];
};

template <int Count>
DEVICE_FUNCTION packet<Count> &packet_at(char *memory, int index)
{
    return reinterpret_cast<packet<Count> *>(memory)[index];
}

/* The word whose byte `i` is byte `source(i)` of the packet, by one permute for each word. */
template <int Count, class Source>
DEVICE_FUNCTION uint32_t pick_bytes(const packet<Count> &from, Source source)
{
    uint32_t picked = from.word[source(0) / 4];
    bool arranged = false;
#pragma unroll
    for (int w = 0; w < Count; w++) {
        uint32_t selector = 0;
        bool wanted = false;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            bool here = source(i) / 4 == w && w != source(0) / 4;
            selector |= (here ? 4 + source(i) % 4 : arranged ? i : source(i) % 4) << 4 * i;
            wanted |= here;
        }
        if (wanted)
            picked = __byte_perm(picked, from.word[w], selector);
        arranged |= wanted;
    }
    uint32_t selector = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        selector |= (arranged ? i : source(i) % 4) << 4 * i;
    return selector == 0x3210 ? picked : __byte_perm(picked, 0, selector);
}

/* Slot `s` becomes the plane at `planes + s * pitch`. */
template <int Size, int Slots>
DEVICE_FUNCTION void unpack_pixels(char *packed, char *planes, int pitch, int pixels)
{
#pragma unroll 2
    for (int i = lane_index(); i < divide_up(pixels * Size, 4); i += WARP) {
        packet<Slots> group = packet_at<Slots>(packed, i);
#pragma unroll
        for (int slot = 0; slot < Slots; slot++)
            packet_at<1>(planes + slot * pitch, i).word[0] = pick_bytes(
                group, [=](int byte) { return (byte / Size * Slots + slot) * Size + byte % Size; });
    }
}

/* Slot `s` comes from the plane at `plane_of(s)`. */
template <int Size, int Slots, class PlaneOf>
DEVICE_FUNCTION void pack_pixels(PlaneOf plane_of, char *packed, int pixels)
{
#pragma unroll 2
    for (int i = lane_index(); i < divide_up(pixels * Size, 4); i += WARP) {
        packet<Slots> apart, group;
#pragma unroll
        for (int slot = 0; slot < Slots; slot++)
            apart.word[slot] = packet_at<1>(plane_of(slot), i).word[0];
#pragma unroll
        for (int w = 0; w < Slots; w++)
            group.word[w] = pick_bytes(apart, [=](int byte) {
                int sample = (4 * w + byte) / Size;
                return sample % Slots * 4 + sample / Slots * Size + byte % Size;
            });
        packet_at<Slots>(packed, i) = group;
    }
}

template <pxw_type Type>
constexpr int SIZE_OF = Type == PXW_U8    ? 1
                        : Type == PXW_F32 ? 4
                                          : 2;

template <pxw_type Type>
DEVICE_FUNCTION float widen_part(uint32_t word, int part)
{
    if (type_is_float(Type))
        return sample_widen(word >> 16 * part, Type);
    /* Conversion instructions are scarce, so set the integer in the last places of 2^23. */
    uint32_t selector = Type == PXW_U8 ? 0x7440 + part : 0x7410 + 0x22 * part;
    return float_from_bits(__byte_perm(word, float_bits(0x1p23F), selector)) - 0x1p23F;
}

template <int Size>
DEVICE_FUNCTION uint32_t join_parts(const uint32_t *part)
{
    if constexpr (Size == 4)
        return part[0];
    else if constexpr (Size == 2)
        return __byte_perm(part[0], part[1], 0x5410);
    else
        return __byte_perm(__byte_perm(part[0], part[1], 0x40), __byte_perm(part[2], part[3], 0x40),
                           0x5410);
}

/* `to` may be `from` if the two types have one size. */
template <pxw_type In, pxw_type Out>
DEVICE_FUNCTION void scale_plane(char *from, char *to, int samples, float factor, float addend)
{
    constexpr int IN = SIZE_OF<In>, OUT = SIZE_OF<Out>, AT_ONCE = CHUNK / (IN > OUT ? IN : OUT);
#pragma unroll 1
    for (int i = lane_index(); i < divide_up(samples, AT_ONCE); i += WARP) {
        packet<AT_ONCE *IN / 4> loaded = packet_at<AT_ONCE * IN / 4>(from, i);
        packet<AT_ONCE * OUT / 4> stored;
        uint32_t scaled[AT_ONCE];
#pragma unroll
        for (int s = 0; s < AT_ONCE; s++) {
            float value = widen_part<In>(loaded.word[s * IN / 4], s % (4 / IN));
            scaled[s] = sample_narrow(scale_value(value, factor, addend), Out);
        }
#pragma unroll
        for (int w = 0; w < AT_ONCE * OUT / 4; w++)
            stored.word[w] = join_parts<OUT>(scaled + w * 4 / OUT);
        packet_at<AT_ONCE * OUT / 4>(to, i) = stored;
    }
}
