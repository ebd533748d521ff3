/* The reference's order of keys, and its `unique`. */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct item {
    double key;
    uint32_t position, index;
} item;

static int compare_items(const void *first, const void *second)
{
    const item *a = first, *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Infinities move in to make room for NaNs, and are still past every float. */
static double rank_of(double key, bool descending, pxw_nan nan)
{
    if (isnan(key))
        return nan == PXW_NAN_FIRST ? -INFINITY : INFINITY;
    double finite = isinf(key) ? copysign(1e300, key) : key;
    return descending ? -finite : finite;
}

void reference_order(uint32_t *indices, size_t count, const double *keys, bool descending,
                     pxw_nan nan)
{
    if (count < 2)
        return;
    item *items = allocate(count, sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (item){rank_of(keys[indices[i]], descending, nan), i, indices[i]};
    qsort(items, count, sizeof *items, compare_items);
    for (size_t i = 0; i < count; i++)
        indices[i] = items[i].index;
    free(items);
}

static double value_at(const picture *picture, size_t pixel, int c)
{
    return sample_value(picture->shape.type,
                        picture->samples[pixel * (size_t)picture->shape.channels + (size_t)c]);
}

/* False if either has a NaN, even for a pixel and itself. */
static bool same_values(const picture *picture, size_t a, size_t b)
{
    for (int c = 0; c < picture->shape.channels; c++)
        if (value_at(picture, a, c) != value_at(picture, b, c))
            return false;
    return true;
}

picture reference_unique(const picture *source, const pxw_unique_params *params, int32_t *dropped)
{
    size_t pixels = shape_pixels(source->shape), channels = (size_t)source->shape.channels;
    double *keys = allocate(pixels, sizeof *keys), *values = allocate(pixels, sizeof *values);
    uint32_t *order = allocate(pixels, sizeof *order);
    size_t count = 0;
    for (uint32_t i = 0; i < pixels; i++) {
        keys[i] = reference_key(source->shape, &source->samples[i * channels], params->key);
        if (!isnan(keys[i]) && same_values(source, i, i))
            order[count++] = i;
    }
    *dropped = (int32_t)(pixels - count);

    for (int c = source->shape.channels - 1; c >= 0; c--) {
        for (size_t i = 0; i < pixels; i++)
            values[i] = value_at(source, i, c);
        reference_order(order, count, values, false, PXW_NAN_LAST);
    }
    reference_order(order, count, keys, params->descending, PXW_NAN_LAST);

    picture row = picture_make(source->shape);
    row.shape.width = 0;
    row.shape.height = 1;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !same_values(source, order[i - 1], order[i]))
            memcpy(&row.samples[(size_t)row.shape.width++ * channels],
                   &source->samples[order[i] * channels], channels * sizeof(uint32_t));
    free(keys);
    free(values);
    free(order);
    return row;
}
