/* Turns a chain of steps into passes over memory, from their descriptions alone. */
#ifndef PIXWEFT_PLAN_PASSES_H
#define PIXWEFT_PLAN_PASSES_H

#include "steps/step.h"

/* Where an image lies between passes. Spares are in scratch. */
typedef enum location {
    AT_SOURCE,
    AT_DESTINATION,
    AT_SPARE,
    AT_OTHER_SPARE
} location;

typedef struct pass {
    step step; /* Its job has the planned views; a spare's pointers are offsets from its start. */
    location from, to;
    job_method method; /* The sum of its jobs'. */
    job_method methods[MAX_METHODS];
    bool absorbed; /* A map that the next pass applies as it loads, and that does not run itself. */
} pass;

typedef struct schedule {
    pass *pass; /* Room for one more than there are steps. */
    int count;
    const backend *prepared_for;
} schedule;

/* Joins neighbouring maps and drops those that change nothing. */
void passes_fuse(schedule *schedule, const pxw_image *source);

/* Decides where each pass reads and writes, and in which layout; may add a last copy. */
void passes_locate(schedule *schedule, const pxw_image *source, const pxw_image *destination,
                   pxw_layout layout);

/* Has the back end choose each pass's method, and absorbs the maps that those can take. */
pxw_status passes_prepare(schedule *schedule, backend *backend);

/* A pass's job as it will run, with the map before it if that is absorbed. */
backend_job pass_job(const schedule *schedule, int index);

/* Whether any band of rows can go through all passes without the others. */
bool passes_keep_to_rows(const schedule *schedule);

/* Whether a guide shares bytes with `view`. */
bool passes_guided_by(const schedule *schedule, const pxw_image *view);

/* Whether a pass could meet a guide after something has written to the destination. */
bool passes_write_early(const schedule *schedule);

/* Takes out of a map the planes that it would leave as they are, which may be all of them. */
void map_drop_untouched(backend_job *job);

/* How many channels that leaves out between a pass's planned views. */
int pass_untouched_channels(const pass *pass);

#endif
