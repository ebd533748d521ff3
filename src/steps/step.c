#include "steps/step.h"

#include "base/check.h"
#include "base/float_mode.h"
#include "base/sizes.h"
#include <stdlib.h>

const step_type *step_type_of(pxw_step_kind kind)
{
    switch (kind) {
    case PXW_STEP_SCALE:
        return &scale_step;
    case PXW_STEP_SORT:
        return &sort_step;
    case PXW_STEP_MASK:
        return &mask_step;
    case PXW_STEP_RESIZE:
        return &resize_step;
    case PXW_STEP_CROP:
        return &crop_step;
    case PXW_STEP_PAD:
        return &pad_step;
    case PXW_STEP_FLIP:
        return &flip_step;
    case PXW_STEP_ROTATE:
        return &rotate_step;
    }
    return NULL;
}

void step_begin(step *step, const step_type *type, const pxw_image *source)
{
    *step = (struct step){type, .images = {*source, .result = view_shape(source)}};
}

static pxw_status find_sizes(fault *fault, step *step, const pxw_image *source, int32_t count)
{
    pxw_image *result = &step->images.result;
    for (int32_t i = 0; i < count; i++) {
        const pxw_image *own = view_size_of(source, source->count > 1 ? i : 0);
        pxw_size size = {own->width, own->height};
        TRY(step->type->result_size(fault, step, i, &size));
        pxw_image *made = step->sizes ? &step->sizes[i] : result;
        made->width = size.width;
        made->height = size.height;
    }
    return PXW_OK;
}

pxw_status step_take_sizes(fault *fault, step *step, const pxw_image *source)
{
    pxw_image *result = &step->images.result;
    view_take_sizes(result, source);
    if (!step->type->result_size)
        return PXW_OK;
    result->images = NULL;
    result->count = step->fans_out ? step->fans_out : result->count;
    int32_t count = step->source_varies || step->result_varies ? view_count(result) : 1;
    if (count > 1 && !step->sizes && !(step->sizes = calloc((size_t)count, sizeof *step->sizes)))
        return OUT_OF_MEMORY(fault);
    pxw_status status;
    IN_DEFAULT_FLOAT_MODE(status = find_sizes(fault, step, source, count));
    if (status == PXW_OK && step->sizes) {
        pxw_image list = *step->sizes;
        view_make_list(&list, step->sizes, count);
        view_take_sizes(result, &list);
    }
    return status;
}

void step_release(step *step)
{
    free(step->sizes);
    step->sizes = NULL;
}

row_range same_rows(const step *step, row_range band)
{
    (void)step;
    return band;
}

static step_images one_image_of(const step_images *batch, int32_t index)
{
    step_images one = {view_image(&batch->source, index), view_image(&batch->result, index),
                       .by_product = view_image(&batch->by_product, index)};
    for (int g = 0; g < MAX_GUIDES; g++)
        one.guide[g] = view_image(&batch->guide[g], index);
    return one;
}

static pxw_status prepare_for(const step *step, backend *backend, const step_images *images,
                              step_methods *methods)
{
    relay relay = relay_to_prepare(backend, methods, view_count(&images->source));
    return step->type->relay(step, &relay, images);
}

/* The images of a ragged list that go one by one each get the methods that suit their size. */
pxw_status step_prepare(const step *step, backend *backend, step_methods *methods)
{
    const pxw_image *source = &step->images.source;
    step_images first = step->image_by_image ? one_image_of(&step->images, 0) : step->images;
    TRY(prepare_for(step, backend, &first, methods));
    methods->sum.launches *= step->image_by_image ? view_count(source) : 1;
    if (methods->sum.takes_lists || !view_is_ragged(source))
        return PXW_OK;
    job_method all = {.description = "image by image", .threads = 1};
    double pixels = (double)view_all_pixels(source);
    for (int32_t index = 0; index < source->count; index++) {
        step_images one = one_image_of(&step->images, index);
        TRY(prepare_for(step, backend, &one, methods));
        all.scratch = larger(all.scratch, methods->sum.scratch);
        all.threads = (int)larger((size_t)all.threads, (size_t)methods->sum.threads);
        all.cost += methods->sum.cost * (double)view_pixels(&one.source) / pixels;
        all.launches += methods->sum.launches;
    }
    methods->sum = all;
    return PXW_OK;
}

static pxw_status run_whole(const step *step, relay relay, const step_images *images)
{
    relay_share_progress(&relay);
    return step->type->relay(step, &relay, images);
}

pxw_status step_run(const step *step, relay *relay, const step_images *images)
{
    bool listed = images->source.images || images->result.images;
    if (!step->image_by_image && (relay->methods->sum.takes_lists || !listed))
        return run_whole(step, *relay, images);
    bool ragged = view_is_ragged(&images->source);
    meter *meter = relay->meter;
    double each = (meter->goal - meter->done) / (double)view_all_pixels(&images->source);
    double goal = meter->done;
    for (int32_t index = 0; index < view_count(&images->source); index++) {
        step_images one = one_image_of(images, index);
        struct relay own = *relay;
        step_methods methods;
        if (ragged) {
            TRY(prepare_for(step, relay->backend, &one, &methods));
            own.methods = &methods;
        }
        meter->goal = goal += each * (double)view_pixels(&one.source);
        TRY(run_whole(step, own, &one));
    }
    return PXW_OK;
}

pxw_status read_guide(fault *fault, const char *name, const pxw_image *given, pxw_image *guide)
{
    if (given) {
        TRY(check_shape(fault, name, given));
        *guide = *given;
    }
    return PXW_OK;
}
