/* What a tile's planes go through besides a plain scale: YUV, a change of channels, and curves. */
#pragma once

#include "cuda/map/tile.cuh"
#include "pixel/yuv.h"

/* A lane takes so many neighbouring pixels at a time. */
constexpr int LANE_PIXELS = 8;

template <class Work>
DEVICE_FUNCTION void each_group(const tile &tile, Work work)
{
#pragma unroll 1
    for (int group = lane_index(); group * LANE_PIXELS < tile.pixels; group += WARP)
        work(group);
}

template <pxw_type Type, int Count>
using samples_of = packet<Count * SIZE_OF<Type> / 4>;

template <pxw_type Type, int Count>
DEVICE_FUNCTION void load_values(char *plane, int group, float (&value)[Count])
{
    auto loaded = reinterpret_cast<samples_of<Type, Count> *>(plane)[group];
#pragma unroll
    for (int i = 0; i < Count; i++)
        value[i] = widen_part<Type>(loaded.word[i * SIZE_OF<Type> / 4], i % (4 / SIZE_OF<Type>));
}

template <pxw_type Type, int Count>
DEVICE_FUNCTION void store_values(char *plane, int group, const float (&value)[Count])
{
    samples_of<Type, Count> stored;
#pragma unroll
    for (int w = 0; w < Count * SIZE_OF<Type> / 4; w++)
        stored.word[w] = narrow_word<Type>(value + w * 4 / SIZE_OF<Type>);
    reinterpret_cast<samples_of<Type, Count> *>(plane)[group] = stored;
}

constexpr int BYTE_VALUES = 256;
static_assert(BYTE_VALUES == LANE_PIXELS * WARP);

/* A tile has several times as many bytes as a byte has values. */
DEVICE_FUNCTION void tabulate(float *table, const shaping &rule)
{
    float value[LANE_PIXELS], result[LANE_PIXELS];
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++)
        value[i] = float(i * WARP + lane_index());
    shape_values(result, value, LANE_PIXELS, rule);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++)
        table[i * WARP + lane_index()] = result[i];
    __syncwarp();
}

DEVICE_FUNCTION void look_up_plane(const tile &tile, char *from, char *to, pxw_type to_type,
                                   const float *table)
{
    with_type(to_type, [&](auto type) {
        transform_plane<PXW_U8, type.value>(from, to, tile.pixels, [=](uint32_t word, int part) {
            return table[word >> 8 * part & 0xFF];
        });
    });
}

/* The arithmetic is long, so it stands once, between choices of type. */
DEVICE_FUNCTION void shape_plane(const tile &tile, char *from, pxw_type from_type, char *to,
                                 pxw_type to_type, const shaping &rule)
{
    each_group(tile, [&](int group) {
        float value[LANE_PIXELS], result[LANE_PIXELS];
        with_type(from_type, [&](auto type) { load_values<type.value>(from, group, value); });
        shape_values(result, value, LANE_PIXELS, rule);
        with_type(to_type, [&](auto type) { store_values<type.value>(to, group, result); });
    });
}

template <pxw_type Type>
DEVICE_FUNCTION void make_gray(const tile &tile)
{
    constexpr int BITS = 8 * SIZE_OF<Type>;
#pragma unroll 2
    for (int i = lane_index(); i * 4 < tile.pixels * SIZE_OF<Type>; i += WARP) {
        auto word = [&](int c) -> uint32_t & { return packet_at<1>(tile.plane(c), i).word[0]; };
        uint32_t gray = 0;
#pragma unroll
        for (int at = 0; at < 32; at += BITS) {
            auto sample = [&](int c) { return word(c) >> at & UINT32_MAX >> (32 - BITS); };
            gray += pixel_gray({sample(0), sample(1), sample(2)}, Type) << at;
        }
        word(0) = gray;
    }
}

/* `order` keeps the planes of the first colour and of an alpha, and names free ones for the rest.
 */
DEVICE_FUNCTION void change_channels(tile &tile, pixel_format from, pixel_format to, uint32_t order)
{
    if (format_colours(from) > format_colours(to))
        with_type(from.type, [&](auto type) { make_gray<type.value>(tile); });
    tile.order = order;
    bool repeats = format_colours(from) < format_colours(to);
    bool adds_alpha = format_has_alpha(to) && !format_has_alpha(from);
    uint32_t opaque = sample_of_full_scale(from.type) * (tile.size == 1   ? 0x01010101
                                                         : tile.size == 2 ? 0x10001
                                                                          : 1);
#pragma unroll 1
    for (int i = lane_index(); (repeats || adds_alpha) && i * CHUNK < tile.pixels * tile.size;
         i += WARP) {
        if (repeats)
            packet_at<4>(tile.plane(1), i) = packet_at<4>(tile.plane(2), i) =
                packet_at<4>(tile.plane(0), i);
        if (adds_alpha)
            packet_at<4>(tile.plane(to.channels - 1), i) = {opaque, opaque, opaque, opaque};
    }
    __syncwarp();
}

/* U and V of a YUV view, beside the side that has its Y. */
struct chroma_side : map_side {
    bool is_yuv, half_width, half_height;

    /* It lies in the pixels' spare buffer. */
    DEVICE_FUNCTION tile under(const tile &pixels) const
    {
        tile chroma = pixels;
        chroma.x >>= half_width;
        chroma.y >>= half_height;
        chroma.capacity >>= half_width;
        chroma.pixels = (pixels.pixels + half_width) >> half_width;
        chroma.reach = (pixels.reach + half_width) >> half_width;
        chroma.buffer = pixels.spare;
        chroma.spare = chroma.buffer + 2 * chroma.pitch(chroma.size);
        chroma.order = IN_ORDER;
        return chroma;
    }

    /* Calls `work(type, pixels under a chroma sample)` with constants. */
    template <class Work>
    DEVICE_FUNCTION void with_coding(const tile &tile, Work work) const
    {
        auto with_width = [&](auto type) {
            half_width ? work(type, constant<2>()) : work(type, constant<1>());
        };
        tile.size == 1 ? with_width(constant<PXW_U8>()) : with_width(constant<PXW_U16>());
    }
};

/* From Y in plane 0 to a plane for each colour. */
template <pxw_type Type, int Covered>
DEVICE_FUNCTION void decode_yuv(const tile &pixels, const tile &chroma, const yuv_decoding &rule)
{
    each_group(pixels, [&](int group) {
        float y[LANE_PIXELS], u[LANE_PIXELS / Covered], v[LANE_PIXELS / Covered];
        float colour[3][LANE_PIXELS], addend[3];
        load_values<Type>(pixels.plane(0), group, y);
        load_values<Type>(chroma.plane(0), group, u);
        load_values<Type>(chroma.plane(1), group, v);
#pragma unroll
        for (int i = 0; i < LANE_PIXELS; i++) {
            yuv_addends(&rule, u[i / Covered], v[i / Covered], addend);
#pragma unroll
            for (int c = 0; c < 3; c++)
                colour[c][i] = scale_value(y[i], rule.luma_factor, addend[c]);
        }
#pragma unroll
        for (int c = 0; c < 3; c++)
            store_values<Type>(pixels.plane(c), group, colour[c]);
    });
}

DEVICE_FUNCTION void load_yuv(tile &pixels, const map_side &luma, const chroma_side &side,
                              const yuv_decoding &rule)
{
    tile chroma = side.under(pixels);
    uint32_t luma_skews = request(pixels, luma), chroma_skews = request(chroma, side);
    await_runs();
    make_planes(pixels, luma, luma_skews);
    make_planes(chroma, side, chroma_skews);
    side.with_coding(pixels, [&](auto type, auto covered) {
        if (side.runs > 0)
            decode_yuv<type.value, covered.value>(pixels, chroma, rule);
        else
            scale_plane<type.value, type.value>(pixels.buffer, pixels.buffer, pixels.pixels,
                                                rule.luma_factor, rule.black);
    });
    __syncwarp();
}

template <pxw_type Type, int Count>
DEVICE_FUNCTION void store_sums(char *plane, int group, const float (&sum)[Count],
                                const yuv_encoding &rule)
{
    if constexpr (Type == PXW_U8) {
        store_values<Type>(plane, group, sum);
    } else {
        samples_of<Type, Count> stored;
#pragma unroll
        for (int w = 0; w < Count / 2; w++)
            stored.word[w] =
                yuv_narrow(&rule, sum[2 * w]) + (yuv_narrow(&rule, sum[2 * w + 1]) << 16);
        reinterpret_cast<samples_of<Type, Count> *>(plane)[group] = stored;
    }
}

/* The rows of a chroma sample that this one is; a lone row is both. */
struct chroma_rows {
    bool upper, lower;
    float *sums; /* Wait here for the lower row. */
};

/* Unlike __syncthreads(), this may be reached from two places. */
DEVICE_FUNCTION void meet_other_row()
{
    __barrier_sync(0);
}

/* Leaves Y in the plane of red. Gray has its one plane for all three colours. */
template <pxw_type Type, int Covered>
DEVICE_FUNCTION void encode_yuv(const tile &pixels, const tile &chroma, const yuv_encoding &rule,
                                chroma_rows rows)
{
    constexpr int SAMPLES = LANE_PIXELS / Covered;
    each_group(pixels, [&](int group) {
        float rgb[3][LANE_PIXELS], y[LANE_PIXELS];
#pragma unroll
        for (int c = 0; c < 3; c++)
            load_values<Type>(pixels.plane(c), group, rgb[c]);
#pragma unroll
        for (int i = 0; i < LANE_PIXELS; i++)
            y[i] = yuv_add(&rule, 0, rgb[0][i], rgb[1][i], rgb[2][i], rule.zero[0]);
        store_sums<Type>(pixels.plane(0), group, y, rule);
#pragma unroll
        for (int which = 1; which <= 2; which++) {
            char *waiting = reinterpret_cast<char *>(rows.sums + (which - 1) * chroma.capacity);
            float sum[SAMPLES];
            auto add_row = [&](auto start) {
#pragma unroll
                for (int i = 0; i < SAMPLES; i++) {
                    auto pair = [&](int c) {
                        return rgb[c][Covered * i] + rgb[c][Covered * i + Covered - 1];
                    };
                    sum[i] = yuv_add(&rule, which, pair(0), pair(1), pair(2), start(i));
                }
            };
            rows.upper ? add_row([&](int) { return rule.zero[which]; })
                       : load_values<PXW_F32>(waiting, group, sum);
            if (rows.lower) {
                add_row([&](int i) { return sum[i]; });
                store_sums<Type>(chroma.plane(which - 1), group, sum, rule);
            } else {
                memcpy(&packet_at<SAMPLES>(waiting, group), sum, sizeof sum);
            }
        }
    });
}

DEVICE_FUNCTION void store_yuv(tile &pixels, const map_side &luma, const chroma_side &side,
                               const yuv_encoding &rule, chroma_rows rows)
{
    tile chroma = side.under(pixels);
    if (side.runs == 0)
        pixels.order = (pixels.order & 3) * 0x111;
    /* A last pixel with no pair counts twice. */
    if (pixels.pixels % 2 && lane_index() < 3 * pixels.size) {
        char *last = pixels.plane(lane_index() / pixels.size) + lane_index() % pixels.size +
                     (pixels.pixels - 1) * pixels.size;
        last[pixels.size] = *last;
    }
    __syncwarp();
    if (!rows.upper)
        meet_other_row();
    side.with_coding(pixels, [&](auto type, auto covered) {
        encode_yuv<type.value, covered.value>(pixels, chroma, rule, rows);
    });
    if (!rows.lower)
        meet_other_row();
    __syncwarp();
    store(pixels, luma);
    if (rows.lower)
        store(chroma, side);
}
