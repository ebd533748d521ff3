/* Kernels that mix channels: RGB to gray, colours by alpha, and between RGB and YUV. */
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

TEMPLATE void make_gray_of(char *gray, void *const rgb[3], size_t count, pxw_type type)
{
    int size = type_size(type);
    const char *red = rgb[0], *green = rgb[1], *blue = rgb[2];
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        pixel colours = {load_sample(red, i, size), load_sample(green, i, size),
                         load_sample(blue, i, size), 0};
        store_sample(gray, i, size, pixel_gray(colours, type));
    }
}

static void make_gray(char *gray, void *const rgb[3], size_t count, pxw_type type)
{
    FOR_TYPE(type, make_gray_of, gray, rgb, count);
}

TEMPLATE float value_at(const char *samples, size_t index, pxw_type type)
{
    return sample_widen(load_sample(samples, index, type_size(type)), type);
}

TEMPLATE void weigh_of(char *to, const char *colours, const char *alpha, size_t count,
                       float full_scale, bool divides, pxw_type type)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        float weighed = weigh_by_alpha(value_at(colours, i, type), value_at(alpha, i, type),
                                       full_scale, divides);
        store_sample(to, i, type_size(type), sample_narrow(weighed, type));
    }
}

static void weigh(char *to, const char *colours, const char *alpha, size_t count, float full_scale,
                  bool divides, pxw_type type)
{
    if (divides)
        weigh_of(to, colours, alpha, count, full_scale, true, PXW_F32);
    else
        FOR_TYPE(type, weigh_of, to, colours, alpha, count, full_scale, false);
}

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

static void decode_yuv(void *const rgb[3], void *const yuv[3], size_t count,
                       const yuv_decoding *rule, bool half_width, pxw_type type)
{
    FOR_YUV(half_width, type, decode_yuv_of, rgb, yuv, count, *rule);
}

TEMPLATE void add_to_sums_of(float *sums, void *const rgb[3], size_t count, yuv_encoding rule,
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

static void add_to_sums(float *sums, void *const rgb[3], size_t count, const yuv_encoding *rule,
                        int which, bool half_width, pxw_type type)
{
    FOR_YUV(half_width, type, add_to_sums_of, sums, rgb, count, *rule, which);
}

TEMPLATE void store_sums_of(char *samples, const float *sums, size_t count, yuv_encoding rule,
                            int size)
{
    INDEPENDENT
    for (size_t i = 0; i < count; i++)
        store_sample(samples, i, size, yuv_narrow(&rule, sums[i]));
}

static void store_sums(char *samples, const float *sums, size_t count, const yuv_encoding *rule,
                       pxw_type type)
{
    type == PXW_U8 ? store_sums_of(samples, sums, count, *rule, 1)
                   : store_sums_of(samples, sums, count, *rule, 2);
}

void TARGETED(add_colour_kernels)(kernels *table)
{
    table->make_gray = make_gray;
    table->weigh = weigh;
    table->decode_yuv = decode_yuv;
    table->add_to_sums = add_to_sums;
    table->store_sums = store_sums;
}
