/* The work that a back end can be given. A job holds the images and the rules of src/pixel that its
 * kind needs, and no others.
 *
 * A job takes a whole batch, for which a guide may have a single image. Any sample of its
 * destination may be a sample of the same pixel in the source or a guide, in another channel too.
 * Nothing else overlaps. An image that is absent has no channels. */
#ifndef PIXWEFT_BASE_JOBS_H
#define PIXWEFT_BASE_JOBS_H

#include "base/map.h"
#include "pixel/code.h"
#include "pixel/gate.h"
#include "pixel/means.h"
#include "pixel/selection.h"
#include <pixweft/statistics.h>

/* Only a map reads or writes YUV, and then its list is not empty. One whose read has moves is a
 * JOB_RESAMPLE: its views are apart, and a single source may serve a whole batch. */
typedef struct map_job {
    pxw_image source, destination;
    const map_list *list;
    bool general_path; /* Both views are treated as ACCESS_STRIDED. */
    bool staged;       /* The CPU copies to or from a staging buffer. */
} map_job;

map_job copy_job(const pxw_image *source, const pxw_image *destination);

/* A map whose first operation is a scale, which is stretched between two percentiles of each image.
 */
typedef struct levels_job {
    map_job map;
    int channels; /* So many of the first are stretched. */
    double percent[QUANTILES_AT_ONCE];
    bool linked; /* Their samples are counted together. */
} levels_job;

typedef struct quantiles_job {
    pxw_image source;
    double percent[QUANTILES_AT_ONCE];
    /* The first `wanted` percentiles of each channel of each image go here, `stride` apart. */
    double *values;
    size_t wanted, stride;
} quantiles_job;

void quantiles_report(const quantiles_job *job, int32_t image, float found[][QUANTILES_AT_ONCE]);

typedef struct measure_job {
    pxw_image source;
    pxw_statistics *statistics; /* One for each image. */
} measure_job;

/* Statistics as they are gathered. With no finite sample, `min` is +Inf and `max` -Inf. */
typedef struct image_totals {
    struct {
        double sum;
        float min, max;
        uint32_t nans, infinities;
    } channel[4];
    uint32_t first_nonfinite; /* An index in reading order, or UINT32_MAX. */
} image_totals;

void measure_report(const measure_job *job, int32_t image, const image_totals *totals);

/* Writes 255 or 0 to gray u8. */
typedef struct mask_job {
    pxw_image source, destination, mask;
    selection_rule selection;
} mask_job;

/* Writes 255 or 0 too. Each of its three inputs may be absent. */
typedef struct gate_job {
    pxw_image verdicts; /* A mask job's, with one for each square `cell` of pixels. */
    pxw_image mask, protect, destination;
    int32_t cell;
    bool invert;
    softness soft;
} gate_job;

/* Averages square cells, of at least two pixels a side, into an image apart from the source. That
 * has a pixel for each cell, or the source's size if each mean is `spread` over its cell. */
typedef struct cells_job {
    pxw_image source, destination;
    int32_t cell;
    bool spread;
} cells_job;

/* Blends two images of the destination's format. */
typedef struct mix_job {
    pxw_image first, second, destination;
    mix_weights weights;
} mix_job;

#define SORT_GUIDES 3

/* Sorts by `key`, in the `spans` of straight `lines`. */
typedef struct sort_job {
    pxw_image source, destination;
    union {
        pxw_image guide[SORT_GUIDES];
        struct {
            pxw_image key_image, mask;
            pxw_image level_image; /* Stands in for the source before a threshold and edges. */
        };
    };
    key_rule key;
    line_set lines;
    span_rule spans;
    /* The first `parts` channels are each sorted as a gray image, and any other is copied. The
     * destination is then the source itself or apart from it, and apart from the guides. */
    bool each_channel;
    int parts;                /* 1 where pixels stay whole. */
    int32_t planned_count;    /* The images that its method is for; it may be given fewer. */
    const scale_stage *scale; /* NULL, unless the method `takes_scale`. */
    pxw_image permutation;    /* Dense indices. Absent, unless the method `writes_permutation`. */
} sort_job;

/* How a sort's pixels can travel as codes, if at all. */
static inline code_rule job_code(const sort_job *job)
{
    code_rule none = {CODE_NONE, 0, 0, 0, 0};
    return job->key_image.channels > 0 ? none : code_rule_make(&job->key);
}

/* What is kept of a curve. */
typedef struct curve_table {
    uint32_t *places; /* Of the pixels, in reading order. */
    uint32_t *starts; /* As in line_set. */
} curve_table;

/* Fills in the table of a curve. Unless `longest` is NULL, it waits to tell the length of the
 * longest line. */
typedef struct curve_job {
    pxw_image bend;
    curve_rule curve;
    curve_table table;
    int32_t *longest;
    const struct flow_map *flow; /* For CURVE_FLOW, with only its rule and its brightness. */
} curve_job;

/* Moves the pixels of `image` to their places in `row`, which is dense and padded, or `back`. */
typedef struct places_job {
    pxw_image image, row;
    const uint32_t *places;
    uint32_t *gaps; /* Unless NULL, is set as in line_set. */
    bool back;
} places_job;

/* Of a line_set's `gaps`, with room to read a few words from any pixel's on. */
static inline size_t gaps_size(size_t pixels)
{
    return (pixels / 32 + 3) * sizeof(uint32_t);
}

typedef struct unique_counts {
    int32_t kept, dropped;
} unique_counts;

/* Lists one image's distinct pixels by `key`, in a row apart from it. */
typedef struct unique_job {
    pxw_image source, destination;
    key_rule key;
    unique_counts *counts;
} unique_job;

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

typedef enum job_kind {
    JOB_MAP,
    JOB_RESAMPLE,
    JOB_LEVELS,
    JOB_QUANTILES,
    JOB_MEASURE,
    JOB_MASK,
    JOB_GATE,
    JOB_CELLS,
    JOB_MIX,
    JOB_SORT,
    JOB_NUMBER, /* Fills each image of a dense batch with its pixels' indices. */
    JOB_CURVE,
    JOB_PLACES,
    JOB_UNIQUE,
    JOB_ARRAYS
} job_kind;

/* Refers to a job of any kind. */
typedef struct backend_job {
    job_kind kind;
    union {
        const map_job *map;
        const levels_job *levels;
        const quantiles_job *quantiles;
        const measure_job *measure;
        const mask_job *mask;
        const gate_job *gate;
        const cells_job *cells;
        const mix_job *mix;
        const sort_job *sort;
        const pxw_image *indices;
        const curve_job *curve;
        const places_job *places;
        const unique_job *unique;
        const arrays_job *arrays;
    };
} backend_job;

#endif
