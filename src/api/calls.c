/* The single calls, which are plans of one step that run once. */
#include "api/chain.h"
#include "base/float_mode.h"
#include "base/overlap.h"
#include "base/sizes.h"
#include <pixweft/statistics.h>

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
    pxw_status status = plan_prepare(&plan);
    if (status == PXW_OK)
        status = plan_run(&plan, source, destination);
    plan_release(&plan, NULL);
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
    TRY(read_chain(context, &(pxw_plan_params){.steps = &step, .step_count = 1}, source,
                   destination, &schedule, &options.resident_gpu));
    TRY(check_overlaps(context, &schedule, source, destination));
    return run_once(context, schedule, source, destination, options);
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
    step_reset(&passes[0].step, source);
    passes[0].step.job.counts = &counts;
    TRY(read_step(context, &unique_step, params, &passes[0].step, &options.resident_gpu));
    pxw_image row = view_columns(destination, 0, passes[0].step.job.destination.width);
    TRY(run_once(context, (schedule){.pass = passes, .count = 1}, source, &row, options));
    *kept = counts.kept;
    if (dropped)
        *dropped = counts.dropped;
    return PXW_OK;
}

static void report(const image_totals *totals, const pxw_image *image, pxw_statistics *statistics)
{
    *statistics = (pxw_statistics){.first_nonfinite_x = -1, .first_nonfinite_y = -1};
    for (int c = 0; c < image->channels; c++) {
        pxw_channel_statistics *channel = &statistics->channel[c];
        channel->nans = totals->channel[c].nans;
        channel->infinities = totals->channel[c].infinities;
        int64_t finite = (int64_t)view_pixels(image) - channel->nans - channel->infinities;
        /* Adding zero turns -0 into 0. */
        channel->min = finite ? totals->channel[c].min + 0.0 : NAN;
        channel->max = finite ? totals->channel[c].max + 0.0 : NAN;
        channel->mean = finite ? totals->channel[c].sum / (double)finite + 0.0 : NAN;
    }
    if (totals->first_nonfinite != UINT32_MAX) {
        statistics->first_nonfinite_x = (int32_t)totals->first_nonfinite % image->width;
        statistics->first_nonfinite_y = (int32_t)totals->first_nonfinite / image->width;
    }
}

/* Runs a step with no destination on one image, where that lies. */
static pxw_status examine(pxw_context *context, const step_type *type, pass passes[2],
                          plan_options *options)
{
    options->stays = true;
    TRY(read_step(context, type, NULL, &passes[0].step, &options->resident_gpu));
    pxw_image image = passes[0].step.job.source, nothing = passes[0].step.job.destination;
    TRY(run_once(context, (schedule){.pass = passes, .count = 1}, &image, &nothing, *options));
    options->part++;
    return PXW_OK;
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
                      "image is a batch with a count of %d, but statistics has "
                      "room for %d",
                      view_count(image), count);
    options.parts = (size_t)view_count(image);
    for (int32_t index = 0; index < view_count(image); index++) {
        pxw_image one = view_image(image, index);
        image_totals totals = {0};
        pass passes[2];
        step_reset(&passes[0].step, &one);
        passes[0].step.job.totals = &totals;
        TRY(examine(context, &measure_step, passes, &options));
        IN_DEFAULT_FLOAT_MODE(report(&totals, &one, statistics + index));
    }
    return PXW_OK;
}

pxw_status pxw_measure(pxw_context *context, const pxw_image *image, pxw_statistics *statistics)
{
    return pxw_measure_batch(context, image, statistics, 1);
}

static pxw_status quantiles_of(pxw_context *context, const pxw_image *image, plan_options *options,
                               const double *percents, size_t count, double *values)
{
    for (size_t first = 0; first < count; first += QUANTILES_AT_ONCE) {
        float found[4][QUANTILES_AT_ONCE] = {0};
        size_t wanted = smaller(count - first, QUANTILES_AT_ONCE);
        pass passes[2];
        step_reset(&passes[0].step, image);
        passes[0].step.job.quantiles = found;
        memcpy(passes[0].step.job.percent, percents + first, wanted * sizeof *percents);
        TRY(examine(context, &quantiles_step, passes, options));
        for (size_t c = 0; c < (size_t)image->channels; c++)
            for (size_t q = 0; q < wanted; q++)
                IN_DEFAULT_FLOAT_MODE(values[c * count + first + q] = found[c][q]);
    }
    return PXW_OK;
}

pxw_status pxw_quantiles(pxw_context *context, const pxw_image *image, const double *percents,
                         size_t count, double *values)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (count > 0 && (!percents || !values))
        return REFUSE(fault_of(context), "%s is NULL", percents ? "values" : "percents");
    plan_options options = {.resident_gpu = -1};
    TRY(check_source(context, "image", image, &options.resident_gpu));
    options.parts = (size_t)view_count(image) * divide_up(count, QUANTILES_AT_ONCE);
    for (int32_t index = 0; index < view_count(image) && count > 0; index++) {
        pxw_image one = view_image(image, index);
        TRY(quantiles_of(context, &one, &options, percents, count, values));
        values += (size_t)image->channels * count;
    }
    return PXW_OK;
}
