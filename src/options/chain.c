/* Fits written steps to an image. Each step's input is what the plan says the last one makes. */
#include "options/chain.h"

#include "api/context.h"
#include "base/check.h"
#include "base/float_mode.h"
#include "base/params.h"
#include "base/view.h"
#include "options/rules.h"
#include <stdlib.h>

/* A conversion may come before the written steps, and another after them. */
#define ADDED_STEPS 2

void pxw_chain_params_init(pxw_chain_params *params, size_t size)
{
    static const pxw_chain_params defaults = {.size = sizeof defaults, .max_pixels = INT32_MAX};
    params_init(params, size, &defaults);
}

static pxw_status reworded(pxw_context *context, const pxw_front_end *front_end, pxw_status status)
{
    if (status != PXW_OK)
        reword(front_end, fault_of(context)->message);
    return status;
}

pxw_status pxw_check_step(pxw_context *context, const pxw_front_end *front_end,
                          const pxw_written_step *step)
{
    draft draft;
    if (!context)
        return PXW_ERROR_ARGUMENT;
    return reworded(context, front_end,
                    read_written_step(fault_of(context), front_end, step, NULL, &draft));
}

static pxw_status shape_after(pxw_context *context, const pxw_step *steps, size_t count,
                              pxw_image source, pxw_image *shape)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = count;
    return pxw_result_shape(context, &source, &params, shape);
}

static pxw_status append(pxw_context *context, fitted_chain *chain, pxw_step_kind kind,
                         const fitted_step *step)
{
    pxw_chain *shown = &chain->shown;
    size_t at = shown->step_count++;
    chain->fitted[at] = *step;
    chain->steps[at] = (pxw_step){kind, &chain->fitted[at].draft};
    shown->outline = (shown->outline * 1021 + kind) * 1021 + (uint64_t)step->variant;
    shown->table_size += step->table_size;
    shown->recolours |= step->recolours;
    shown->may_clip |= step->may_clip;
    return shape_after(context, &chain->steps[at], 1, shown->result, &shown->result);
}

static pxw_status append_conversion(pxw_context *context, fitted_chain *chain, int32_t channels,
                                    pxw_type type)
{
    fitted_step step = {*scale_rows.defaults, .takes_yuv = true};
    step.draft.scale.params.channels = channels;
    step.draft.scale.params.type = type;
    return append(context, chain, PXW_STEP_SCALE, &step);
}

static pxw_status append_written(pxw_context *context, fitted_chain *chain, const fitting *fitting,
                                 const pxw_written_step *written, bool reads_yuv)
{
    fitted_step step = {0};
    if (chain->shown.unique)
        return REFUSE(fault_of(context), "unique must be the last step of a chain");
    TRY(read_written_step(fault_of(context), fitting->front_end, written, fitting->input,
                          &step.draft));
    const step_rows *rows = rows_of(written->info);
    if (rows->fit)
        IN_DEFAULT_FLOAT_MODE(rows->fit(fitting, &step));
    if (reads_yuv && !step.takes_yuv)
        TRY(append_conversion(context, chain, fitting->input->channels, fitting->input->type));
    if (rows->kind)
        return append(context, chain, rows->kind, &step);
    chain->fitted[chain->shown.step_count] = step;
    chain->shown.unique = &chain->fitted[chain->shown.step_count].draft.unique;
    return PXW_OK;
}

static pxw_status fit(pxw_context *context, const pxw_front_end *front_end, const pxw_image *source,
                      const pxw_chain_params *params, fitted_chain *chain)
{
    pxw_chain *shown = &chain->shown;
    const pxw_image *destination = params->destination;
    shown->result = view_shape(source);
    shown->result.images = NULL;
    if (params->channels && params->channels != source->channels)
        TRY(append_conversion(context, chain, params->channels, source->type));
    for (size_t i = 0; i < params->step_count; i++) {
        bool last = i + 1 == params->step_count;
        fitting fitting = {front_end, &shown->result,
                           last && destination ? destination->type : PXW_TYPE_AUTO};
        TRY(append_written(context, chain, &fitting, &params->steps[i],
                           shown->step_count == 0 && view_is_yuv(source)));
        if ((int64_t)view_pixels(&shown->result) > params->max_pixels && !view_is_ragged(source))
            return FAIL(fault_of(context), PXW_ERROR_LIMIT,
                        "%s would make %dx%d, more than the %lld pixels that --max-pixels allows",
                        params->steps[i].info->name, shown->result.width, shown->result.height,
                        (long long)params->max_pixels);
    }
    if (shown->step_count == 0 && view_is_yuv(source))
        TRY(append_conversion(context, chain, source->channels, source->type));
    bool writes_yuv = params->step_count > 0 && shown->step_count > 0 &&
                      chain->fitted[shown->step_count - 1].takes_yuv;
    if (destination && view_is_yuv(destination) && !shown->unique &&
        (!writes_yuv || destination->channels != shown->result.channels))
        TRY(append_conversion(context, chain, destination->channels, destination->type));
    /* The steps have taken the largest size, so all that they can refuse now is that sizes differ.
     */
    if (view_is_ragged(source))
        shown->image_by_image = shape_after(context, shown->steps, shown->step_count, *source,
                                            &shown->result) == PXW_ERROR_ARGUMENT;
    return PXW_OK;
}

pxw_status pxw_chain_create(pxw_context *context, const pxw_front_end *front_end,
                            const pxw_image *source, const pxw_chain_params *params,
                            const pxw_chain **chain)
{
    if (chain)
        *chain = NULL;
    if (!context)
        return PXW_ERROR_ARGUMENT;
    fault *fault = fault_of(context);
    pxw_chain_params ours;
    pxw_chain_params_init(&ours, sizeof ours);
    TRY(params_read(fault, "pxw_chain_params", &ours, params));
    TRY(check_shape(fault, "source", source));
    if (!chain || (ours.step_count > 0 && !ours.steps))
        return REFUSE(fault, "%s is NULL", chain ? "steps" : "chain");
    if (ours.step_count > UINT16_MAX)
        return REFUSE(fault, "step_count is %zu, which no plan can take", ours.step_count);
    size_t room = ours.step_count + ADDED_STEPS;
    fitted_chain *made = malloc(sizeof *made + room * (sizeof(fitted_step) + sizeof(pxw_step)));
    if (!made)
        return OUT_OF_MEMORY(fault);
    made->steps = (pxw_step *)(made->fitted + room);
    made->shown = (pxw_chain){.steps = made->steps};
    pxw_status status = fit(context, front_end, source, &ours, made);
    if (status == PXW_OK)
        *chain = &made->shown;
    else
        free(made);
    return reworded(context, front_end, status);
}

void pxw_chain_destroy(const pxw_chain *chain)
{
    free((void *)chain);
}
