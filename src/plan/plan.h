/* A schedule of passes, bound to a device and its scratch. */
#ifndef PIXWEFT_PLAN_PLAN_H
#define PIXWEFT_PLAN_PLAN_H

#include "plan/choose.h"

typedef struct plan_options {
    pxw_layout layout;
    int64_t expected_runs;
    int resident_gpu; /* That some of the images are on, or -1. */
    bool stays;       /* Host images are worked on by the CPU, whatever the context wants. */
    bool general_path;
    size_t part, parts; /* For progress, where a call runs several plans. Else 0. */
    enum {
        SCRATCH_OWN,
        SCRATCH_BORROWED,
        SCRATCH_CALLERS
    } scratch;
} plan_options;

typedef struct plan {
    devices *devices;
    plan_options options;
    schedule schedule;
    pxw_image source, destination; /* As planned. */
    choice choice;
    gpu_device *device; /* That its memory is on, which a choice that falls back has left. */
    backend *backend;
    bool transfers; /* Some image is not where the passes run. */

    /* Scratch holds these, in this order, and then the mirrors of host images. */
    size_t spare_size[2], method_scratch_size;
    size_t scratch_size, scratch_room; /* What is needed, and what is there. */
    char *scratch;
    /* Graphs may still use the scratch that runs have outgrown. Each was at most half the next. */
    char *outgrown[56];
    int outgrown_count;
    /* For any sizes, the caller's room for PLAN_LISTS lists of `list_room` images. */
    pxw_image *lists;
    int32_t list_room;
} plan;

/* The two spares, and the mirrors of the source and the destination. */
#define PLAN_LISTS 4

/* Completes a plan that has its devices, options and views, and the steps as its schedule. */
pxw_status plan_prepare(plan *plan);

/* Completes a copy of `earlier` that has other steps, on the same device. The two share what memory
 * they can. */
pxw_status plan_prepare_like(plan *plan, const struct plan *earlier);

/* Lays a plan for any sizes out again, for the images of a run. */
pxw_status plan_take_sizes(plan *plan, const pxw_image *source, const pxw_image *destination);

/* Moves a plan whose run gave this status to the CPU, if the choice was ours. Gives PXW_OK if so.
 */
pxw_status plan_fall_back(plan *plan, pxw_status status);

/* Frees the plan's memory, but for what it shares with `other`, which may be NULL. */
void plan_release(plan *plan, const struct plan *other);

static inline tenure plan_tenure(const plan *plan)
{
    return plan->options.scratch == SCRATCH_BORROWED ? FOR_A_CALL : FOR_A_PLAN;
}

static inline pxw_status plan_take_memory(const plan *plan, size_t bytes, void **memory)
{
    return devices_take(plan->devices, plan->device, plan_tenure(plan), bytes, memory);
}

static inline void plan_give_memory(const plan *plan, void *memory)
{
    devices_give(plan->devices, plan->device, plan_tenure(plan), memory);
}

/* Whether the kernel itself fetches and delivers pinned pixels, which suits only a single map. It
 * beats the copy engines on small images, and on hosts where those hinder each other. */
bool plan_works_over_link(const plan *plan, const pxw_image *source, const pxw_image *destination);

pxw_status plan_run(const plan *plan, const pxw_image *source, const pxw_image *destination);

/* Text for free(), or NULL if memory runs out. */
char *plan_explain(const plan *plan);

#endif
