/* Plans: a chain of steps, prepared once for a shape and run on many images. The result has the
 * bits that the steps give one by one, in fewer passes over memory. */
#ifndef PIXWEFT_PLAN_H
#define PIXWEFT_PLAN_H

#include <pixweft/geometry.h>
#include <pixweft/scale.h>
#include <pixweft/sort.h>

typedef struct pxw_plan pxw_plan;

typedef enum pxw_step_kind {
    PXW_STEP_SCALE = 1,  /* `params` points to a pxw_scale_params. */
    PXW_STEP_SORT = 2,   /* `params` points to a pxw_sort_params. */
    PXW_STEP_MASK = 3,   /* The same, as for pxw_mask(). */
    PXW_STEP_RESIZE = 4, /* These have the parameters of the calls that they are named for. */
    PXW_STEP_CROP = 5,
    PXW_STEP_PAD = 6,
    PXW_STEP_FLIP = 7,
    PXW_STEP_ROTATE = 8
} pxw_step_kind;

typedef struct pxw_step {
    pxw_step_kind kind;
    const void *params; /* NULL for the defaults. */
} pxw_step;

typedef struct pxw_plan_params {
    size_t size;
    /* With only sorts among them, source and destination have one type. No steps make a copy. The
     * plan keeps the views of masks and key images, and reads their pixels on every run. Every run
     * writes to a sort's `permutation`. */
    const pxw_step *steps;
    size_t step_count;     /* At most 4096. */
    int64_t expected_runs; /* How many runs CUDA's start-up would be spread over. Default 1. */
    pxw_layout layout;     /* Of images between passes. By default the adapter chooses. */
    bool callers_scratch;  /* Allocate no scratch: pxw_plan_set_scratch() will bring it. */
    bool general_path;     /* Scale one sample at a time, to see what the fast paths are worth. */
} pxw_plan_params;

PXW_API void pxw_plan_params_init(pxw_plan_params *params, size_t size);

/* The width, height, channels, type, alpha and count of what these steps make of `source`, whose
 * pointers and strides are ignored. `shape` is ready for pxw_image_allocate(). Where the results
 * of a batch differ in size, it has the largest width and height. */
PXW_API pxw_status pxw_result_shape(pxw_context *context, const pxw_image *source,
                                    const pxw_plan_params *params, pxw_image *shape);

/* The size of each of those results, with room for that shape's count. */
PXW_API pxw_status pxw_result_sizes(pxw_context *context, const pxw_image *source,
                                    const pxw_plan_params *params, pxw_size *sizes);

/* For each image of `source`, a box that holds all its pixels that these steps' result depends on.
 * So only that need be decoded or copied. Its size is 0 where they depend on none. */
PXW_API pxw_status pxw_source_boxes(pxw_context *context, const pxw_image *source,
                                    const pxw_plan_params *params, pxw_box *boxes);

/* The layout in which to hold images of the width, height, channels, type and memory of `shape`,
 * whose pointers and strides are ignored, so that these steps run fastest. */
PXW_API pxw_status pxw_preferred_layout(pxw_context *context, const pxw_image *shape,
                                        const pxw_plan_params *params, pxw_layout *layout);

/* Plans for images like these two, whose pixels it does not touch, chooses the device and
 * allocates all that a run needs. On failure `*plan` is NULL. */
PXW_API pxw_status pxw_plan_create(pxw_context *context, const pxw_image *source,
                                   const pxw_image *destination, const pxw_plan_params *params,
                                   pxw_plan **plan);

/* Gives a plan other steps for its later runs, on the same device and for the same images. That is
 * quick while curves keep their shape and no more scratch is needed. Otherwise tables are built or
 * memory is replaced, which ends the graphs that captured a run; a `callers_scratch` plan that has
 * outgrown its scratch needs pxw_plan_set_scratch() again. A failure leaves the plan as it was. */
PXW_API pxw_status pxw_plan_update(pxw_plan *plan, const pxw_step *steps, size_t step_count);

/* Waits for nothing: let queued runs and graphs that captured one finish first. NULL is allowed. */
PXW_API void pxw_plan_destroy(pxw_plan *plan);

/* Runs on views with the width, height, channels, type, alpha, memory and kind of YUV that were
 * planned for, and that many images or fewer. Pointers and strides are free, but the layouts that
 * were planned for are the fastest. With every image in PXW_CUDA memory a run neither allocates nor
 * waits, so a CUDA graph can capture it, and that graph stays valid while the plan lives. Runs of
 * one plan share its scratch, and so must not overlap on different streams. The message of a
 * failure is on the plan's context.
 *
 * A plan that has boxes, or was made for a list of several sizes, runs on images of any sizes. If
 * they need more scratch than any before, that run allocates. With `callers_scratch` it is refused
 * instead, and pxw_plan_scratch_size() then tells how much to lend. */
PXW_API pxw_status pxw_plan_run(pxw_plan *plan, const pxw_image *source,
                                const pxw_image *destination);

/* PXW_DEVICE_CPU or PXW_DEVICE_CUDA. */
PXW_API pxw_device pxw_plan_device(const pxw_plan *plan);

/* The bytes of working memory that a run uses on the plan's device. */
PXW_API size_t pxw_plan_scratch_size(const pxw_plan *plan);

/* Lends a `callers_scratch` plan that much memory on its device, aligned to 256 bytes. */
PXW_API pxw_status pxw_plan_set_scratch(pxw_plan *plan, void *scratch, size_t size);

/* Lines for people to read: the device, each pass with its layouts, access paths and bytes moved,
 * and the reasons. The wording may change between releases. Valid until the plan is updated or
 * destroyed. */
PXW_API const char *pxw_plan_explain(const pxw_plan *plan);

#endif
