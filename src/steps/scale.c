/* A gain and an offset for each channel, with curves around them, and a change of type. */
#include "base/check.h"
#include "base/params.h"
#include "steps/step.h"

ASSERT_ENDS_WITH(pxw_scale_params, to_srgb);

void pxw_scale_params_init(pxw_scale_params *params, size_t size)
{
    static const pxw_scale_params defaults = {
        .size = sizeof defaults, .gain = {1, 1, 1, 1}, .high_percent = 100};
    params_init(params, size, &defaults);
}

static pxw_status read_stage(fault *fault, const pxw_scale_params *params, backend_job *job)
{
    pxw_type from = job->source.type;
    pixel_format result = view_format(&job->destination);
    scale_stage *stage = &job->chain.stage[job->chain.stage_count++];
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
        stage->curved[c] = (stage->decodes || stage->encodes) && c < format_colours(result);
        stage_set_gain(stage, c, from, gain, offset);
        bool gain_fits = isfinite(stage->factor[c]);
        if (!gain_fits || !isfinite(stage->addend[c]))
            return REFUSE(fault, "%s[%d] %s", gain_fits ? "offset" : "gain", c,
                          isfinite(gain_fits ? offset : gain) ? "is too large for a float"
                                                              : "must be finite");
        job->chain.copied[c] = stage_copies(stage, c, from);
    }
    return PXW_OK;
}

static pxw_status read_levels(fault *fault, const pxw_scale_params *params, step *step)
{
    backend_job *job = &step->job;
    bool scales = params->from_srgb || params->to_srgb;
    for (int c = 0; c < job->source.channels; c++)
        scales |= params->gain[c] != 1 || params->offset[c] != 0;
    if (scales)
        return REFUSE(fault, "levels contradicts a gain, an offset, from_srgb and to_srgb");
    if (!(params->low_percent >= 0 && params->low_percent < params->high_percent &&
          params->high_percent <= 100))
        return REFUSE(fault, "levels needs 0 <= low_percent < high_percent <= 100");
    if (!map_keeps_channels(job))
        return REFUSE(fault,
                      "levels keeps the channels and reads no YUV: convert the source first");
    job->kind = JOB_LEVELS;
    job->percent[0] = params->low_percent;
    job->percent[1] = params->high_percent;
    step->needs_image = true;
    return PXW_OK;
}

static pxw_status read_scale(fault *fault, const void *given, step *step)
{
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    TRY(params_read(fault, "pxw_scale_params", &params, given));
    if (params.type != PXW_TYPE_AUTO && !traits_of_type(params.type).exists)
        return REFUSE(fault, "type is %d, which is not a sample type", params.type);
    TRY(check_enum(fault, "channels", (unsigned)params.channels, 0, 4));
    pxw_image *result = &step->job.destination;
    result->type = params.type ? params.type : result->type;
    result->channels = params.channels ? params.channels : result->channels;
    TRY(read_stage(fault, &params, &step->job));
    return params.levels ? read_levels(fault, &params, step) : PXW_OK;
}

static void explain_scale(FILE *out, const backend_job *job)
{
    if (job->kind == JOB_LEVELS)
        (void)fputs("levels", out);
    else if (job->chain.stage_count > 1)
        (void)fprintf(out, "%d scales fused", job->chain.stage_count);
    else
        (void)fputs(job->chain.stage_count ? "scale" : "copy", out);
}

void map_move_channel(backend_job *job, int to, int from)
{
    job->source.channel[to] = job->source.channel[from];
    job->destination.channel[to] = job->destination.channel[from];
    job->chain.copied[to] = job->chain.copied[from];
    for (int s = 0; s < job->chain.stage_count; s++) {
        job->chain.stage[s].factor[to] = job->chain.stage[s].factor[from];
        job->chain.stage[s].addend[to] = job->chain.stage[s].addend[from];
        job->chain.stage[s].curved[to] = job->chain.stage[s].curved[from];
    }
}

const step_type scale_step = {.read = read_scale, .converts = true, .explain = explain_scale};
