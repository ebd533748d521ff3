/* What each kind of step keeps of its parameters, for the jobs that it hands out. */
#ifndef PIXWEFT_STEPS_RULES_H
#define PIXWEFT_STEPS_RULES_H

#include "base/jobs.h"

typedef struct levels_rules {
    map_list list;
    int channels;
    double percent[QUANTILES_AT_ONCE];
    bool linked;
    bool divides; /* The list takes straight floats, which have to be made first. */
} levels_rules;

typedef struct mask_rules {
    selection_rule selection;
    int32_t grain;
} mask_rules;

typedef struct sort_rules {
    key_rule key;
    line_set lines;
    span_rule spans;
    bool draws_mask;          /* Before the sort, which then has no other mask. */
    selection_rule selection; /* What that is drawn by. */
    bool soft;
    double mix;
    mix_weights weights;
    bool each_channel;
    int parts;
    curve_rule curve;
    int32_t longest; /* Of the curve's lines. */
    bool new_bend;   /* The bend map has to be read again, even for a curve of the same shape. */
} sort_rules;

typedef struct unique_rules {
    key_rule key;
    unique_counts *counts;
} unique_rules;

typedef struct quantiles_rules {
    const double *percents;
    size_t wanted; /* At most QUANTILES_AT_ONCE. */
    double *values;
    size_t stride;
} quantiles_rules;

typedef union step_rules {
    map_list map;
    levels_rules levels;
    sort_rules sort;
    mask_rules mask;
    unique_rules unique;
    quantiles_rules quantiles;
    pxw_statistics *statistics;
} step_rules;

#endif
