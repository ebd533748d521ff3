/* Kernels that mix channels: RGB to gray, and between RGB and YUV. */
#include "cpu/kernels/target.h"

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

TEMPLATE void make_addends_of(scale_pattern pattern[3], const char *u, const char *v, size_t count,
                              yuv_decoding rule, bool half_width, pxw_type type)
{
    size_t covered = half_width ? 2 : 1, samples = divide_up(count, covered);
    INDEPENDENT
    for (size_t i = 0; i < samples; i++) {
        float addend[3];
        yuv_addends(&rule, value_at(u, i, type), value_at(v, i, type), addend);
        for (int c = 0; c < 3; c++)
            for (size_t x = 0; x < covered; x++)
                pattern[c].addend[covered * i + x] = addend[c];
    }
}

static void make_addends(scale_pattern pattern[3], const char *u, const char *v, size_t count,
                         const yuv_decoding *rule, bool half_width, pxw_type type)
{
    FOR_YUV(half_width, type, make_addends_of, pattern, u, v, count, *rule);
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
    table->make_addends = make_addends;
    table->add_to_sums = add_to_sums;
    table->store_sums = store_sums;
}
