/* The single calls, which are plans of one step that run once. */
#include "api/chain.h"
#include "base/overlap.h"
#include "base/params.h"
#include "base/sizes.h"
#include <stdlib.h>

static pxw_status run_once(pxw_context *context, schedule schedule, const pxw_image *source,
                           const pxw_image *destination, plan_options options)
{
    options.expected_runs = 1;
    options.scratch = SCRATCH_BORROWED;
    plan plan = {.devices = &context->devices,
                 .options = options,
                 .schedule = schedule,
                 .source = *source,
                 .destination = *destination};
    plan.list_room = view_count(destination);
    if (schedule.any_sizes)
        plan.lists = malloc(PLAN_LISTS * (size_t)plan.list_room * sizeof *plan.lists);
    pxw_status status =
        schedule.any_sizes && !plan.lists ? OUT_OF_MEMORY(fault_of(context)) : plan_prepare(&plan);
    if (status == PXW_OK)
        status = plan_run(&plan, source, destination);
    plan_release(&plan, NULL);
    free(plan.lists);
    return status;
}

static pxw_status run_step(pxw_context *context, const pxw_image *source,
                           const pxw_image *destination, pxw_step step)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    pass passes[2];
    schedule schedule = {.pass = passes};
    plan_options options = {.resident_gpu = -1};
    TRY(check_source(context, "source", source, &options.resident_gpu));
    TRY(check_destination(context, destination, &options.resident_gpu));
    pxw_status status = read_chain(context, &(pxw_plan_params){.steps = &step, .step_count = 1},
                                   source, destination, &schedule, &options.resident_gpu);
    status = status ? status : check_overlaps(context, &schedule, source, destination);
    status = status ? status : run_once(context, schedule, source, destination, options);
    schedule_release(&schedule);
    return status;
}

pxw_status pxw_scale(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                     const pxw_scale_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_SCALE, params});
}

pxw_status pxw_convert(pxw_context *context, const pxw_image *source, const pxw_image *destination)
{
    return pxw_scale(context, source, destination, NULL);
}

pxw_status pxw_sort(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                    const pxw_sort_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_SORT, params});
}

pxw_status pxw_mask(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                    const pxw_sort_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_MASK, params});
}

pxw_status pxw_resize(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                      const pxw_resize_params *params)
{
    pxw_resize_params sized;
    pxw_resize_params_init(&sized, sizeof sized);
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!destination)
        return REFUSE(fault_of(context), "destination is NULL");
    TRY(params_read(fault_of(context), "pxw_resize_params", &sized, params));
    if (!sized.to.width && !sized.to.height && !sized.fit.width && !sized.cover.width &&
        sized.by == 0)
        sized.to = (pxw_size){destination->width, destination->height};
    return run_step(context, source, destination, (pxw_step){PXW_STEP_RESIZE, &sized});
}

pxw_status pxw_crop(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                    const pxw_crop_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_CROP, params});
}

pxw_status pxw_pad(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                   const pxw_crop_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_PAD, params});
}

pxw_status pxw_flip(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                    const pxw_flip_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_FLIP, params});
}

pxw_status pxw_rotate(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                      const pxw_rotate_params *params)
{
    return run_step(context, source, destination, (pxw_step){PXW_STEP_ROTATE, params});
}

static pxw_status check_row(fault *fault, const pxw_image *source, const pxw_image *row)
{
    if (view_count(source) != 1 || view_count(row) != 1)
        return REFUSE(fault, "source and destination must have a count of 1, not be batches");
    if (row->height != 1 || (size_t)row->width < view_pixels(source))
        return REFUSE(fault, "destination has the size %dx%d, but must be one row of %zu or more",
                      row->width, row->height, view_pixels(source));
    if (row->channels != source->channels || row->type != source->type || view_is_yuv(row))
        return REFUSE(fault, "destination must have the channels and type of source, and no YUV");
    if (views_overlap(source, row) != OVERLAP_NONE)
        return REFUSE(fault, "source and destination overlap");
    return PXW_OK;
}

pxw_status pxw_unique(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                      const pxw_unique_params *params, int32_t *kept, int32_t *dropped)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!kept)
        return REFUSE(fault_of(context), "kept is NULL");
    plan_options options = {.resident_gpu = -1};
    TRY(check_source(context, "source", source, &options.resident_gpu));
    TRY(check_destination(context, destination, &options.resident_gpu));
    TRY(check_row(fault_of(context), source, destination));
    unique_counts counts = {0};
    pass passes[2];
    pxw_image image = view_image(source, 0), row = view_image(destination, 0);
    step_begin(&passes[0].step, &unique_step, &image);
    TRY(read_step(context, &(unique_request){params, &counts}, &passes[0].step,
                  &options.resident_gpu));
    row.width = passes[0].step.images.result.width;
    TRY(run_once(context, (schedule){.pass = passes, .count = 1}, &image, &row, options));
    *kept = counts.kept;
    if (dropped)
        *dropped = counts.dropped;
    return PXW_OK;
}

/* Runs a step that has no result on a batch, where that lies. */
static pxw_status examine(pxw_context *context, const step_type *type, const void *params,
                          const pxw_image *image, plan_options options)
{
    pass passes[2];
    step_begin(&passes[0].step, type, image);
    TRY(read_step(context, params, &passes[0].step, &options.resident_gpu));
    pxw_image nothing = passes[0].step.images.result;
    options.stays = true;
    return run_once(context, (schedule){.pass = passes, .count = 1}, image, &nothing, options);
}

pxw_status pxw_measure_batch(pxw_context *context, const pxw_image *image,
                             pxw_statistics *statistics, int32_t count)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!statistics)
        return REFUSE(fault_of(context), "statistics is NULL");
    plan_options options = {.resident_gpu = -1};
    TRY(check_source(context, "image", image, &options.resident_gpu));
    if (view_count(image) > count)
        return REFUSE(fault_of(context),
                      "image is a batch with a count of %d, but statistics has room for %d",
                      view_count(image), count);
    return examine(context, &measure_step, &statistics, image, options);
}

pxw_status pxw_measure(pxw_context *context, const pxw_image *image, pxw_statistics *statistics)
{
    return pxw_measure_batch(context, image, statistics, 1);
}

pxw_status pxw_quantiles(pxw_context *context, const pxw_image *image, const double *percents,
                         size_t count, double *values)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (count > 0 && (!percents || !values))
        return REFUSE(fault_of(context), "%s is NULL", percents ? "values" : "percents");
    for (size_t i = 0; i < count; i++)
        if (!(percents[i] >= 0 && percents[i] <= 100))
            return REFUSE(fault_of(context), "percents holds %g, but they must be from 0 to 100",
                          percents[i]);
    plan_options options = {.resident_gpu = -1, .parts = divide_up(count, QUANTILES_AT_ONCE)};
    TRY(check_source(context, "image", image, &options.resident_gpu));
    for (size_t first = 0; first < count; first += QUANTILES_AT_ONCE, options.part++) {
        quantiles_rules some = {percents + first, smaller(count - first, QUANTILES_AT_ONCE),
                                values + first, count};
        TRY(examine(context, &quantiles_step, &some, image, options));
    }
    return PXW_OK;
}
