/* What the CPU and CUDA back ends both do. They are handed valid jobs whose views are all in their
 * own memory, and they only move data: the arithmetic is in src/pixel. */
#ifndef PIXWEFT_BASE_BACKEND_H
#define PIXWEFT_BASE_BACKEND_H

#include "base/fault.h"
#include "base/view.h"
#include "pixel/code.h"
#include "pixel/curves.h"
#include "pixel/selection.h"

#define MAX_GUIDES 3

typedef enum job_kind {
    JOB_MAP,        /* Loads each pixel, gives it the destination's channels, takes it through
                     * `chain` and stores it. No other job is given a list, or YUV to read. */
    JOB_LEVELS,     /* A map whose one stage is stretched between each image's two `percent`s. */
    JOB_QUANTILES,  /* Has no destination, and sets `quantiles`. */
    JOB_SORT,       /* By `key`, in the `spans` of `lines`. */
    JOB_MASK,       /* Writes 255 or 0 to gray u8, by `selection` and `mask`. */
    JOB_NUMBER,     /* Fills each image of a dense destination with its pixels' indices. */
    JOB_CURVE,      /* Fills in `table` for `curve`. The source, if any, is the bend map. */
    JOB_STRAIGHTEN, /* Moves pixels to their places in `table`, in one dense and padded row, and
                     * sets the `gaps` of `lines`, if it has any. */
    JOB_PUT_BACK,   /* The reverse. */
    JOB_UNIQUE,     /* By `key`, NaNs last, into a row apart from the source; sets `counts`. */
    JOB_MEASURE,    /* Has no destination, and sets `totals`. */
    JOB_ARRAYS      /* Has no images, only `arrays`. */
} job_kind;

typedef struct unique_counts {
    int32_t kept, dropped;
} unique_counts;

/* Statistics as they are gathered. With no finite sample, `min` is +Inf and `max` -Inf. */
typedef struct image_totals {
    struct {
        double sum;
        float min, max;
        uint32_t nans, infinities;
    } channel[4];
    uint32_t first_nonfinite; /* An index in reading order, or UINT32_MAX. */
} image_totals;

/* Sorts at least one element in place. Companions may have any alignment. */
typedef struct arrays_job {
    void *keys;
    uint32_t count;
    pxw_key_type type;
    key_order order;
    const pxw_array *companions;
    size_t companion_count;
    uint32_t *permutation; /* Or NULL. */
} arrays_job;

/* What is kept of a curve. */
typedef struct curve_table {
    uint32_t *places; /* Of the pixels, in reading order. */
    uint32_t *starts; /* As in line_set. */
    int32_t longest;  /* Of its lines. */
} curve_table;

/* A job with a destination takes a whole batch, for which a guide may have a single image. Any
 * sample of its destination may be a sample of the same pixel in the source or a guide, in another
 * channel too. Nothing else overlaps. */
typedef struct backend_job {
    job_kind kind;
    pxw_image source, destination;
    union { /* Images that steer the work. One that is absent has no channels. */
        pxw_image guide[MAX_GUIDES];
        struct {
            pxw_image key_image, mask;
            pxw_image level_image; /* Stands in for the source before a threshold and edges. */
        };
    };
    union { /* A second result, which is dense and overlaps nothing, or has no channels. */
        pxw_image by_product, permutation;
    };
    scale_chain chain;     /* Empty outside a map, unless the method `takes_scale`. */
    int32_t planned_count; /* The images that its method is for; a run may have fewer. */
    bool general_path;     /* A map treats both views as ACCESS_STRIDED. */
    bool staged;           /* The CPU copies to or from a staging buffer. */

    key_rule key;
    line_set lines;
    span_rule spans;
    selection_rule selection;
    curve_rule curve;
    curve_table table;
    /* Each colour channel is sorted as a gray image, and alpha is copied. The destination is then
     * the source itself or apart from it, and apart from the guides. */
    bool each_channel;

    double percent[QUANTILES_AT_ONCE];
    float (*quantiles)[QUANTILES_AT_ONCE]; /* By channel. */
    unique_counts *counts;
    int32_t *longest; /* A curve's `table` is told this way. */
    image_totals *totals;
    const arrays_job *arrays;
} backend_job;

/* How a back end means to do a job. It holds for any pointers and strides, and for fewer rows or
 * images, since a plan runs on other views than it was made for. */
typedef struct job_method {
    int number;      /* Of the back end's own methods. */
    int32_t at_once; /* Images or planes that a GPU takes in one launch. */
    const char *description;
    size_t scratch;
    bool takes_scale; /* It can apply one stage, which keeps the type, as the source loads. */
    double cost;      /* Of a pixel, beyond moving it. Sorting rows of RGB u8 costs 1. */
    int threads;      /* The most that it would keep busy, on any CPU. */
    int launches;     /* On a GPU. */
} job_method;

typedef struct backend backend;
struct backend {
    struct fault *fault;
    void (*close)(backend *self);

    /* Memory is aligned to SCRATCH_ALIGNMENT. What is borrowed serves one call, and on a GPU is
     * taken and given back in the order of the caller's stream. */
    pxw_status (*allocate)(backend *self, size_t bytes, void **memory);
    void (*release)(backend *self, void *memory);
    pxw_status (*borrow)(backend *self, size_t bytes, void **memory);
    void (*give_back)(backend *self, void *memory);

    /* Fills in a zeroed method, and touches no pixel. Jobs that only move pixels need none. */
    pxw_status (*prepare)(backend *self, const backend_job *job, job_method *method);
    /* Allocates nothing, and waits only for numbers that it has to set. Scratch is uninitialised.
     */
    pxw_status (*run)(backend *self, const backend_job *job, const job_method *method,
                      void *scratch);
};

static inline backend_job copy_job(const pxw_image *source, const pxw_image *destination)
{
    backend_job job;
    memset(&job, 0, sizeof job);
    job.source = *source;
    job.destination = *destination;
    for (int c = 0; c < 4; c++)
        job.chain.copied[c] = true;
    return job;
}

/* Whether a map reads and writes the same channels, each by itself. */
static inline bool map_keeps_channels(const backend_job *job)
{
    return job->source.channels == job->destination.channels && !view_is_yuv(&job->source) &&
           !view_is_yuv(&job->destination);
}

/* Of a line_set's `gaps`, with room to read a few words from any pixel's on. */
static inline size_t gaps_size(size_t pixels)
{
    return (pixels / 32 + 3) * sizeof(uint32_t);
}

/* How a sort's pixels can travel as codes, if at all. */
static inline code_rule job_code(const backend_job *job)
{
    code_rule none = {CODE_NONE, 0, 0, 0, 0};
    return job->key_image.channels > 0 ? none : code_rule_make(&job->key);
}

#endif
