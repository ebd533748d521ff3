/* A gain and an offset for each channel, with sRGB around them, and a change of type and channels.
 * It is a map, unless `levels` has the gains found in each image first. */
#include "options/params.h"
#include "steps/map.h"

static pxw_status read_stage(fault *fault, const pxw_scale_params *params, pxw_type from,
                             pixel_format result, scale_stage *stage)
{
    *stage = (scale_stage){.type = result.type,
                           .fill = (float)(params->nan_fill * type_full_scale(result.type)),
                           .fills = params->fill_nan && type_is_float(from),
                           .decodes = params->from_srgb,
                           .encodes = params->to_srgb};
    if (params->fill_nan && !isfinite(stage->fill))
        return REFUSE(fault, "nan_fill must be finite, and not too large for a float");
    for (int c = 0; c < 4; c++) {
        bool used = c < result.channels;
        double gain = used ? params->gain[c] : 1, offset = used ? params->offset[c] : 0;
        stage->in_shares[c] = (stage->decodes || stage->encodes) && c < format_colours(result);
        stage_set_gain(stage, c, from, gain, offset);
        bool gain_fits = isfinite(stage->factor[c]);
        if (!gain_fits || !isfinite(stage->addend[c]))
            return REFUSE(fault, "%s[%d] %s", gain_fits ? "offset" : "gain", c,
                          isfinite(gain_fits ? offset : gain) ? "is too large for a float"
                                                              : "must be finite");
    }
    return PXW_OK;
}

/* Whether it is all one if colours are multiplied by alpha before the scale or after it. */
static bool only_gains_colours(const pxw_scale_params *params, int channels)
{
    bool only = !params->levels && !params->fill_nan && !params->from_srgb && !params->to_srgb;
    for (int c = 0; c < channels; c++)
        only &= params->offset[c] == 0;
    return only && params->gain[channels - 1] == 1;
}

typedef struct weighing {
    bool divides, multiplies;
} weighing;

static weighing weighing_for(const pxw_scale_params *params, const step_images *images)
{
    pxw_alpha from = view_alpha(&images->source), to = view_alpha(&images->result);
    bool as_stored = to == PXW_ALPHA_PREMULTIPLIED && from != PXW_ALPHA_STRAIGHT &&
                     only_gains_colours(params, images->result.channels);
    return (weighing){from == PXW_ALPHA_PREMULTIPLIED && to != PXW_ALPHA_NONE && !as_stored,
                      to == PXW_ALPHA_PREMULTIPLIED && !as_stored};
}

static pxw_status relay_levels(const step *step, relay *relay, const step_images *images)
{
    const levels_rules *rules = &step->rules.levels;
    levels_job job = {{images->source, images->result, .list = &rules->list},
                      rules->channels,
                      {rules->percent[0], rules->percent[1]},
                      rules->linked};
    if (rules->divides) {
        map_list list;
        map_begin(&list, &images->source);
        map_divide_by_alpha(&list);
        pxw_image floats = view_shape(&images->source);
        floats.type = list.format.type;
        job.map.source = relay_take(relay, &floats, PXW_PLANAR);
        TRY(relay_map(relay, &(map_job){images->source, job.map.source, .list = &list}));
    }
    return relay_job(relay, 0, (backend_job){JOB_LEVELS, .levels = &job});
}

static void explain_levels(FILE *out, const step *step)
{
    (void)step;
    (void)fputs("levels", out);
}

static const step_type levels_step = {.relay = relay_levels, .explain = explain_levels};

static pxw_status read_levels(fault *fault, const pxw_scale_params *params, step *step)
{
    const pxw_image *source = &step->images.source, *result = &step->images.result;
    if (source->channels != result->channels || view_is_yuv(source))
        return REFUSE(fault,
                      "levels keeps the channels and reads no YUV: convert the source first");
    weighing weighing = weighing_for(params, &step->images);
    levels_rules *rules = &step->rules.levels;
    *rules =
        (levels_rules){.list.format = {weighing.divides ? PXW_F32 : source->type, source->channels},
                       .channels = view_channels_but_alpha(source),
                       .percent = {params->low_percent, params->high_percent},
                       .linked = params->linked,
                       .divides = weighing.divides};
    if (rules->linked && view_pixels(source) > UINT32_MAX / (uint32_t)rules->channels)
        return REFUSE(fault, "linked levels can count at most 2^32 - 1 samples of an image");
    map_operation *stretch = map_append(&rules->list, MAP_SCALE, view_format(result));
    TRY(read_stage(fault, params, stretch->from.type, stretch->to, &stretch->scale));
    if (weighing.multiplies)
        map_multiply_by_alpha(&rules->list);
    map_end(&rules->list, source, result);
    step->type = &levels_step;
    return PXW_OK;
}

static pxw_status read_scale(fault *fault, const void *given, step *step)
{
    pxw_image *source = &step->images.source, *result = &step->images.result;
    pxw_scale_params params;
    TRY(read_scale_params(fault, given, source, &params));
    result->type = params.type ? params.type : result->type;
    result->channels = params.channels ? params.channels : result->channels;
    if (params.levels)
        return read_levels(fault, &params, step);

    weighing weighing = weighing_for(&params, &step->images);
    map_list *list = &step->rules.map;
    scale_stage stage;
    map_begin(list, source);
    map_change_channels(list, result->channels);
    if (weighing.divides)
        map_divide_by_alpha(list);
    TRY(read_stage(fault, &params, list->format.type, view_format(result), &stage));
    map_scale(list, &stage);
    if (weighing.multiplies)
        map_multiply_by_alpha(list);
    map_end(list, source, result);
    step_become_map(step);
    return PXW_OK;
}

const step_type scale_step = {.read = read_scale, .converts = true, .reads_yuv = true};
