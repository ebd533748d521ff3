/* Work for a simulated card. A job allocates its images, makes one call, and frees them. */
#ifndef PIXWEFT_TESTS_CARDS_JOBS_H
#define PIXWEFT_TESTS_CARDS_JOBS_H

#include <pixweft/pixweft.h>

typedef enum operation {
    SCALE,
    MEASURE,
    UNIQUE,
    SORT_ARRAYS,
    PLAN, /* Scale, sort and scale. */
    SORT,
    SORT_BY_HUE,
    SORT_BY_RED,
    SORT_BY_KEY_IMAGE,
    SORT_EACH_CHANNEL,
    SORT_BY_THRESHOLD,
    SORT_BY_MASK,
    SORT_BY_LENGTH,
    SORT_BETWEEN_EDGES,
    SORT_BY_PERCENTILES,
    SORT_WITH_LOOKS, /* Grain, edges, soft protection and a mix. */
    OPERATIONS
} operation;

typedef struct job {
    operation operation;
    pxw_image shape; /* With the memory of every image. */
    pxw_layout layout;
    pxw_along along;
    double degrees;
} job;

/* Some operations take no batch, or no host memory to a GPU. */
bool job_suits_a_gpu(const job *job);

pxw_status job_run(pxw_context *context, const job *job);

/* Names the simulated card too. Valid until the next call. */
const char *job_text(const job *job);

#endif
