/* The reference's lines and spans. */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A pixel, the line that it is on and its position there. */
typedef struct stop {
    uint32_t pixel, t;
    int32_t line;
} stop;

typedef struct sorting {
    const picture *source, *key_image, *mask;
    const pxw_sort_params *params;
    bool gives_indices; /* In place of the pixels. */
} sorting;

typedef struct heading {
    bool steep, forward;
    int64_t slope;
} heading;

static heading heading_of(const pxw_sort_params *params)
{
    double degrees = params->along == PXW_ALONG_ROWS      ? 0
                     : params->along == PXW_ALONG_COLUMNS ? 270
                                                          : fmod(params->degrees, 360);
    if (degrees < 0)
        degrees += 360;
    double radians = degrees * M_PI / 180;
    if (degrees <= 45 || degrees >= 315 || fabs(degrees - 180) <= 45)
        return (heading){false, fabs(degrees - 180) > 90, llrint(65536 * tan(radians))};
    return (heading){true, degrees > 180, llrint(65536 / tan(radians))};
}

static stop stop_at(shape shape, heading heading, int32_t t, int32_t across)
{
    int32_t along = heading.forward ? t : (heading.steep ? shape.height : shape.width) - 1 - t;
    int32_t x = heading.steep ? across : along, y = heading.steep ? along : across;
    double shift = floor((double)(along * heading.slope + 32768) / 65536);
    return (stop){(uint32_t)(y * shape.width + x), (uint32_t)t, across + (int32_t)shift};
}

/* Every pixel, line after line. */
static stop *walk_lines(shape shape, const pxw_sort_params *params)
{
    stop *walk = allocate(shape_pixels(shape), sizeof *walk);
    if (params->along == PXW_ALONG_IMAGE) {
        for (uint32_t i = 0; i < shape_pixels(shape); i++)
            walk[i] = (stop){i, i, 0};
        return walk;
    }
    heading heading = heading_of(params);
    int32_t length = heading.steep ? shape.height : shape.width;
    int32_t breadth = heading.steep ? shape.width : shape.height;
    /* Lines are numbered from above -length to below breadth + length. */
    size_t lines = 2 * (size_t)length + (size_t)breadth;
    size_t *next = allocate(lines + 1, sizeof *next);
    for (int32_t t = 0; t < length; t++)
        for (int32_t across = 0; across < breadth; across++)
            next[stop_at(shape, heading, t, across).line + length + 1]++;
    for (size_t line = 1; line < lines; line++)
        next[line] += next[line - 1];
    for (int32_t t = 0; t < length; t++)
        for (int32_t across = 0; across < breadth; across++) {
            stop here = stop_at(shape, heading, t, across);
            walk[next[here.line + length]++] = here;
        }
    free(next);
    return walk;
}

static uint32_t mix(uint32_t h)
{
    h = (h ^ h >> 16) * 0x85EBCA6BU;
    h = (h ^ h >> 13) * 0xC2B2AE35U;
    return h ^ h >> 16;
}

static uint64_t hash(uint32_t seed, int32_t line, uint32_t position)
{
    return mix(mix(mix(seed) + (uint32_t)line) + position);
}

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

static bool is_selected(const sorting *job, uint32_t pixel, double key)
{
    const pxw_sort_params *params = job->params;
    bool selected = !job->mask || mask_selects(job->mask, pixel);
    if (params->threshold) {
        double level = luminance(job->source, pixel);
        selected = selected && level >= bound(job->source, params->low) &&
                   level <= bound(job->source, params->high);
    }
    return selected != params->invert && !(params->nan == PXW_NAN_KEEP && isnan(key));
}

static bool is_cut(const sorting *job, stop before, stop here)
{
    const pxw_sort_params *params = job->params;
    if (before.line != here.line)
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
    return here.t % params->length ==
           hash(params->seed, here.line, here.t / params->length) * reach >> 32;
}

static bool is_skipped(const pxw_sort_params *params, stop first)
{
    return (double)hash(params->seed ^ 0x9E3779B9U, first.line, first.t) <
           rint(params->skip * 0x1p32);
}

static void sort_pixels(const sorting *job, const stop *walk, const picture *result)
{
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
        if (!is_skipped(job->params, walk[start]))
            reference_order(&order[start], end - start, keys, job->params->descending,
                            job->params->nan);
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
                          const picture *key_image, const picture *mask, bool gives_indices)
{
    shape gray = {source->shape.width, source->shape.height, 1, source->shape.count, PXW_F32};
    picture results = gives_indices ? picture_make(gray) : picture_copy(source);
    stop *walk = walk_lines(source->shape, params);
    for (int32_t index = 0; index < source->shape.count; index++) {
        picture one = picture_of_batch(source, index), result = picture_of_batch(&results, index);
        picture its_keys = picture_of_batch(key_image ? key_image : source, index);
        picture its_mask = picture_of_batch(mask ? mask : source, index);
        sorting job = {&one, key_image ? &its_keys : NULL, mask ? &its_mask : NULL, params,
                       gives_indices};
        if (params->each_channel)
            sort_each_channel(job, walk, &result);
        else
            sort_pixels(&job, walk, &result);
    }
    free(walk);
    return results;
}

picture reference_sort(const picture *source, const pxw_sort_params *params,
                       const picture *key_image, const picture *mask)
{
    return sort_batch(source, params, key_image, mask, false);
}

picture reference_permutation(const picture *source, const pxw_sort_params *params,
                              const picture *key_image, const picture *mask)
{
    return sort_batch(source, params, key_image, mask, true);
}
