/* Kernels between planes of RGB and of YUV. */
#include "cpu/kernels/vector.h"

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
#include "cpu/kernels/avx_samples.h"
#endif

/* Calls a template with the two constants that YUV views differ by. */
#define FOR_YUV(half_width, type, function, ...)                                                   \
    ((type) == PXW_U8 ? (half_width) ? function(__VA_ARGS__, true, PXW_U8)                         \
                                     : function(__VA_ARGS__, false, PXW_U8)                        \
     : (half_width) ? function(__VA_ARGS__, true, PXW_U16)                                         \
                      : function(__VA_ARGS__, false, PXW_U16))

#ifdef AVX
/* Most video is bytes with chroma of half the width. A vector of bytes is dealt into four of
 * floats, the i-th of which has byte i of each lane. So the pixels of a chroma sample are in the
 * same lane, and nothing has to cross lanes. */

TEMPLATE floats dealt(vector bytes, int i)
{
    integers moved = i == 0 ? (integers)bytes : AVX(srli_epi32)((integers)bytes, (uint8_t)(8 * i));
    return AVX(cvtepi32_ps)(i == 3 ? moved : (integers)((vector)moved & 0xFF));
}

/* Rounds values that are far within 32 bits. Each 16 bytes are put in `order`, where 4 * i + lane
 * stands for that lane of value[i]. */
TEMPLATE integers collected(const floats value[4], __m128i order)
{
    integers low = AVX(packs_epi32)(AVX(cvtps_epi32)(value[0]), AVX(cvtps_epi32)(value[1]));
    integers high = AVX(packs_epi32)(AVX(cvtps_epi32)(value[2]), AVX(cvtps_epi32)(value[3]));
    return AVX(shuffle_epi8)(AVX(packus_epi16)(low, high), REPEAT_16_BYTES(order));
}

#define AS_DEALT _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15)
#define AS_TWO_PAIRS _mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15)

TEMPLATE floats fused(floats value, float factor, floats addend)
{
    return AVX(fmadd_ps)(value, AVX(set1_ps)(factor), addend);
}

TEMPLATE size_t dealt_pixels(size_t count, bool half_width, pxw_type type)
{
    return half_width && type == PXW_U8 && count >= sizeof(vector) ? count / 2 * 2 : 0;
}

/* These two take so many pixels. The last vector may overlap the one before. */
static void decode_dealt(void *const planes[3], void *const yuv[3], size_t count, yuv_decoding rule)
{
    char *rgb[3] = {planes[0], planes[1], planes[2]};
    const char *luma = yuv[0], *chroma[2] = {yuv[1], yuv[2]};
    floats black = AVX(set1_ps)(rule.black);
    for (size_t first = 0; first < count; first += sizeof(vector)) {
        size_t done = smaller(first, count - sizeof(vector));
        read_ahead(luma + done, 1, false);
        vector us = (vector)AVX(cvtepu16_epi32)(LOAD_HALF(chroma[0] + done / 2));
        vector vs = (vector)AVX(cvtepu16_epi32)(LOAD_HALF(chroma[1] + done / 2));
        floats y[4], u[2], v[2], colour[4];
        UNROLLED
        for (int i = 0; i < 4; i++)
            y[i] = dealt(*(const loose_vector *)(luma + done), i) * rule.luma_factor;
        UNROLLED
        for (int i = 0; i < 2; i++) {
            u[i] = dealt(us, i) - rule.chroma_zero;
            v[i] = dealt(vs, i) - rule.chroma_zero;
        }
        UNROLLED
        for (int c = 0; c < 3; c++) {
            UNROLLED
            for (int i = 0; i < 4; i++)
                colour[i] = y[i] + (c == 0   ? fused(v[i / 2], rule.red_v, black)
                                    : c == 2 ? fused(u[i / 2], rule.blue_u, black)
                                             : fused(v[i / 2], rule.green_v,
                                                     fused(u[i / 2], rule.green_u, black)));
            *(loose_vector *)(rgb[c] + done) = (vector)collected(colour, AS_DEALT);
        }
    }
}

TEMPLATE void encode_dealt(void *const planes[3], void *const colours[3], size_t count,
                           yuv_encoding rule, chroma_sums *chroma, bool opens, bool closes)
{
    char *yuv[3] = {planes[0], planes[1], planes[2]};
    const char *rgb[3] = {colours[0], colours[1], colours[2]};
    for (size_t first = 0; first < count; first += sizeof(vector)) {
        size_t done = smaller(first, count - sizeof(vector));
        floats *kept[2] = {(floats *)(chroma->sum[0] + first / 2),
                           (floats *)(chroma->sum[1] + first / 2)};
        floats y[4], uv[4], pair[3][2];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            y[i] = AVX(set1_ps)(rule.zero[0]);
            uv[i] = opens ? AVX(set1_ps)(rule.zero[1 + i / 2]) : kept[i / 2][i % 2];
        }
        UNROLLED
        for (int c = 0; c < 3; c++) {
            UNROLLED
            for (int i = 0; i < 4; i++) {
                floats value = dealt(*(const loose_vector *)(rgb[c] + done), i);
                y[i] = fused(value, rule.weight[0][c], y[i]);
                if (i % 2)
                    value += pair[c][i / 2];
                pair[c][i / 2] = value;
            }
        }
        *(loose_vector *)(yuv[0] + done) = (vector)collected(y, AS_DEALT);
        int terms = opens && closes ? 6 : 3; /* A row that is alone counts twice. */
        UNROLLED
        for (int term = 0; term < terms; term++) {
            UNROLLED
            for (int i = 0; i < 4; i++)
                uv[i] = fused(pair[term % 3][i % 2], rule.weight[1 + i / 2][term % 3], uv[i]);
        }
        if (closes) {
            vector both = (vector)collected(uv, AS_TWO_PAIRS);
            both = SHUFFLE(both, both, UNPACKED_PAIRS);
            memcpy(yuv[1] + done / 2, &both, sizeof both / 2);
            memcpy(yuv[2] + done / 2, (char *)&both + sizeof both / 2, sizeof both / 2);
        } else {
            kept[0][0] = uv[0], kept[0][1] = uv[1], kept[1][0] = uv[2], kept[1][1] = uv[3];
        }
    }
}
#endif

typedef float chunk_addends[3][CHUNK];

#ifdef AVX
#define FIRST_HALF_TWICE(i) ((i) / 2)
#define SECOND_HALF_TWICE(i) (((i) + LANES) / 2)

/* Returns how many pixels it has done, which is those that fill vectors. */
TEMPLATE size_t add_luma_by_avx(void *const rgb[3], const char *luma, chunk_addends addends,
                                size_t count, float factor, bool half_width, pxw_type type)
{
    size_t size = (size_t)type_size(type), vectors = sizeof(float) / size, done = 0;
    for (; done + vectors * LANES <= count; done += vectors * LANES) {
        floats y[4], colour[4];
        UNROLLED
        for (size_t i = 0; i < vectors; i++)
            y[i] = widen_lanes(luma + (done + i * LANES) * size, type) * factor;
        UNROLLED
        for (int c = 0; c < 3; c++) {
            const vector *addend = (const vector *)(addends[c] + (done >> half_width));
            UNROLLED
            for (size_t i = 0; i < vectors; i++) {
                vector both = addend[i >> half_width];
                colour[i] = y[i] + (floats)(!half_width ? both
                                            : i % 2     ? SHUFFLE(both, both, SECOND_HALF_TWICE)
                                                        : SHUFFLE(both, both, FIRST_HALF_TWICE));
            }
            *(loose_vector *)((char *)rgb[c] + done * size) = narrow_lanes(colour, type);
        }
    }
    return done;
}
#endif

TEMPLATE void decode_yuv_of(void *const rgb[3], void *const yuv[3], size_t count, yuv_decoding rule,
                            bool half_width, pxw_type type)
{
    alignas(CACHE_LINE) chunk_addends addends;
    const char *luma = yuv[0], *u = yuv[1], *v = yuv[2];
    size_t samples = (count + half_width) >> half_width, done = 0;
    INDEPENDENT
    for (size_t i = 0; i < samples; i++) {
        float addend[3];
        yuv_addends(&rule, value_at(u, i, type), value_at(v, i, type), addend);
        addends[0][i] = addend[0], addends[1][i] = addend[1], addends[2][i] = addend[2];
    }
#ifdef AVX
    done = add_luma_by_avx(rgb, luma, addends, count, rule.luma_factor, half_width, type);
#endif
    for (int c = 0; c < 3; c++) {
        for (size_t i = done; i < count; i++) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): each pixel has its chroma.
            float addend = addends[c][i >> half_width];
            float colour = scale_value(value_at(luma, i, type), rule.luma_factor, addend);
            store_sample(rgb[c], i, type_size(type), sample_narrow(colour, type));
        }
    }
}

/* The planes from a pixel on that is the first under its chroma, if that is of bytes and halved. */
TEMPLATE void planes_after(void *rest[3], void *const plane[3], size_t pixels, bool is_yuv)
{
    for (int c = 0; c < 3; c++)
        rest[c] = offset_address(plane[c], (ptrdiff_t)(is_yuv && c > 0 ? pixels / 2 : pixels));
}

static void decode_yuv(void *const rgb[3], void *const yuv[3], size_t count,
                       const yuv_decoding *rule, bool half_width, pxw_type type)
{
    size_t done = 0;
#ifdef AVX
    done = dealt_pixels(count, half_width, type);
    decode_dealt(rgb, yuv, done, *rule);
#endif
    void *to[3], *from[3];
    planes_after(to, rgb, done, false);
    planes_after(from, yuv, done, true);
    if (done < count)
        FOR_YUV(half_width, type, decode_yuv_of, to, from, count - done, *rule);
}

/* Chroma takes pixels in twos, or each twice. */
TEMPLATE void add_to_sums(float *sums, void *const rgb[3], size_t count, yuv_encoding rule,
                          int which, bool half_width, pxw_type type)
{
    const char *red = rgb[0], *green = rgb[1], *blue = rgb[2];
    float times = which > 0 ? 2 : 1;
    size_t pairs = half_width ? count / 2 : 0;
    INDEPENDENT
    for (size_t i = 0; i < pairs; i++) {
#define PAIR(plane) (value_at(plane, 2 * i, type) + value_at(plane, 2 * i + 1, type))
        sums[i] = yuv_add(&rule, which, PAIR(red), PAIR(green), PAIR(blue), sums[i]);
#undef PAIR
    }
    INDEPENDENT
    for (size_t i = 2 * pairs; i < count; i++)
        sums[i - pairs] =
            yuv_add(&rule, which, times * value_at(red, i, type), times * value_at(green, i, type),
                    times * value_at(blue, i, type), sums[i - pairs]);
}

TEMPLATE void encode_plane(char *samples, float *sums, void *const rgb[3], size_t pixels,
                           yuv_encoding rule, int which, bool opens, bool closes, bool half_width,
                           pxw_type type)
{
    size_t count = (pixels + half_width) >> half_width;
    for (size_t i = 0; i < (opens ? count : 0); i++)
        sums[i] = rule.zero[which];
    for (int times = which > 0 && opens && closes ? 2 : 1; times > 0; times--)
        add_to_sums(sums, rgb, pixels, rule, which, half_width, type);
    if (!closes)
        return;
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        store_sample(samples, i, type_size(type), yuv_narrow(&rule, sums[i]));
}

static void encode_yuv(void *const yuv[3], void *const rgb[3], size_t count,
                       const yuv_encoding *rule, chroma_sums *chroma, bool half_width,
                       pxw_type type)
{
    size_t done = 0;
#ifdef AVX
    done = chroma ? dealt_pixels(count, half_width, type) : 0;
    if (done > 0)
        !chroma->opens   ? encode_dealt(yuv, rgb, done, *rule, chroma, false, true)
        : chroma->closes ? encode_dealt(yuv, rgb, done, *rule, chroma, true, true)
                         : encode_dealt(yuv, rgb, done, *rule, chroma, true, false);
#endif
    void *to[3], *from[3];
    planes_after(to, yuv, done, true);
    planes_after(from, rgb, done, false);
    alignas(CACHE_LINE) float luma_sums[CHUNK];
    for (int which = 0; which < (chroma ? 3 : 1) && done < count; which++) {
        bool luma = which == 0;
        float *sums = luma ? luma_sums : chroma->sum[which - 1] + (done > 0 ? CHUNK / 2 : 0);
        bool opens = luma || chroma->opens, closes = luma || chroma->closes;
        FOR_YUV(half_width && !luma, type, encode_plane, to[which], sums, from, count - done, *rule,
                which, opens, closes);
    }
}

void TARGETED(add_yuv_kernels)(kernels *table)
{
    table->decode_yuv = decode_yuv;
    table->encode_yuv = encode_yuv;
}
