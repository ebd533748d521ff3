#include "tools/bench/cpu/peers.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

static size_t pixels_in(const pxw_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

static void *sample_at(const pxw_image *image, int c, size_t index)
{
    return (char *)image->channel[c].data + index * (size_t)image->channel[c].pixel_stride;
}

static float value_at(const pxw_image *image, int c, size_t index)
{
    const void *sample = sample_at(image, c, index);
    return image->type == PXW_F32 ? *(const float *)sample : (float)*(const uint8_t *)sample;
}

double largest_difference(const pxw_image *a, const pxw_image *b)
{
    double largest = 0;
    for (int c = 0; c < 3; c++) {
        for (size_t i = 0; i < pixels_in(a); i++) {
            double difference = fabsf(value_at(a, c, i) - value_at(b, c, i));
            if (isnan(difference))
                return INFINITY;
            largest = difference > largest ? difference : largest;
        }
    }
    return largest;
}

static void scale_plainly(const pxw_image *from, const pxw_image *to, const pxw_scale_params *scale)
{
    double full = to->type == PXW_F32 ? 1 : 255;
    for (int c = 0; c < 3; c++) {
        float a = (float)(scale->gain[c] * full / 255), b = (float)(scale->offset[c] * full);
        for (size_t i = 0; i < pixels_in(from); i++) {
            float value = value_at(from, c, i) * a + b;
            if (to->type == PXW_F32)
                *(float *)sample_at(to, c, i) = value;
            else
                *(uint8_t *)sample_at(to, c, i) = (uint8_t)lrintf(fminf(fmaxf(value, 0), 255));
        }
    }
}

static int compare(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void sort_plainly(const pxw_image *from, const pxw_image *to, size_t length,
                         size_t pixel_step, size_t line_step)
{
    uint64_t *items = malloc(length * sizeof *items);
    if (!items)
        errx(EXIT_FAILURE, "out of memory");
    for (size_t line = 0; line * length < pixels_in(from); line++) {
        for (size_t t = 0; t < length; t++) {
            size_t index = line * line_step + t * pixel_step;
            const uint8_t *rgb = sample_at(from, 0, index);
            items[t] = (uint64_t)(1063 * rgb[0] + 3576 * rgb[1] + 361 * rgb[2]) << 32 | index;
        }
        qsort(items, length, sizeof *items, compare);
        for (size_t t = 0; t < length; t++)
            for (int c = 0; c < 3; c++)
                *(uint8_t *)sample_at(to, c, line * line_step + t * pixel_step) =
                    *(const uint8_t *)sample_at(from, c, (uint32_t)items[t]);
    }
    free(items);
}

void work_plainly(work work, const pxw_image *from, const pxw_image *to,
                  const pxw_scale_params *scale)
{
    size_t width = (size_t)from->width;
    if (work == WORK_SORT_IMAGE)
        sort_plainly(from, to, pixels_in(from), 1, 0);
    else if (work == WORK_SORT_ROWS)
        sort_plainly(from, to, width, 1, width);
    else if (work == WORK_SORT_COLUMNS)
        sort_plainly(from, to, (size_t)from->height, width, 1);
    else
        scale_plainly(from, to, scale);
}
