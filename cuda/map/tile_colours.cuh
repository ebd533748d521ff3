/* What a tile's planes go through besides a plain scale: YUV, a change of channels, alpha and sRGB.
 */
#pragma once

#include "cuda/map/tile.cuh"
#include "cuda/map/tile_planes.cuh"

/* A lane takes so many neighbouring pixels at a time. */
constexpr int LANE_PIXELS = 8;

/* Sets the bytes that shape_values() would encode, by the card's own logarithm, unless one is so
 * near a tie that the two might round apart. They differ by less than half of that margin. */
DEVICE_FUNCTION bool estimate_srgb_bytes(float (&byte)[LANE_PIXELS], const float *value,
                                         const shaping &rule)
{
    constexpr float MARGIN = 0x1p-11F;
    float furthest = 0;
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++) {
        float light = __saturatef(scale_value(value[i] * rule.to_shares, rule.factor, rule.addend));
        float root;
        asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(light));
        asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(root * (1 / SRGB_POWER)));
        float level = light > SRGB_LIGHT_KNEE ? fmaf(root, 255 * SRGB_GAIN, 255 * (1 - SRGB_GAIN))
                                              : light * (255 * SRGB_SLOPE);
        byte[i] = level + BIAS - BIAS;
        furthest = fmaxf(furthest, fabsf(byte[i] - level));
    }
    return furthest < 0.5F - MARGIN;
}

/* The arithmetic is long, so it stands once, between choices of type. */
DEVICE_FUNCTION void shape_plane(const tile &tile, const operation &op, const shaping &rule)
{
    char *from = tile.at(op.from[0]), *to = tile.at(op.to[0]);
    bool estimates = op.to_type == PXW_U8 && rule.encodes && !rule.decodes && !rule.fills;
    each_group<LANE_PIXELS>(tile.samples(), [&](int group) INLINED {
        float value[LANE_PIXELS], result[LANE_PIXELS];
        with_type(pxw_type(op.from_type),
                  [&](auto type) { load_values<type.value>(from, group, value); });
        if (estimates && estimate_srgb_bytes(result, value, rule))
            return store_values<PXW_U8>(to, group, result);
        shape_values(result, value, LANE_PIXELS, rule);
        with_type(pxw_type(op.to_type),
                  [&](auto type) { store_values<type.value>(to, group, result); });
    });
}

/* The sample that each byte becomes. It ends a warp's shared memory. */
using byte_table = uint32_t[LANE_PIXELS * WARP];

DEVICE_FUNCTION void tabulate(byte_table &table, const operation &op)
{
    float value[LANE_PIXELS], result[LANE_PIXELS];
#pragma unroll
    for (int i = 0; i < LANE_PIXELS; i++)
        value[i] = float(lane_index()) + float(i * WARP);
    shape_values(result, value, LANE_PIXELS, op.rule);
    with_type(pxw_type(op.to_type), [&](auto type) {
#pragma unroll
        for (int i = 0; i < LANE_PIXELS; i++) {
            float alone[4] = {result[i]};
            table[i * WARP + lane_index()] = narrow_word<type.value>(alone);
        }
    });
    __syncwarp();
}

/* A tile has several times as many bytes as a byte has values. */
DEVICE_FUNCTION void look_up_plane(const tile &tile, const operation &op)
{
    byte_table &table = reinterpret_cast<byte_table *>(tile.at(0) + tile.job.warp_size)[-1];
    if (op.kind == TABULATE_AND_LOOK_UP)
        tabulate(table, op);
    char *from = tile.at(op.from[0]), *to = tile.at(op.to[0]);
    with_size(pxw_type(op.to_type), [&](auto size) {
        constexpr int SIZE = size.value, AT_ONCE = CHUNK / SIZE;
        each_group<AT_ONCE>(tile.samples(), [&](int group) {
            packet<AT_ONCE / 4> bytes = packet_at<AT_ONCE / 4>(from, group);
            packet<4> stored = {};
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++)
                stored.word[i * SIZE / 4] +=
                    table[__byte_perm(bytes.word[i / 4], 0, 0x4440 + i % 4)] << i * SIZE % 4 * 8;
            packet_at<4>(to, group) = stored;
        });
    });
}

/* In the place of red. */
DEVICE_FUNCTION void make_gray(const tile &tile, const operation &op)
{
    char *plane[3] = {tile.at(op.from[0]), tile.at(op.from[1]), tile.at(op.from[2])};
    with_type(pxw_type(op.from_type), [&](auto type) {
        constexpr int BITS = 8 * SIZE_OF<type.value>, WORDS = 2;
        each_group<WORDS * 32 / BITS>(tile.samples(), [&](int group) {
            packet<WORDS> rgb[3], gray = {};
#pragma unroll
            for (int c = 0; c < 3; c++)
                rgb[c] = packet_at<WORDS>(plane[c], group);
#pragma unroll
            for (int at = 0; at < WORDS * 32; at += BITS) {
                auto sample = [&](int c) {
                    return BITS == 8 ? __byte_perm(rgb[c].word[at / 32], 0, 0x4440 + at % 32 / 8)
                                     : rgb[c].word[at / 32] >> at % 32 & UINT32_MAX >> (32 - BITS);
                };
                gray.word[at / 32] += pixel_gray({sample(0), sample(1), sample(2)}, type.value)
                                      << at % 32;
            }
            packet_at<WORDS>(plane[0], group) = gray;
        });
    });
}

DEVICE_FUNCTION void make_opaque(const tile &tile, const operation &op)
{
    char *alpha = tile.at(op.to[0]);
    with_type(pxw_type(op.to_type), [&](auto type) {
        float full = type_full_scale(type.value);
        const float values[4] = {full, full, full, full};
        uint32_t word = narrow_word<type.value>(values);
        each_group<CHUNK / SIZE_OF<type.value>>(tile.samples(), [&](int group) {
            packet_at<4>(alpha, group) = {word, word, word, word};
        });
    });
}

DEVICE_FUNCTION void weigh_plane(const tile &tile, const operation &op)
{
    char *from = tile.at(op.from[0]), *alphas = tile.at(op.from[1]), *to = tile.at(op.to[0]);
    float full_scale = type_full_scale(pxw_type(op.from_type));
    each_group<4>(tile.samples(), [&](int group) INLINED {
        float colour[4], alpha[4];
        with_type(pxw_type(op.from_type), [&](auto type) {
            load_values<type.value>(from, group, colour);
            load_values<type.value>(alphas, group, alpha);
        });
#pragma unroll
        for (int i = 0; i < 4; i++)
            colour[i] = weigh_by_alpha(colour[i], alpha[i], full_scale, op.kind == DIVIDE_BY_ALPHA);
        with_type(pxw_type(op.from_type),
                  [&](auto type) { store_values<type.value>(to, group, colour); });
    });
}

/* `Covered` pixels of a row lie under a chroma sample. */
template <pxw_type Type, int Covered>
DEVICE_FUNCTION void decode_yuv(const tile &tile, char *(&yuv)[3], char *(&rgb)[3])
{
    const yuv_decoding &rule = tile.job.decoding;
    each_group<LANE_PIXELS>(tile.samples(), [&](int group) {
        float y[LANE_PIXELS], u[LANE_PIXELS / Covered], v[LANE_PIXELS / Covered];
        float colour[3][LANE_PIXELS], addend[3];
        load_values<Type>(yuv[0], group, y, rule.luma_factor);
        load_values<Type>(yuv[1], group, u);
        load_values<Type>(yuv[2], group, v);
#pragma unroll
        for (int i = 0; i < LANE_PIXELS; i++) {
            yuv_addends(&rule, u[i / Covered], v[i / Covered], addend);
#pragma unroll
            for (int c = 0; c < 3; c++)
                colour[c][i] = y[i] + addend[c];
        }
#pragma unroll
        for (int c = 0; c < 3; c++)
            store_values<Type>(rgb[c], group, colour[c]);
    });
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

/* A last pixel with no pair counts twice. */
template <class Sample>
DEVICE_FUNCTION void repeat_last_pixels(const tile &tile, char *(&rgb)[3])
{
    int last = lane_index() * tile.job.row_capacity + tile.width - 1;
#pragma unroll
    for (char *plane : rgb)
        if (Sample *sample = reinterpret_cast<Sample *>(plane); lane_index() < tile.job.tile_rows)
            sample[last + 1] = sample[last];
    __syncwarp();
}

template <pxw_type Type, int Covered>
DEVICE_FUNCTION void encode_yuv(const tile &tile, char *(&rgb)[3], char *(&yuv)[3],
                                bool half_height)
{
    constexpr int SAMPLES = LANE_PIXELS / Covered;
    const yuv_encoding &rule = tile.job.encoding;
    if (tile.width % Covered != 0)
        repeat_last_pixels<std::conditional_t<Type == PXW_U8, uint8_t, uint16_t>>(tile, rgb);
    int groups_a_half = tile.even_rows() * tile.job.row_capacity / unsigned(LANE_PIXELS);
    each_group<LANE_PIXELS>(tile.samples(false, half_height), [&](int group) {
        float colour[3][LANE_PIXELS], sum[2][SAMPLES];
#pragma unroll
        for (int row = 0; row < 2; row++) {
            if (row == 0 || half_height) {
                float y[LANE_PIXELS];
#pragma unroll
                for (int c = 0; c < 3; c++)
                    load_values<Type>(rgb[c], group + row * groups_a_half, colour[c]);
#pragma unroll
                for (int i = 0; i < LANE_PIXELS; i++)
                    y[i] =
                        yuv_add(&rule, 0, colour[0][i], colour[1][i], colour[2][i], rule.zero[0]);
                store_sums<Type>(yuv[0], group + row * groups_a_half, y, rule);
            }
#pragma unroll
            for (int i = 0; i < SAMPLES; i++) {
                auto pair = [&](int c) {
                    return colour[c][Covered * i] + colour[c][Covered * i + Covered - 1];
                };
#pragma unroll
                for (int k = 0; k < 2; k++)
                    sum[k][i] = yuv_add(&rule, 1 + k, pair(0), pair(1), pair(2),
                                        row == 0 ? rule.zero[1 + k] : sum[k][i]);
            }
        }
        store_sums<Type>(yuv[1], group, sum[0], rule);
        store_sums<Type>(yuv[2], group, sum[1], rule);
    });
}

DEVICE_FUNCTION void recode_yuv(const tile &tile, const operation &op)
{
    char *from[3] = {tile.at(op.from[0]), tile.at(op.from[1]), tile.at(op.from[2])};
    char *to[3] = {from[0], tile.at(op.to[1]), tile.at(op.to[2])};
    auto recode = [&](auto type, auto covered) INLINED {
        op.kind == DECODE_YUV
            ? decode_yuv<type.value, covered.value>(tile, from, to)
            : encode_yuv<type.value, covered.value>(tile, from, to, op.half_height);
    };
    auto with_width = [&](auto type) INLINED {
        op.half_width ? recode(type, constant<2>()) : recode(type, constant<1>());
    };
    op.from_type == PXW_U8 ? with_width(constant<PXW_U8>()) : with_width(constant<PXW_U16>());
}
