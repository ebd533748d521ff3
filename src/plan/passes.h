/* Turns a chain of steps into passes over memory. A pure function of descriptions: no pixel is
 * touched. */
#ifndef PIXWEFT_PLAN_PASSES_H
#define PIXWEFT_PLAN_PASSES_H

#include "base/backend.h"

typedef enum pass_kind {
    PASS_MAP,
    PASS_SORT,
    PASS_SORT_CHANNELS /* The job's key is that of one channel as a gray image. */
} pass_kind;

/* Where an image lies between passes. */
typedef enum place {
    AT_SOURCE,
    AT_DESTINATION,
    AT_SPARE,
    AT_OTHER_SPARE
} place;

/* A step is a pass by itself, before it has a place. */
typedef struct pass {
    pass_kind kind;
    pxw_type type; /* Of its result. */
    scale_chain chain;
    sort_job sort; /* Its source and destination are filled in when it runs. */

    place from, to;
    pxw_image input, output; /* As planned; a spare's pointers are offsets from its start. */
} pass;

typedef struct schedule {
    pass *pass; /* Room for one more than there are steps. */
    int count;
} schedule;

/* Joins neighbouring scales and drops those that change nothing. */
void passes_fuse(schedule *schedule, pxw_type source_type);

/* Decides where each pass reads and writes, and in which layout; may add a last copy. */
void passes_place(schedule *schedule, const pxw_image *source, const pxw_image *destination,
                  pxw_layout layout);

/* Lets a sort do the scale before it, wherever `backend` can. */
void passes_scale_in_sorts(schedule *schedule, const backend *backend);

/* Whether any band of rows can go through all passes without the others. */
bool passes_keep_to_rows(const schedule *schedule);

/* Whether a mask or a key image shares bytes with `view`. */
bool passes_guided_by(const schedule *schedule, const pxw_image *view);

/* Whether a sort could meet its mask or key image after something has written to `destination`. */
bool passes_write_early(const schedule *schedule);

/* The map that a pass comes to between these views, less the planes that it would leave as they
 * are. No channels are left if it would change nothing. */
map_job pass_map_job(const pass *pass, const pxw_image *input, const pxw_image *output);

/* How many channels that leaves out between the planned views. */
int pass_untouched_channels(const pass *pass);

/* The sort of one image that a pass comes to; of channel `c` if it sorts each channel. */
sort_job pass_sort_job(const pass *pass, const pxw_image *input, const pxw_image *output, int c);

#endif
