/* Hands a step's jobs to a back end, one after another. The same code goes through it once to have
 * them prepared, and then for each run, so the two cannot disagree. */
#ifndef PIXWEFT_STEPS_RELAY_H
#define PIXWEFT_STEPS_RELAY_H

#include "base/arena.h"
#include "base/backend.h"
#include "base/meter.h"

#define MAX_METHODS 8

/* How a back end means to do all of a step. */
typedef struct step_methods {
    job_method sum;
    job_method slot[MAX_METHODS];
    int32_t count; /* Of the images that they are for. */
} step_methods;

typedef struct relay {
    backend *backend;
    arena scratch; /* A step takes its images from it, and a job has the rest. */
    const step_methods *methods;
    step_methods *preparing; /* The same while they are being chosen, and else NULL. */

    /* The rest is for a run. */
    meter *meter;
    double share_of_cost;     /* How far the meter's goal moves for a unit of cost. */
    int32_t first_row;        /* Of the result, where the images are a band of the planned ones. */
    const scale_stage *scale; /* The step before, if the methods said that they take it. */
    bool general_path;
} relay;

relay relay_to_prepare(backend *backend, step_methods *methods, int32_t count);

/* Has the jobs that follow share the way to the meter's goal, by their costs. */
void relay_share_progress(relay *relay);

/* `slot` is the step's own number for the method. Jobs that share it must be alike. */
pxw_status relay_job(relay *relay, int slot, backend_job job);

/* These need no method. The first is for the other jobs that only move pixels. */
pxw_status relay_move(relay *relay, backend_job job);
pxw_status relay_map(relay *relay, const map_job *map);

/* For a step that has to be given the images of a list one by one. */
void relay_refuse_lists(relay *relay);

/* Images of the shape of `like`, in scratch. */
pxw_image relay_take(relay *relay, const pxw_image *like, pxw_layout layout);

#endif
