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
    fitted_step read;
    if (!context)
        return PXW_ERROR_ARGUMENT;
    return reworded(context, front_end,
                    read_written_step(fault_of(context), front_end, step, NULL, &read));
}

static pxw_plan_params plan_of(const pxw_step *steps, size_t count)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = count;
    return params;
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
    shown->moves |= kind == PXW_STEP_RESIZE || kind == PXW_STEP_CROP || kind == PXW_STEP_PAD ||
                    kind == PXW_STEP_FLIP || kind == PXW_STEP_ROTATE;
    shown->may_clip |= step->may_clip;
    pxw_plan_params alone = plan_of(&chain->steps[at], 1);
    pxw_image input = shown->result;
    return pxw_result_shape(context, &input, &alone, &shown->result);
}

static pxw_status append_conversion(pxw_context *context, fitted_chain *chain, int32_t channels,
                                    pxw_type type)
{
    fitted_step step = {*scale_rows.defaults, .reads_yuv = true, .writes_yuv = true};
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
    TRY(read_written_step(fault_of(context), fitting->front_end, written, fitting->input, &step));
    const step_rows *rows = rows_of(written->info);
    if (rows->fit)
        IN_DEFAULT_FLOAT_MODE(rows->fit(fitting, &step));
    if (reads_yuv && !step.reads_yuv)
        TRY(append_conversion(context, chain, fitting->input->channels, fitting->input->type));
    if (rows->kind)
        return append(context, chain, rows->kind, &step);
    chain->fitted[chain->shown.step_count] = step;
    chain->shown.unique = &chain->fitted[chain->shown.step_count].draft.unique;
    return PXW_OK;
}

static pxw_status check_limit(fault *fault, const pxw_chain_params *params, const char *maker,
                              int32_t width, int32_t height)
{
    if ((int64_t)width * height <= params->max_pixels)
        return PXW_OK;
    return FAIL(fault, PXW_ERROR_LIMIT,
                "%s would make %dx%d, more than the %lld pixels that --max-pixels allows", maker,
                width, height, (long long)params->max_pixels);
}

static bool has_values_by_image(const pxw_chain_params *params)
{
    for (size_t i = 0; i < params->step_count; i++)
        for (size_t v = 0; v < params->steps[i].value_count; v++)
            if (params->steps[i].values[v].option->kind == PXW_VALUE_PER_IMAGE)
                return true;
    return false;
}

/* Refuses a size in percent whose step has inputs of other sizes than the one it was fitted to. */
static pxw_status check_shares(pxw_context *context, const pxw_image *source,
                               const fitted_chain *chain, pxw_size *sizes)
{
    for (size_t i = 0; i < chain->shown.step_count; i++) {
        if (chain->fitted[i].side == 0)
            continue;
        pxw_plan_params before = plan_of(chain->steps, i);
        pxw_image input;
        TRY(pxw_result_shape(context, source, &before, &input));
        TRY(pxw_result_sizes(context, source, &before, sizes));
        for (const pxw_size *size = sizes; size < sizes + view_count(&input); size++)
            if ((size->width > size->height ? size->width : size->height) != chain->fitted[i].side)
                return REFUSE(fault_of(context),
                              "a --look or a size in percent needs images of one size after "
                              "--boxes; resize them first");
    }
    return PXW_OK;
}

/* The steps were fitted to the largest width and height. This finds what each image comes to. */
static pxw_status find_sizes(pxw_context *context, const pxw_image *source,
                             const pxw_chain_params *params, fitted_chain *fitted)
{
    pxw_chain *chain = &fitted->shown;
    pxw_image *result = &chain->result;
    pxw_size *sizes = malloc((size_t)view_count(result) * sizeof *sizes);
    if (!(chain->sizes = sizes))
        return OUT_OF_MEMORY(fault_of(context));
    pxw_plan_params all = plan_of(chain->steps, chain->step_count);
    pxw_status status = check_shares(context, source, fitted, sizes);
    status = status == PXW_OK ? pxw_result_sizes(context, source, &all, sizes) : status;
    /* All that a step can newly refuse as an argument is that the sizes differ. */
    bool fans_out = has_values_by_image(params) && view_count(source) == 1;
    chain->image_by_image = status == PXW_ERROR_ARGUMENT && !fans_out;
    bool differ = false;
    if (!chain->image_by_image) {
        TRY(status);
        result->width = result->height = 0;
        for (const pxw_size *size = sizes; size < sizes + view_count(result); size++) {
            TRY(check_limit(fault_of(context), params, "the chain", size->width, size->height));
            differ |= size->width != sizes->width || size->height != sizes->height;
            result->width = size->width > result->width ? size->width : result->width;
            result->height = size->height > result->height ? size->height : result->height;
        }
    }
    if (!differ) {
        free(sizes);
        chain->sizes = NULL;
    }
    return PXW_OK;
}

static pxw_status fit(pxw_context *context, const pxw_front_end *front_end, const pxw_image *source,
                      const pxw_chain_params *params, fitted_chain *chain)
{
    pxw_chain *shown = &chain->shown;
    const pxw_image *destination = params->destination;
    bool any_sizes = view_is_ragged(source);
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
        if (!any_sizes)
            TRY(check_limit(fault_of(context), params, params->steps[i].info->name,
                            shown->result.width, shown->result.height));
    }
    if (shown->step_count == 0 && view_is_yuv(source))
        TRY(append_conversion(context, chain, source->channels, source->type));
    bool writes_yuv = params->step_count > 0 && shown->step_count > 0 &&
                      chain->fitted[shown->step_count - 1].writes_yuv;
    if (destination && view_is_yuv(destination) && !shown->unique &&
        (!writes_yuv || destination->channels != shown->result.channels))
        TRY(append_conversion(context, chain, destination->channels, destination->type));
    return any_sizes || has_values_by_image(params) ? find_sizes(context, source, params, chain)
                                                    : PXW_OK;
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
        pxw_chain_destroy(&made->shown);
    return reworded(context, front_end, status);
}

void pxw_chain_destroy(const pxw_chain *chain)
{
    if (chain)
        free((void *)chain->sizes);
    free((void *)chain);
}
