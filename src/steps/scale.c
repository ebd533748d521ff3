/* A gain and an offset for each channel, and a change of type. */
#include "base/params.h"
#include "steps/step.h"

ASSERT_ENDS_WITH(pxw_scale_params, unused);

void pxw_scale_params_init(pxw_scale_params *params, size_t size)
{
    static const pxw_scale_params defaults = {.size = sizeof defaults, .gain = {1, 1, 1, 1}};
    params_init(params, size, &defaults);
}

static pxw_status read_scale(fault *fault, const void *given, step *step)
{
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    TRY(params_read(fault, "pxw_scale_params", &params, given));
    if (params.type != PXW_TYPE_AUTO && !traits_of_type(params.type).exists)
        return REFUSE(fault, "type is %d, which is not a sample type", params.type);
    backend_job *job = &step->job;
    pxw_type from = job->source.type, to = params.type ? params.type : job->destination.type;
    scale_stage *stage = &job->chain.stage[job->chain.stage_count++];
    stage->type = job->destination.type = to;
    for (int c = 0; c < 4; c++) {
        bool used = c < job->source.channels;
        double gain = used ? params.gain[c] : 1, offset = used ? params.offset[c] : 0;
        float factor = (float)(gain * type_full_scale(to) / type_full_scale(from));
        float addend = (float)(offset * type_full_scale(to));
        if (!isfinite(factor) || !isfinite(addend))
            return REFUSE(fault, "%s[%d] %s", isfinite(factor) ? "offset" : "gain", c,
                          isfinite(isfinite(factor) ? offset : gain) ? "is too large for a float"
                                                                     : "must be finite");
        stage->factor[c] = factor;
        stage->addend[c] = addend == 0 ? -0.0F : addend;
        job->chain.copied[c] = factor == 1 && addend == 0 && to == from;
    }
    return PXW_OK;
}

static void explain_scale(FILE *out, const backend_job *job)
{
    if (job->chain.stage_count > 1)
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
    }
}

const step_type scale_step = {.read = read_scale, .converts = true, .explain = explain_scale};
