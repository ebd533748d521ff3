/* Turns a chain of steps into passes over memory, from their descriptions alone. */
#ifndef PIXWEFT_PLAN_PASSES_H
#define PIXWEFT_PLAN_PASSES_H

#include "steps/map.h"

/* Where an image lies between passes. Spares are in scratch. */
typedef enum location {
    AT_SOURCE,
    AT_DESTINATION,
    AT_SPARE,
    AT_OTHER_SPARE
} location;

typedef struct pass {
    step step; /* It has the planned views; a spare's pointers are offsets from its start. */
    step_methods methods;
    location from, to;
    pxw_layout spare_layout;
    bool absorbed; /* A map that the next pass applies as it loads, and that does not run itself. */
} pass;

typedef struct schedule {
    pass *pass; /* Room for one more than there are steps. */
    int count;
    bool any_sizes; /* Its source or some result may have other sizes on each run. */
    const backend *prepared_for;
} schedule;

/* Frees what the steps own, but not the passes. */
void schedule_release(schedule *schedule);

/* Joins neighbouring maps and drops those that change nothing. */
void passes_fuse(schedule *schedule, const pxw_image *source, const pxw_image *destination);

/* Decides where each pass reads and writes, and in which layout; may add a last copy. */
void passes_locate(schedule *schedule, const pxw_image *source, const pxw_image *destination,
                   pxw_layout layout);

/* Has the back end choose each pass's methods, and absorbs the maps that those can take. */
pxw_status passes_prepare(schedule *schedule, backend *backend);

/* Whether a band of the result can be made without the rest of the image. */
bool passes_go_in_bands(const schedule *schedule);

/* The rows that go into the pass `index` for a band of the last one's result. With an `index` past
 * the last pass, it is the band itself. */
row_range passes_source_rows(const schedule *schedule, int index, row_range band);

/* Whether a guide shares bytes with `view`. */
bool passes_guided_by(const schedule *schedule, const pxw_image *view);

/* Whether the first pass would write over its source, though it cannot work in place. */
bool passes_clash(const schedule *schedule, const pxw_image *source, const pxw_image *destination);

/* Whether a pass could meet a guide after something has written to the destination. */
bool passes_write_early(const schedule *schedule);

/* How many planes a pass leaves as they are. */
int pass_untouched_channels(const pass *pass);

#endif
