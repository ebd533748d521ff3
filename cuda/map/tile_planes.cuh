/* A warp's pixels in shared memory: regrouping them between packed form and planes, and scaling a
 * plane. Loops run on to the end of a word or a chunk, which a tile has room for. */
#pragma once

#include "cuda/map/tile_runs.cuh"

/* Words that move as one access where their number allows it. */
template <int Count>
struct alignas(Count == 3  ? 4
               : Count > 4 ? 16
                           : 4 * Count) packet {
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

#define SIZE_IF(number, name, bytes, full, type) +(type == number ? bytes : 0)
template <pxw_type Type>
constexpr int SIZE_OF = SAMPLE_TYPES(SIZE_IF, Type);

/* Conversion instructions are scarce, so an integer is set in the last places of this number. */
constexpr float BIAS = 0x1p23F;

template <pxw_type Type>
DEVICE_FUNCTION float biased_part(uint32_t word, int part)
{
    uint32_t selector = Type == PXW_U8 ? 0x7440 + part : 0x7410 + 0x22 * part;
    return float_from_bits(__byte_perm(word, float_bits(BIAS), selector));
}

template <pxw_type Type>
DEVICE_FUNCTION float widen_part(uint32_t word, int part)
{
    return type_is_float(Type) ? sample_widen(word >> 16 * part, Type)
                               : biased_part<Type>(word, part) - BIAS;
}

/* Two integers, clamped to bytes, below the two bytes that `above` ends in. */
DEVICE_FUNCTION uint32_t push_bytes(uint32_t above, int high, int low)
{
    uint32_t word;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(high), "r"(low), "r"(above));
    return word;
}

/* A word of samples, as sample_narrow() makes them. */
template <pxw_type Type>
DEVICE_FUNCTION uint32_t narrow_word(const float *value)
{
    if constexpr (Type == PXW_F32)
        return sample_narrow(value[0], Type);
    else if constexpr (Type != PXW_U8)
        return __byte_perm(sample_narrow(value[0], Type), sample_narrow(value[1], Type), 0x5410);
    else /* Each pair is rounded, clamped and packed by one instruction. */
        return push_bytes(push_bytes(0, __float2int_rn(value[3]), __float2int_rn(value[2])),
                          __float2int_rn(value[1]), __float2int_rn(value[0]));
}

/* Stores `result(word, part)` for each sample. `to` may be `from` if the types have one size. */
template <pxw_type In, pxw_type Out, class Result>
DEVICE_FUNCTION void transform_plane(char *from, char *to, int samples, Result result)
{
    constexpr int IN = SIZE_OF<In>, OUT = SIZE_OF<Out>, AT_ONCE = CHUNK / (IN > OUT ? IN : OUT);
#pragma unroll 1
    for (int i = lane_index(); i < divide_up(samples, AT_ONCE); i += WARP) {
        packet<AT_ONCE *IN / 4> loaded = packet_at<AT_ONCE * IN / 4>(from, i);
        packet<AT_ONCE * OUT / 4> stored;
        float value[AT_ONCE];
#pragma unroll
        for (int s = 0; s < AT_ONCE; s++)
            value[s] = result(loaded.word[s * IN / 4], s % (4 / IN));
#pragma unroll
        for (int w = 0; w < AT_ONCE * OUT / 4; w++)
            stored.word[w] = narrow_word<Out>(value + w * 4 / OUT);
        packet_at<AT_ONCE * OUT / 4>(to, i) = stored;
    }
}

template <pxw_type In, pxw_type Out>
DEVICE_FUNCTION void scale_plane(char *from, char *to, int samples, float factor, float addend)
{
    if (In == PXW_U8 && Out == PXW_U8 && addend == 0) {
        /* Bytes are bound by instructions, and this one takes off the bias with no rounding of its
         * own. The limits keep the bias finite, and change no byte. */
        float gain = fminf(fmaxf(factor, 0), 256);
        transform_plane<In, Out>(from, to, samples, [=](uint32_t word, int part) {
            return __fmaf_rn(biased_part<In>(word, part), gain, -BIAS * gain);
        });
    } else {
        transform_plane<In, Out>(from, to, samples, [=](uint32_t word, int part) {
            return scale_value(widen_part<In>(word, part), factor, addend);
        });
    }
}
