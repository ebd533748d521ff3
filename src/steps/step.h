/* A step tells the planner what it needs: its images, its table, the shape of its result, and the
 * rows of its source that a band of that result takes. So the planner knows no step by name. */
#ifndef PIXWEFT_STEPS_STEP_H
#define PIXWEFT_STEPS_STEP_H

#include "steps/relay.h"
#include "steps/rules.h"
#include <pixweft/plan.h>
#include <stdio.h>

#define MAX_GUIDES 3

typedef struct row_range {
    int32_t first, count;
} row_range;

/* An image that is absent has no channels. */
typedef struct step_images {
    pxw_image source, result;
    pxw_image guide[MAX_GUIDES]; /* They have the source's proportions, and steer every run. */
    pxw_image by_product;        /* A second result, which is dense and overlaps nothing. */
} step_images;

/* Memory on the plan's device that a step fills once and reads on every run. */
typedef struct step_table {
    size_t size;     /* 0 for none. */
    double cost;     /* Of filling it, for each pixel, in the units of a method's. */
    pxw_image input; /* A single image like a guide, which is read only to fill it. */
    void *memory;
} step_table;

typedef struct step {
    const struct step_type *type;
    step_images images; /* Its source and result are only shapes, until the planner lays them. */
    step_table table;
    /* The sizes of these may differ between images, and between runs. */
    bool source_varies, result_varies;
    int32_t fans_out; /* Unless 0, it makes so many results of its one image. */
    pxw_image *sizes; /* Its own list, for a result that is ragged in its own way; or NULL. */
    /* The source's rows that a band of the result is made from. NULL if it needs the whole image.
     */
    row_range (*source_rows)(const struct step *step, row_range band);
    pxw_layout layout;   /* That it would like its source in, if it cares. */
    bool writes_early;   /* It may write a pixel's channel while it has yet to read another. */
    bool needs_apart;    /* It cannot work in place. */
    bool image_by_image; /* Its jobs suit only one image, even of an evenly spaced batch. */
    /* Unless NULL, it tells after a run how much of the result is set. */
    const int32_t *written_width;
    step_rules rules;
} step;

typedef struct step_type {
    /* Checks the caller's parameters, and completes a step whose result has its source's shape. It
     * may give the step a more special type. If the type `converts`, the result has the sample
     * type, channels and alpha to use unless the parameters name others, and only then may it be
     * YUV. */
    pxw_status (*read)(fault *fault, const void *params, step *step);
    bool converts, reads_yuv;
    bool sets_format; /* Its result has a type and channels of its own. */
    const char *guide_names[MAX_GUIDES], *by_product_name, *table_name, *table_input_name;

    /* Hands out the jobs that make these images, which may be a part of those that were planned. */
    pxw_status (*relay)(const step *step, relay *relay, const step_images *images);

    /* Gives the size of result `index`, whose source has `*size`. NULL where that stays. */
    pxw_status (*result_size)(fault *fault, const step *step, int32_t index, pxw_size *size);

    /* For a step with a table: the jobs that fill it, and whether that of an earlier step of its
     * type will do instead. If so, it takes over what the earlier one learnt by filling it. */
    pxw_status (*fill_table)(step *step, relay *relay, const pxw_image *input);
    bool (*inherits_table)(step *step, const struct step *earlier);

    /* Steps that run in a plan of their own have neither of these. */
    void (*explain)(FILE *out, const step *step);
    double (*layout_cost)(const step *step); /* A factor on its method's cost; NULL for 1. */
} step_type;

extern const step_type resize_step, crop_step, pad_step, flip_step, rotate_step;
extern const step_type scale_step, sort_step, mask_step, unique_step, measure_step, quantiles_step;

/* The parameters of unique_step. Those of measure_step and quantiles_step point to their rules. */
typedef struct unique_request {
    const pxw_unique_params *params;
    unique_counts *counts;
} unique_request;

/* NULL for a number that is no kind. */
const step_type *step_type_of(pxw_step_kind kind);

/* Makes a step ready to be read. `source` is not a part of it. */
void step_begin(step *step, const step_type *type, const pxw_image *source);

/* Gives a step's result the count and the sizes that follow from this source. */
pxw_status step_take_sizes(fault *fault, step *step, const pxw_image *source);

void step_release(step *step);

/* The `source_rows` of a step that makes each row from that row alone. */
row_range same_rows(const step *step, row_range band);

/* Has the back end choose how to do each job of a step, for its planned images. */
pxw_status step_prepare(const step *step, backend *backend, step_methods *methods);

pxw_status step_run(const step *step, relay *relay, const step_images *images);

/* `given` may be NULL. */
pxw_status read_guide(fault *fault, const char *name, const pxw_image *given, pxw_image *guide);

#endif
