/* Hands a step's jobs to a back end, one after another. The same code goes through it once to have
 * them prepared, and then for each run, so the two cannot disagree. */
#ifndef PIXWEFT_STEPS_RELAY_H
#define PIXWEFT_STEPS_RELAY_H

#include "base/arena.h"
#include "base/backend.h"
#include "base/meter.h"

#define MAX_METHODS 3

typedef struct relay {
    backend *backend;
    arena scratch;            /* A step takes its images from it, and a job has the rest. */
    job_method *sum;          /* While preparing, of all the jobs so far. Else NULL. */
    job_method *prepared;     /* While preparing, room for MAX_METHODS. */
    const job_method *method; /* While running, what is in that room. */
    meter *meter;
    double share_of_cost; /* How far the meter's goal moves for a unit of cost. */
} relay;

/* `slot` is the step's own number for the method. Jobs that share it must be alike. */
pxw_status relay_job(relay *relay, int slot, const backend_job *job);

/* For a job that needs no method. */
pxw_status relay_move(relay *relay, const backend_job *job);

/* Images of the shape of `like`, in scratch. */
pxw_image relay_take(relay *relay, const pxw_image *like, pxw_layout layout);

#endif
