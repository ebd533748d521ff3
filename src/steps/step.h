/* A step describes itself, so that the planner need know none by name. */
#ifndef PIXWEFT_STEPS_STEP_H
#define PIXWEFT_STEPS_STEP_H

#include "steps/relay.h"
#include <pixweft/plan.h>
#include <stdio.h>

typedef struct step {
    const struct step_type *type;
    backend_job job; /* Its source and destination are only shapes, until the planner lays them. */
    pxw_image bend;  /* Is read for the table of the job's curve, unless it has no channels. */
    bool new_bend;   /* It has to be read again, even for a curve of the same shape. */
    pxw_layout layout; /* That it would like its input in, if it cares. */
    bool needs_image;  /* A band of rows cannot go through it without the others. */
    bool writes_early; /* It may write a pixel's channel while it has yet to read another. */
    const int32_t
        *written_width; /* Unless NULL, tells after a run how much of the result is set. */
} step;

typedef struct step_type {
    /* Checks the caller's parameters and completes a step that comes as a plain copy. If the type
     * `converts`, the destination has the sample type and channels to use unless the parameters
     * name others, and only then may a view be YUV. */
    pxw_status (*read)(fault *fault, const void *params, step *step);
    bool converts;
    bool sets_format; /* Its result has a type and channels of its own. */
    const char *guide_names[MAX_GUIDES], *by_product_name;
    /* For a step that takes more than its one job, or else NULL. */
    pxw_status (*relay)(relay *relay, const backend_job *job);
    /* Steps that run in a plan of their own have neither of these. */
    void (*explain)(FILE *out, const backend_job *job);
    double (*layout_cost)(const backend_job *job); /* A factor on its method's cost; NULL for 1. */
} step_type;

extern const step_type scale_step, sort_step, mask_step, unique_step, measure_step, quantiles_step;

/* NULL for a number that is no kind. */
const step_type *step_type_of(pxw_step_kind kind);

/* Makes a step a plain copy of `source`, which is not a part of it. */
void step_reset(step *step, const pxw_image *source);

static inline pxw_status step_relay(const step *step, relay *relay, const backend_job *job)
{
    return step->type->relay ? step->type->relay(relay, job) : relay_job(relay, 0, job);
}

void map_move_channel(backend_job *job, int to, int from);

/* For steps that order pixels of this format. */
pxw_status check_key(fault *fault, const char *name, pxw_key key, pixel_format format);

/* `given` may be NULL. */
pxw_status read_guide(fault *fault, const char *name, const pxw_image *given, pxw_image *guide);

#endif
