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
    for (int32_t i = 0; i < (view->images ? view->count : 1); i++) {
        const pxw_image *image = view->images ? &view->images[i] : view;
        if (image->read_only)
            return REFUSE(fault_of(context), "destination is a read-only view");
        if ((i == 0 || !views_lie_alike(image - 1, image)) && view_channels_overlap(image))
            return REFUSE(fault_of(context),
                          "destination: its channels overlap; is a stride too short?");
    }
    if (view->images && view_images_overlap(view))
        return REFUSE(fault_of(context), "destination: some of its images overlap");
    return PXW_OK;
}

static pxw_status check_apart(fault *fault, const step *step, const char *name,
                              const pxw_image *view)
{
    if (view->channels > 0 && view != &step->images.by_product &&
        views_overlap(&step->images.by_product, view) != OVERLAP_NONE)
        return REFUSE(fault, "%s and %s overlap", step->type->by_product_name, name);
    return PXW_OK;
}

static pxw_status check_by_product(fault *fault, const step *step, const schedule *schedule,
                                   const pxw_image *source, const pxw_image *destination)
{
    TRY(check_apart(fault, step, "source", source));
    TRY(check_apart(fault, step, "destination", destination));
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++) {
        TRY(check_apart(fault, step, "that of another step", &pass->step.images.by_product));
        for (int g = 0; g < MAX_GUIDES; g++)
            TRY(check_apart(fault, step, pass->step.type->guide_names[g],
                            &pass->step.images.guide[g]));
    }
    return PXW_OK;
}

pxw_status check_overlaps(pxw_context *context, const schedule *schedule, const pxw_image *source,
                          const pxw_image *destination)
{
    TRY(check_overlap(fault_of(context), "source", source, destination));
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        for (int g = 0; g < MAX_GUIDES; g++) {
            if (pass->step.images.guide[g].channels == 0)
                continue;
            pxw_image guide = view_images(&pass->step.images.guide[g], 0, view_count(destination));
            TRY(check_overlap(fault_of(context), pass->step.type->guide_names[g], &guide,
                              destination));
        }
    for (const pass *pass = schedule->pass; pass < schedule->pass + schedule->count; pass++)
        if (pass->step.images.by_product.channels > 0)
            TRY(check_by_product(fault_of(context), &pass->step, schedule, source, destination));
    return PXW_OK;
}

static pxw_status check_guide(pxw_context *context, const char *name, const pxw_image *guide,
                              const pxw_image *source, int *resident_gpu)
{
    TRY(check_source(context, name, guide, resident_gpu));
    if (view_is_yuv(guide) || guide->images)
        return REFUSE(fault_of(context), "the %s cannot be YUV or a list of images", name);
    if (!views_have_one_aspect(guide, source))
        return REFUSE(
            fault_of(context),
            "the %s has the size %dx%d, but the image has %dx%d, which has other proportions", name,
            guide->width, guide->height, source->width, source->height);
    if (view_count(guide) != 1 && view_count(guide) != view_count(source))
        return REFUSE(fault_of(context), "the %s has a count of %d, but the source has %d", name,
                      view_count(guide), view_count(source));
    return PXW_OK;
}

static pxw_status check_one_size(fault *fault, const step *step)
{
    const step_type *type = step->type;
    const char *needs = step->table.size > 0                   ? type->table_name
                        : step->images.by_product.channels > 0 ? type->by_product_name
                                                               : NULL;
    for (int g = 0; g < MAX_GUIDES; g++)
        needs = step->images.guide[g].channels > 0 ? type->guide_names[g] : needs;
    if (needs && step->source_varies)
        return REFUSE(fault, "a %s needs images of one size, but those of source differ", needs);
    return PXW_OK;
}

pxw_status read_step(pxw_context *context, const void *params, step *step, int *resident_gpu)
{
    const step_images *images = &step->images;
    if (view_is_yuv(&images->source) && !step->type->reads_yuv)
        return REFUSE(fault_of(context),
                      "the source image is YUV, which only a scale or a step of geometry can read");
    if (view_is_yuv(&images->result) && !step->type->converts)
        return REFUSE(fault_of(context), "destination is YUV, which only a scale can write");
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = step->type->read(fault_of(context), params, step));
    TRY(status);
    if (step->type->result_size)
        TRY(step_take_sizes(fault_of(context), step, &images->source));
    TRY(check_one_size(fault_of(context), step));
    const step_type *type = step->type;
    for (int g = 0; g < MAX_GUIDES; g++)
        if (images->guide[g].channels > 0)
            TRY(check_guide(context, type->guide_names[g], &images->guide[g], &images->source,
                            resident_gpu));
    if (step->table.input.count > 1)
        return REFUSE(fault_of(context), "the %s is a batch, but must be a single image",
                      type->table_input_name);
    if (step->table.input.channels > 0)
        TRY(check_guide(context, type->table_input_name, &step->table.input, &images->source,
                        resident_gpu));
    if (images->by_product.channels > 0)
        TRY(check_source(context, type->by_product_name, &images->by_product, resident_gpu));
    return PXW_OK;
}

static pxw_status check_result(fault *fault, const pxw_image *result, const pxw_image *destination)
{
    TRY(check_sizes(fault, result, destination));
    if (result->channels != destination->channels)
        return REFUSE(fault, "destination has %d channels, but the result has %d",
                      destination->channels, result->channels);
    if (result->type != destination->type)
        return REFUSE(fault, "destination has the type %s, but the result has %s",
                      type_name(destination->type), type_name(result->type));
    if (view_alpha(result) != view_alpha(destination))
        return REFUSE(fault, "destination's alpha is %s, but the result's is %s",
                      alpha_name(destination->alpha), alpha_name(result->alpha));
    return PXW_OK;
}

pxw_status read_chain(pxw_context *context, const pxw_plan_params *params, const pxw_image *source,
                      const pxw_image *destination, schedule *schedule, int *resident_gpu)
{
    const pxw_step *last_to_convert = NULL;
    for (size_t i = 0; i < params->step_count; i++) {
        const pxw_step *given = &params->steps[i];
        const step_type *type = step_type_of(given->kind);
        if (!type)
            return REFUSE(fault_of(context), "a step's kind is %d, which is no pxw_step_kind",
                          given->kind);
        last_to_convert = type->converts ? given : type->sets_format ? NULL : last_to_convert;
    }
    const pxw_image *input = source;
    bool varies = schedule->any_sizes = view_is_ragged(source);
    for (size_t i = 0; i < params->step_count; i++) {
        const pxw_step *given = &params->steps[i];
        step *step = &schedule->pass[schedule->count++].step;
        step_begin(step, step_type_of(given->kind), input);
        step->source_varies = step->result_varies = varies;
        pxw_image *result = &step->images.result;
        if (destination && given == last_to_convert) {
            result->type = destination->type;
            result->channels = destination->channels;
            result->alpha = destination->alpha;
        }
        if (destination && i + 1 == params->step_count)
            result->yuv = destination->yuv;
        TRY(read_step(context, given->params, step, resident_gpu));
        input = result;
        schedule->any_sizes |= varies = step->result_varies;
    }
    return destination ? check_result(fault_of(context), input, destination) : PXW_OK;
}
