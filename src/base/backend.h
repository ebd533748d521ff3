/* What the CPU and CUDA back ends both do. They are handed valid jobs whose views are all in their
 * own memory, and they only move data: the arithmetic is in src/pixel. */
#ifndef PIXWEFT_BASE_BACKEND_H
#define PIXWEFT_BASE_BACKEND_H

#include "base/fault.h"
#include "base/view.h"
#include "pixel/lines.h"
#include "pixel/scale.h"
#include "pixel/spans.h"
#include <pixweft/statistics.h>

/* In a map or a sort, any sample of the destination may be a sample of the same pixel in the
 * source, the mask or the key image, in another channel too. Nothing else overlaps. */

/* Loads, scales and stores every pixel of a batch. */
typedef struct map_job {
    pxw_image source, destination;
    scale_chain chain;
    bool general_path; /* Treat both views as ACCESS_STRIDED. */
    bool staged;       /* The CPU copies to or from memory that a card's link uses. */
} map_job;

static inline map_job copy_job(const pxw_image *source, const pxw_image *destination)
{
    map_job job;
    memset(&job, 0, sizeof job);
    job.source = *source;
    job.destination = *destination;
    for (int c = 0; c < 4; c++)
        job.chain.copied[c] = true;
    return job;
}

/* Sorts one image. */
typedef struct sort_job {
    pxw_image source, destination;
    pxw_image key_image, mask; /* No channels when absent. */
    key_rule key;
    line_set lines;
    span_rule spans;
    bool scales; /* The source's pixels go through `scale`, which keeps their type, as they load. */
    scale_stage scale;
} sort_job;

/* The destination is a row with room for every pixel, apart from the source. NaN keys are last. */
typedef struct unique_job {
    pxw_image source, destination;
    key_rule key;
} unique_job;

typedef struct unique_counts {
    int32_t kept, dropped;
} unique_counts;

/* Sorts at least one element in place. Companions may have any alignment. */
typedef struct arrays_job {
    uint32_t *keys;
    uint32_t count;
    pxw_key_type type;
    key_order order;
    const pxw_array *companions;
    size_t companion_count;
    uint32_t *permutation; /* Or NULL. */
} arrays_job;

/* Statistics as they are gathered. With no finite sample, `min` is +Inf and `max` -Inf. */
typedef struct image_totals {
    struct {
        double sum;
        float min, max;
        uint32_t nans, infinities;
    } channel[4];
    uint32_t first_nonfinite; /* An index in reading order, or UINT32_MAX. */
} image_totals;

/* Scratch is uninitialised and aligned to SCRATCH_ALIGNMENT. Its size may not depend on a job's
 * pointers or strides, since a plan runs on other views than it was made for. `map` and `sort`
 * allocate nothing. */
typedef struct backend backend;
struct backend {
    struct fault *fault;
    void (*close)(backend *self);

    /* Aligned like scratch. */
    pxw_status (*allocate)(backend *self, size_t bytes, void **memory);
    void (*release)(backend *self, void *memory);

    pxw_status (*map)(backend *self, const map_job *job);

    size_t (*sort_scratch)(const backend *self, const sort_job *job);
    pxw_status (*sort)(backend *self, const sort_job *job, void *scratch);
    /* Whether it would take `scales` in this job. NULL if it takes that in none. */
    bool (*sort_can_scale)(const backend *self, const sort_job *job);
    /* A few words for a plan's explanation on how this job would be sorted. */
    const char *(*sort_method)(const backend *self, const sort_job *job);

    size_t (*unique_scratch)(const backend *self, const unique_job *job);
    pxw_status (*unique)(backend *self, const unique_job *job, void *scratch,
                         unique_counts *counts);

    size_t (*arrays_scratch)(const backend *self, const arrays_job *job);
    pxw_status (*sort_arrays)(backend *self, const arrays_job *job, void *scratch);

    pxw_status (*measure)(backend *self, const pxw_image *image, image_totals *totals);
};

#endif
