#include "tools/cli/run/slips.h"

#include "tools/cli/report/messages.h"
#include <math.h>

#define PIECE 4096

/* A few pixels as shares of full scale. */
static pxw_image view_of_floats(float *samples, int32_t width, int32_t channels)
{
    static const pxw_order orders[] = {PXW_GRAY, PXW_GRAY_ALPHA, PXW_RGB, PXW_RGBA};
    return pxw_view_interleaved(samples, width, 1, 0, orders[channels - 1], PXW_F32, PXW_HOST);
}

static bool is_light_and_opaque(const float *pixel, int channels)
{
    double luminance =
        channels < 3 ? pixel[0] : 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
    return luminance >= 0.5 && (channels % 2 || pixel[channels - 1] >= 0.5);
}

static bool may_select(pxw_context *context, const pxw_image *piece)
{
    float samples[PIECE * 4];
    pxw_image floats = view_of_floats(samples, piece->width, piece->channels);
    bool selects = pxw_convert(context, piece, &floats) != PXW_OK;
    for (int x = 0; x < piece->width && !selects; x++)
        selects = is_light_and_opaque(&samples[x * piece->channels], piece->channels);
    return selects;
}

void warn_of_empty_mask(pxw_context *context, const pxw_image *mask, const char *path)
{
    /* Its rows have no gaps, so they can be taken as one. */
    pxw_image row = *mask;
    row.width *= row.height;
    row.height = 1;
    for (int32_t x = 0, width; x < row.width; x += width) {
        width = row.width - x < PIECE ? row.width - x : PIECE;
        pxw_image piece = pxw_view_crop(&row, x, 0, width, 1);
        if (may_select(context, &piece))
            return;
    }
    report_warning(name_of_input(path),
                   "--mask selects nothing: no pixel is half as light as white, and opaque; for a "
                   "mask of zeros and ones, run scale --gain 255 on it first");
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

bool chain_clips(pxw_context *context, const chain *chain, const pxw_image *source)
{
    size_t steps = chain->params.step_count;
    while (steps > 0 && !chain->may_clip[steps - 1])
        steps--;
    float samples[EXTREMES * 4] = {0};
    pxw_image extremes = view_of_floats(samples, EXTREMES, source->channels);
    pxw_type type = source->type;
    if (steps == 0 || !find_extremes(context, source, samples))
        return false;
    for (size_t i = 0; i < steps; i++) {
        if (chain->may_clip[i] &&
            any_clips(samples, EXTREMES * source->channels, &chain->scales[i]))
            return true;
        if (chain->steps[i].kind == PXW_STEP_SORT || i + 1 == steps)
            continue;
        /* Levels are meant to clip, and four pixels do not have the image's percentiles or its
         * selection. */
        if (chain->steps[i].kind == PXW_STEP_MASK || chain->scales[i].levels ||
            !scale_extremes(context, &extremes, type, &chain->scales[i]))
            return false;
        type = chain->scales[i].type;
    }
    return false;
}
