/* Likely mistakes that only the pixels reveal. */
#include "base/check.h"
#include "base/view.h"
#include "options/chain.h"
#include "options/rules.h"
#include <pixweft/statistics.h>
#include <string.h>

static double share_at(const pxw_image *image, int channel, int32_t x, int32_t y)
{
    const char *sample = view_sample(image, channel, x, y);
    uint32_t bits = (uint8_t)*sample;
    uint16_t half;
    if (type_size(image->type) == sizeof half)
        bits = *(uint16_t *)memcpy(&half, sample, sizeof half);
    else if (type_size(image->type) == sizeof bits)
        memcpy(&bits, sample, sizeof bits);
    return (double)sample_widen(bits, image->type) / type_full_scale(image->type);
}

static bool is_light_and_opaque(const pxw_image *image, int32_t x, int32_t y)
{
    double luminance = share_at(image, 0, x, y);
    if (image->channels >= 3)
        luminance = 0.2126 * luminance + 0.7152 * share_at(image, 1, x, y) +
                    0.0722 * share_at(image, 2, x, y);
    return luminance >= 0.5 && (view_alpha(image) == PXW_ALPHA_NONE ||
                                share_at(image, image->channels - 1, x, y) >= 0.5);
}

static bool selects_any(const pxw_image *batch, int32_t spacing)
{
    for (int32_t index = 0; index < view_count(batch); index++) {
        pxw_image image = view_image(batch, index);
        for (int64_t y = 0; y < image.height; y += spacing)
            for (int64_t x = 0; x < image.width; x += spacing)
                if (is_light_and_opaque(&image, (int32_t)x, (int32_t)y))
                    return true;
    }
    return false;
}

void pxw_warn_of_image(const pxw_front_end *front_end, const pxw_value *value)
{
    fault unheard;
    if (!value || !value->option || !row_of(value->option)->selects ||
        check_view(&unheard, "image", value->image) != PXW_OK || value->image->memory == PXW_CUDA ||
        view_is_yuv(value->image))
        return;
    /* A coarse look settles most masks at a small share of the cost. */
    if (!selects_any(value->image, 32) && !selects_any(value->image, 1))
        warn_of_slip(front_end,
                     "%s selects nothing: no pixel is half as light as white, and opaque; for a "
                     "mask of zeros and ones, scale it by a gain of 255 first",
                     value->option->name);
}

/* A sort keeps each channel's values and a scale keeps or reverses their order. So four pixels
 * can go through the chain in place of the image: the least, the greatest, infinity and NaN. */
enum {
    EXTREMES = 4
};

static bool find_extremes(pxw_context *context, const pxw_image *source, float *samples)
{
    pxw_statistics statistics;
    if (pxw_measure(context, source, &statistics) != PXW_OK)
        return false;
    for (int c = 0; c < source->channels; c++) {
        const pxw_channel_statistics *found = &statistics.channel[c];
        double extremes[EXTREMES] = {found->min, found->max,
                                     found->infinities ? INFINITY : found->max,
                                     found->nans ? NAN : found->max};
        for (int i = 0; i < EXTREMES; i++)
            samples[i * source->channels + c] =
                (float)(extremes[i] / type_full_scale(source->type));
    }
    return true;
}

/* Scales them as they would be from samples of type `from`, and brings them back to floats. */
static bool scale_extremes(pxw_context *context, const pxw_image *extremes, pxw_type from,
                           const pxw_scale_params *scale)
{
    pxw_scale_params to_stored, to_floats;
    pxw_scale_params_init(&to_stored, sizeof to_stored);
    pxw_scale_params_init(&to_floats, sizeof to_floats);
    to_stored.type = from;
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = (pxw_step[]){
        {PXW_STEP_SCALE, &to_stored}, {PXW_STEP_SCALE, scale}, {PXW_STEP_SCALE, &to_floats}};
    params.step_count = 3;
    pxw_plan *plan;
    bool done = pxw_plan_create(context, extremes, extremes, &params, &plan) == PXW_OK &&
                pxw_plan_run(plan, extremes, extremes) == PXW_OK;
    pxw_plan_destroy(plan);
    return done;
}

static bool any_clips(const float *samples, int count, const pxw_scale_params *scale)
{
    for (int at = 0; at < count; at++) {
        double sample = isnan(samples[at]) && scale->fill_nan ? scale->nan_fill : samples[at];
        if (!(sample >= 0 && sample <= 1))
            return true;
    }
    return false;
}

static bool clips(pxw_context *context, const fitted_chain *chain, const pxw_image *source)
{
    static const pxw_order orders[] = {PXW_GRAY, PXW_GRAY_ALPHA, PXW_RGB, PXW_RGBA};
    float samples[EXTREMES * 4] = {0};
    pxw_image extremes = pxw_view_interleaved(samples, EXTREMES, 1, 0, orders[source->channels - 1],
                                              PXW_F32, PXW_HOST);
    pxw_type type = source->type;
    size_t steps = chain->shown.step_count;
    while (!chain->fitted[steps - 1].may_clip)
        steps--;
    if (!find_extremes(context, source, samples))
        return false;
    for (size_t i = 0; i < steps; i++) {
        const fitted_step *step = &chain->fitted[i];
        const pxw_scale_params *scale = &step->draft.scale.params;
        if (step->may_clip && any_clips(samples, EXTREMES * source->channels, scale))
            return true;
        if (step->keeps_values || i + 1 == steps)
            continue;
        /* Levels are meant to clip, and four pixels do not have the image's percentiles, its
         * luminance or its selection. */
        if (chain->steps[i].kind != PXW_STEP_SCALE || scale->levels ||
            scale->channels != source->channels || !scale_extremes(context, &extremes, type, scale))
            return false;
        type = scale->type;
    }
    return false;
}

void pxw_warn_of_clipping(pxw_context *context, const pxw_front_end *front_end,
                          const pxw_chain *chain, const pxw_image *source)
{
    fault unheard;
    if (!chain || !chain->may_clip || check_view(&unheard, "source", source) != PXW_OK)
        return;
    for (int32_t index = 0; index < view_count(source); index++) {
        pxw_image image = view_image(source, index);
        if (clips(context, (const fitted_chain *)chain, &image)) {
            warn_of_slip(front_end, "convert clips values outside 0 to 1, and makes NaNs 0; scale "
                                    "can bring them into range");
            return;
        }
    }
}
