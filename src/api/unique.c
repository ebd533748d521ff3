#include "api/check.h"
#include "api/steps.h"
#include "base/overlap.h"
#include "base/params.h"
#include "plan/plan.h"

static pxw_status check_row(pxw_context *context, const pxw_image *source, const pxw_image *row)
{
    if (view_count(source) != 1 || view_count(row) != 1)
        return REFUSE(&context->devices.fault,
                      "source and destination must have a count of 1, not be batches");
    if (row->height != 1 || (size_t)row->width < view_pixels(source))
        return REFUSE(&context->devices.fault,
                      "destination has the size %dx%d, but must be one row of %zu or more",
                      row->width, row->height, view_pixels(source));
    if (row->channels != source->channels || row->type != source->type)
        return REFUSE(&context->devices.fault,
                      "destination must have the channels and type of source");
    if (views_overlap(source, row) != OVERLAP_NONE)
        return REFUSE(&context->devices.fault, "source and destination overlap");
    return PXW_OK;
}

pxw_status pxw_unique(pxw_context *context, const pxw_image *source, const pxw_image *destination,
                      const pxw_unique_params *params, int32_t *kept, int32_t *dropped)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!kept)
        return REFUSE(&context->devices.fault, "kept is NULL");
    pxw_unique_params ours;
    pxw_unique_params_init(&ours, sizeof ours);
    TRY(params_read(&context->devices.fault, "pxw_unique_params", &ours, params));
    int resident_gpu = -1;
    TRY(check_view(context, "source", source, &resident_gpu));
    TRY(check_destination(context, destination, &resident_gpu));
    TRY(check_row(context, source, destination));
    TRY(steps_check_key(context, ours.key, view_format(source)));
    TRY(check_device(context, resident_gpu));

    key_order order = {.descending = ours.descending};
    unique_job job = {*source, view_columns(destination, 0, (int32_t)view_pixels(source)),
                      key_rule_make(ours.key, view_format(source), order)};
    unique_counts counts;
    TRY(plan_unique(&context->devices, &job, resident_gpu, &counts));
    *kept = counts.kept;
    if (dropped)
        *dropped = counts.dropped;
    return PXW_OK;
}
