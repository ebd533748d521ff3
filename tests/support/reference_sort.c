/* The reference's selections and spans. */
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct sorting {
    const picture *source, *key_image, *mask, *protect;
    const pxw_sort_params *params;
    bool gives_indices; /* In place of the pixels. */
    picture means;      /* What selections and edges read. */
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

static bool is_light(const pxw_sort_params *params, const picture *mask, stop at)
{
    if (!params->soft)
        return mask_selects(mask, at.pixel);
    shape one = {1, 1, mask->shape.channels, 1, PXW_U16};
    uint32_t deep[4] = {0};
    for (int c = 0; c < one.channels; c++)
        deep[c] = sample_bits(PXW_U16, sample_value(mask->shape.type, pixel_of(mask, at.pixel)[c]) *
                                           (float)(65535 / full_scale(mask->shape.type)));
    double lightness = fmin(floor(reference_luminance(one, deep) / 5000),
                            shape_has_alpha(one) ? deep[one.channels - 1] : 65535);
    uint64_t lot =
        reference_hash(params->seed ^ 0x85EBCA6BU, reference_group(at.line, params->grain), 0);
    return lightness > (double)(lot * 65535 >> 32);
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
        if (!isnan(levels[i] = luminance(&job->means, i)))
            order[count++] = i;
    reference_order(order, count, levels, false, PXW_NAN_LAST);
    double last = (double)count - 1;
    job->low = count ? levels[order[(size_t)(job->params->low_percent * last / 100)]] : NAN;
    job->high = count ? levels[order[(size_t)(job->params->high_percent * last / 100)]] : NAN;
    free(levels);
    free(order);
}

/* Leaves `means` to be freed. */
static void look_at_source(sorting *job)
{
    job->means = reference_cell_means(job->source, job->params->grain);
    if (job->params->percentiles)
        find_percentiles(job);
}

static bool is_selected(const sorting *job, stop at, double key)
{
    const pxw_sort_params *params = job->params;
    uint32_t pixel = at.pixel;
    if (job->protect && is_light(params, job->protect, at))
        return false;
    bool selected = !job->mask || is_light(params, job->mask, at);
    if (params->threshold) {
        double level = luminance(&job->means, pixel);
        selected = selected && level >= bound(job->source, params->low) &&
                   level <= bound(job->source, params->high);
    }
    for (int i = 0; i < params->select_count; i++)
        selected = selected && is_in_range(&job->means, pixel, params->select[i]);
    if (params->percentiles)
        selected = selected && luminance(&job->means, pixel) >= job->low &&
                   luminance(&job->means, pixel) <= job->high;
    return selected != params->invert && !(params->nan == PXW_NAN_KEEP && isnan(key));
}

static bool is_cut(const sorting *job, stop before, stop here)
{
    const pxw_sort_params *params = job->params;
    if (before.line != here.line || here.after_gap)
        return true;
    if (params->edges < INFINITY) {
        double a = luminance(&job->means, before.pixel), b = luminance(&job->means, here.pixel);
        double jump = is_float(job->source->shape.type) ? (float)b - (float)a : b - a;
        if (fabs(jump) > bound(job->source, params->edges))
            return true;
    }
    if (params->length == 0)
        return false;
    uint64_t reach = (uint64_t)rint(params->jitter * params->length);
    int32_t group = reference_group(here.line, params->grain);
    return (uint32_t)here.t % params->length ==
           reference_hash(params->seed, group, (uint32_t)here.t / params->length) * reach >> 32;
}

static bool is_skipped(const pxw_sort_params *params, stop first)
{
    int32_t group = reference_group(first.line, params->grain);
    return (double)reference_hash(params->seed ^ 0x9E3779B9U, group, (uint32_t)first.t) <
           rint(params->skip * 0x1p32);
}

static void sort_pixels(sorting *job, const stop *walk, const picture *result)
{
    look_at_source(job);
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
        selected[i] = is_selected(job, walk[i], keys[pixel]);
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
    picture_free(&job->means);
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

/* That of one image of a batch, at the source's size. It has no samples if there is no guide. */
static picture fitted(const picture *guide, shape source, int32_t index)
{
    if (!guide)
        return (picture){.samples = NULL};
    picture one = picture_of_batch(guide, index);
    if (one.shape.width == source.width && one.shape.height == source.height)
        return picture_copy(&one);
    return reference_resize(&one, (pxw_size){source.width, source.height}, PXW_FILTER_BILINEAR,
                            shape_has_alpha(one.shape));
}

static void draw_selection(sorting *job, const picture *result)
{
    look_at_source(job);
    for (uint32_t pixel = 0; pixel < shape_pixels(result->shape); pixel++)
        result->samples[pixel] = is_selected(job, (stop){.pixel = pixel}, 0) ? 255 : 0;
    picture_free(&job->means);
}

typedef enum task {
    MOVE_PIXELS,
    FIND_INDICES,
    DRAW_SELECTION
} task;

static void do_batch(const picture *source, const pxw_sort_params *params, guide_pictures guides,
                     const stop *walk, const picture *results, task task)
{
    for (int32_t index = 0; index < source->shape.count; index++) {
        picture one = picture_of_batch(source, index), result = picture_of_batch(results, index);
        picture keys = fitted(guides.key_image, one.shape, index);
        picture mask = fitted(guides.mask, one.shape, index);
        picture protect = fitted(guides.protect, one.shape, index);
        sorting job = {&one,
                       guides.key_image ? &keys : NULL,
                       guides.mask ? &mask : NULL,
                       guides.protect ? &protect : NULL,
                       params,
                       .gives_indices = task == FIND_INDICES};
        if (task == DRAW_SELECTION)
            draw_selection(&job, &result);
        else if (params->along == PXW_ALONG_FLOW)
            reference_flow(&one, params,
                           (guide_pictures){job.key_image, job.mask, job.protect, NULL}, &result,
                           job.gives_indices);
        else if (params->each_channel)
            sort_each_channel(job, walk, &result);
        else
            sort_pixels(&job, walk, &result);
        picture_free(&keys);
        picture_free(&mask);
        picture_free(&protect);
    }
}

static picture gray_like(const picture *source, pxw_type type)
{
    return picture_make(
        (shape){source->shape.width, source->shape.height, 1, source->shape.count, type});
}

static picture sort_batch(const picture *source, const pxw_sort_params *params,
                          guide_pictures guides, bool gives_indices)
{
    picture results = gives_indices ? gray_like(source, PXW_F32) : picture_copy(source);
    picture bend = fitted(guides.bend, source->shape, 0);
    stop *walk = reference_walk(source->shape, params, guides.bend ? &bend : NULL);
    do_batch(source, params, guides, walk, &results, gives_indices ? FIND_INDICES : MOVE_PIXELS);
    free(walk);
    picture_free(&bend);
    return results;
}

picture reference_sort(const picture *source, const pxw_sort_params *params, guide_pictures guides)
{
    picture result = sort_batch(source, params, guides, false);
    reference_mix(source, &result, params->mix);
    return result;
}

picture reference_permutation(const picture *source, const pxw_sort_params *params,
                              guide_pictures guides)
{
    return sort_batch(source, params, guides, true);
}

picture reference_mask(const picture *source, const pxw_sort_params *params, guide_pictures guides)
{
    pxw_sort_params hard = *params;
    hard.soft = false;
    picture result = gray_like(source, PXW_U8);
    do_batch(source, &hard, guides, NULL, &result, DRAW_SELECTION);
    return result;
}
