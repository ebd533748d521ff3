#include "api/chain.h"

#include "base/check.h"
#include "base/float_mode.h"
#include "base/names.h"
#include "base/overlap.h"

pxw_status check_source(pxw_context *context, const char *name, const pxw_image *view,
                        int *resident_gpu)
{
    TRY(check_view(fault_of(context), name, view));
    if (view->memory != PXW_CUDA)
        return PXW_OK;
    if (*resident_gpu >= 0 && *resident_gpu != view->gpu)
        return REFUSE(fault_of(context), "%s is on gpu %d, but another image is on gpu %d", name,
                      view->gpu, *resident_gpu);
    *resident_gpu = view->gpu;
    gpu_device *device;
    TRY(devices_gpu(&context->devices, name, view->gpu, &device));
    return device->gpu->check_buffers(device->gpu, view, name);
}

pxw_status check_destination(pxw_context *context, const pxw_image *view, int *resident_gpu)
{
    TRY(check_source(context, "destination", view, resident_gpu));
    if ((view->images ? view->images : view)->unused == VIEW_IS_READ_ONLY)
        return REFUSE(fault_of(context), "destination is a read-only view");
    if (view->images && view_channels_overlap(view))
        return REFUSE(fault_of(context), "destination: some of its images overlap");
    if (view_channels_overlap(view->images ? view->images : view))
        return REFUSE(fault_of(context),
                      "destination: its channels overlap; is a stride too short?");
    return PXW_OK;
}

static pxw_status check_apart(fault *fault, const step *step, const char *name,
                              const pxw_image *view)
{
    if (view->channels > 0 && view != &step->job.by_product &&
        views_overlap(&step->job.by_product, view) != OVERLAP_NONE)
        return REFUSE(fault, "%s and %s overlap", step->type->by_product_name, name);
    return PXW_OK;
}

static pxw_status check_by_product(fault *fault, const step *step, const schedule *schedule,
                                   const pxw_image *source, const pxw_image *destination)
{
    TRY(check_apart(fault, step, "source", source));
    TRY(check_apart(fault, step, "destination", destination));
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        TRY(check_apart(fault, step, "that of another step", &pass->step.job.by_product));
        for (int g = 0; g < MAX_GUIDES; g++)
            TRY(check_apart(fault, step, pass->step.type->guide_names[g],
                            &pass->step.job.guide[g]));
    }
    return PXW_OK;
}

pxw_status check_overlaps(pxw_context *context, const schedule *schedule, const pxw_image *source,
                          const pxw_image *destination)
{
    TRY(check_overlap(fault_of(context), "source", source, destination));
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        for (int g = 0; g < MAX_GUIDES; g++) {
            if (pass->step.job.guide[g].channels == 0)
                continue;
            pxw_image guide = view_first_images(&pass->step.job.guide[g], view_count(source));
            TRY(check_overlap(fault_of(context), pass->step.type->guide_names[g], &guide,
                              destination));
        }
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        if (pass->step.job.by_product.channels > 0)
            TRY(check_by_product(fault_of(context), &pass->step, schedule, source, destination));
    return PXW_OK;
}

static pxw_status check_guide(pxw_context *context, const char *name, const pxw_image *guide,
                              const pxw_image *source, int *resident_gpu)
{
    TRY(check_source(context, name, guide, resident_gpu));
    if (view_is_yuv(guide) || guide->images)
        return REFUSE(fault_of(context), "the %s cannot be YUV or a list of images", name);
    if (guide->width != source->width || guide->height != source->height)
        return REFUSE(fault_of(context), "the %s has the size %dx%d, but the image has %dx%d", name,
                      guide->width, guide->height, source->width, source->height);
    if (view_count(guide) != 1 && view_count(guide) != view_count(source))
        return REFUSE(fault_of(context), "the %s has a count of %d, but the source has %d", name,
                      view_count(guide), view_count(source));
    return PXW_OK;
}

pxw_status read_step(pxw_context *context, const step_type *type, const void *params, step *step,
                     int *resident_gpu)
{
    step->type = type;
    if (view_is_yuv(&step->job.source) && !type->converts)
        return REFUSE(fault_of(context), "the source image is YUV, which only a scale can read");
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = type->read(fault_of(context), params, step));
    TRY(status);
    for (int g = 0; g < MAX_GUIDES; g++)
        if (step->job.guide[g].channels > 0)
            TRY(check_guide(context, type->guide_names[g], &step->job.guide[g], &step->job.source,
                            resident_gpu));
    if (step->bend.count > 1)
        return REFUSE(fault_of(context), "the bend map is a batch, but must be a single image");
    if (step->bend.channels > 0)
        TRY(check_guide(context, "bend map", &step->bend, &step->job.source, resident_gpu));
    if (step->job.by_product.channels > 0)
        TRY(check_source(context, type->by_product_name, &step->job.by_product, resident_gpu));
    return PXW_OK;
}

static pxw_status check_result(fault *fault, const pxw_image *result, const pxw_image *destination)
{
    if (result->width != destination->width || result->height != destination->height)
        return REFUSE(fault, "destination has the size %dx%d, but the result has %dx%d",
                      destination->width, destination->height, result->width, result->height);
    if (result->channels != destination->channels)
        return REFUSE(fault, "destination has %d channels, but the result has %d",
                      destination->channels, result->channels);
    if (view_count(result) != view_count(destination))
        return REFUSE(fault, "destination has a count of %d, but source has %d",
                      view_count(destination), view_count(result));
    if (result->type != destination->type)
        return REFUSE(fault, "destination has the type %s, but the result has %s",
                      type_name(destination->type), type_name(result->type));
    return PXW_OK;
}

pxw_status read_chain(pxw_context *context, const pxw_plan_params *params, const pxw_image *source,
                      const pxw_image *destination, schedule *schedule, int *resident_gpu)
{
    const pxw_step *last_to_convert = NULL;
    for (size_t i = 0; i < params->step_count; i++) {
        const pxw_step *given = &params->steps[i];
        if (!step_type_of(given->kind))
            return REFUSE(fault_of(context), "a step's kind is %d, which is no pxw_step_kind",
                          given->kind);
        const step_type *type = step_type_of(given->kind);
        last_to_convert = type->converts ? given : type->sets_format ? NULL : last_to_convert;
    }
    const pxw_image *result = source;
    for (size_t i = 0; i < params->step_count; i++) {
        const pxw_step *given = &params->steps[i];
        step *step = &schedule->pass[schedule->count++].step;
        step_reset(step, result);
        if (given == last_to_convert && destination) {
            step->job.destination.type = destination->type;
            step->job.destination.channels = destination->channels;
        }
        TRY(read_step(context, step_type_of(given->kind), given->params, step, resident_gpu));
        result = &step->job.destination;
    }
    if (destination && view_is_yuv(destination) && schedule->count > 0 &&
        !schedule->pass[schedule->count - 1].step.type->converts)
        return REFUSE(fault_of(context), "destination is YUV, which only a scale can write");
    /* This keeps a last conversion that would otherwise change nothing. */
    if (destination && schedule->count > 0)
        schedule->pass[schedule->count - 1].step.job.destination.yuv = destination->yuv;
    return destination ? check_result(fault_of(context), result, destination) : PXW_OK;
}
