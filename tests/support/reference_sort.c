/* The reference's selections and spans. */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct sorting {
    const picture *source, *key_image, *mask;
    const pxw_sort_params *params;
    bool gives_indices; /* In place of the pixels. */
    double low, high;   /* The luminances at its percentiles. */
} sorting;

static uint32_t *pixel_of(const picture *picture, uint32_t pixel)
{
    return &picture->samples[(size_t)pixel * (size_t)picture->shape.channels];
}

static double luminance(const picture *picture, uint32_t pixel)
{
    return reference_luminance(picture->shape, pixel_of(picture, pixel));
}

static double bound(const picture *picture, double share)
{
    pxw_type type = picture->shape.type;
    return is_float(type) ? (float)share : rint(share * (5000 * full_scale(type)));
}

static bool mask_selects(const picture *mask, uint32_t pixel)
{
    return luminance(mask, pixel) >= bound(mask, 0.5) &&
           (!shape_has_alpha(mask->shape) ||
            reference_key(mask->shape, pixel_of(mask, pixel), PXW_KEY_ALPHA) >=
                full_scale(mask->shape.type) / 2);
}

static bool is_in_range(const picture *source, uint32_t pixel, pxw_key_range range)
{
    double value = reference_key(source->shape, pixel_of(source, pixel), range.key);
    if (range.key == PXW_KEY_LUMINANCE)
        return value >= bound(source, range.low) && value <= bound(source, range.high);
    double full = full_scale(source->shape.type);
    full *= range.key == PXW_KEY_LIGHTNESS ? 2 : range.key == PXW_KEY_INTENSITY ? 3 : 1;
    full = range.key == PXW_KEY_HUE ? 1 / 60.0 : range.key == PXW_KEY_SATURATION ? 1 : full;
    bool above = value >= (float)(range.low * full), below = value <= (float)(range.high * full);
    return range.low > range.high ? above || below : above && below;
}

static void find_percentiles(sorting *job)
{
    size_t pixels = shape_pixels(job->source->shape), count = 0;
    double *levels = allocate(pixels, sizeof *levels);
    uint32_t *order = allocate(pixels, sizeof *order);
    for (uint32_t i = 0; i < pixels; i++)
        if (!isnan(levels[i] = luminance(job->source, i)))
            order[count++] = i;
    reference_order(order, count, levels, false, PXW_NAN_LAST);
    double last = (double)count - 1;
    job->low = count ? levels[order[(size_t)(job->params->low_percent * last / 100)]] : NAN;
    job->high = count ? levels[order[(size_t)(job->params->high_percent * last / 100)]] : NAN;
    free(levels);
    free(order);
}

static bool is_selected(const sorting *job, uint32_t pixel, double key)
{
    const pxw_sort_params *params = job->params;
    bool selected = !job->mask || mask_selects(job->mask, pixel);
    if (params->threshold) {
        double level = luminance(job->source, pixel);
        selected = selected && level >= bound(job->source, params->low) &&
                   level <= bound(job->source, params->high);
    }
    for (int i = 0; i < params->select_count; i++)
        selected = selected && is_in_range(job->source, pixel, params->select[i]);
    if (params->percentiles)
        selected = selected && luminance(job->source, pixel) >= job->low &&
                   luminance(job->source, pixel) <= job->high;
    return selected != params->invert && !(params->nan == PXW_NAN_KEEP && isnan(key));
}

static bool is_cut(const sorting *job, stop before, stop here)
{
    const pxw_sort_params *params = job->params;
    if (before.line != here.line || here.after_gap)
        return true;
    if (params->edges < INFINITY) {
        double a = luminance(job->source, before.pixel), b = luminance(job->source, here.pixel);
        double jump = is_float(job->source->shape.type) ? (float)b - (float)a : b - a;
        if (fabs(jump) > bound(job->source, params->edges))
            return true;
    }
    if (params->length == 0)
        return false;
    uint64_t reach = (uint64_t)rint(params->jitter * params->length);
    return (uint32_t)here.t % params->length ==
           reference_hash(params->seed, here.line, (uint32_t)here.t / params->length) * reach >> 32;
}

static bool is_skipped(const pxw_sort_params *params, stop first)
{
    return (double)reference_hash(params->seed ^ 0x9E3779B9U, first.line, (uint32_t)first.t) <
           rint(params->skip * 0x1p32);
}

static void sort_pixels(sorting *job, const stop *walk, const picture *result)
{
    if (job->params->percentiles)
        find_percentiles(job);
    const picture *source = job->source;
    size_t pixels = shape_pixels(source->shape);
    double *keys = allocate(pixels, sizeof *keys);
    bool *selected = allocate(pixels, sizeof *selected);
    uint32_t *order = allocate(pixels, sizeof *order);
    for (size_t i = 0; i < pixels; i++) {
        uint32_t pixel = order[i] = walk[i].pixel;
        keys[pixel] = job->key_image
                          ? luminance(job->key_image, pixel)
                          : reference_key(source->shape, pixel_of(source, pixel), job->params->key);
        selected[i] = is_selected(job, pixel, keys[pixel]);
    }
    for (size_t start = 0, end = 1; start < pixels; start = end++) {
        while (end < pixels && selected[start] && selected[end] &&
               !is_cut(job, walk[end - 1], walk[end]))
            end++;
        size_t part = (end - start) * (size_t)rint(job->params->amount * 65536) / 65536;
        if (!is_skipped(job->params, walk[start]) && end - start >= job->params->min_length)
            reference_order(&order[start], part, keys, job->params->descending, job->params->nan);
    }
    for (size_t i = 0; i < pixels; i++)
        memcpy(pixel_of(result, walk[i].pixel),
               job->gives_indices ? &order[i] : pixel_of(source, order[i]),
               (size_t)result->shape.channels * sizeof(uint32_t));
    free(keys);
    free(selected);
    free(order);
}

static void sort_each_channel(sorting job, const stop *walk, const picture *result)
{
    shape gray = result->shape;
    gray.channels = 1;
    picture before = picture_make(gray), after = picture_make(gray);
    job.source = &before;
    for (int c = 0; c < result->shape.channels - shape_has_alpha(result->shape); c++) {
        for (uint32_t i = 0; i < shape_pixels(gray); i++)
            before.samples[i] = pixel_of(result, i)[c];
        sort_pixels(&job, walk, &after);
        for (uint32_t i = 0; i < shape_pixels(gray); i++)
            pixel_of(result, i)[c] = after.samples[i];
    }
    picture_free(&before);
    picture_free(&after);
}

static picture sort_batch(const picture *source, const pxw_sort_params *params,
                          const picture *key_image, const picture *mask, const picture *bend,
                          bool gives_indices)
{
    shape gray = {source->shape.width, source->shape.height, 1, source->shape.count, PXW_F32};
    picture results = gives_indices ? picture_make(gray) : picture_copy(source);
    stop *walk = reference_walk(source->shape, params, bend);
    for (int32_t index = 0; index < source->shape.count; index++) {
        picture one = picture_of_batch(source, index), result = picture_of_batch(&results, index);
        picture its_keys = picture_of_batch(key_image ? key_image : source, index);
        picture its_mask = picture_of_batch(mask ? mask : source, index);
        sorting job = {&one, key_image ? &its_keys : NULL, mask ? &its_mask : NULL, params,
                       .gives_indices = gives_indices};
        if (params->each_channel)
            sort_each_channel(job, walk, &result);
        else
            sort_pixels(&job, walk, &result);
    }
    free(walk);
    return results;
}

picture reference_sort(const picture *source, const pxw_sort_params *params,
                       const picture *key_image, const picture *mask, const picture *bend)
{
    return sort_batch(source, params, key_image, mask, bend, false);
}

picture reference_permutation(const picture *source, const pxw_sort_params *params,
                              const picture *key_image, const picture *mask, const picture *bend)
{
    return sort_batch(source, params, key_image, mask, bend, true);
}

picture reference_mask(const picture *source, const pxw_sort_params *params, const picture *mask)
{
    shape gray = {source->shape.width, source->shape.height, 1, source->shape.count, PXW_U8};
    picture result = picture_make(gray);
    uint32_t *next = result.samples;
    for (int32_t index = 0; index < gray.count; index++) {
        picture one = picture_of_batch(source, index);
        picture its_mask = picture_of_batch(mask ? mask : source, index);
        sorting job = {&one, NULL, mask ? &its_mask : NULL, .params = params};
        if (params->percentiles)
            find_percentiles(&job);
        for (uint32_t pixel = 0; pixel < shape_pixels(gray); pixel++)
            *next++ = is_selected(&job, pixel, 0) ? 255 : 0;
    }
    return result;
}
