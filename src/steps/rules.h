/* What each kind of step keeps of its parameters, for the jobs that it hands out. */
#ifndef PIXWEFT_STEPS_RULES_H
#define PIXWEFT_STEPS_RULES_H

#include "base/jobs.h"

typedef struct levels_rules {
    map_list list;
    int channels;
    double percent[QUANTILES_AT_ONCE];
    bool divides; /* The list takes straight floats, which have to be made first. */
} levels_rules;

typedef struct sort_rules {
    key_rule key;
    line_set lines;
    span_rule spans;
    selection_rule selection; /* What is drawn as a mask first, unless it has no tests. */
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
    selection_rule selection;
    unique_rules unique;
    quantiles_rules quantiles;
    pxw_statistics *statistics;
} step_rules;

#endif
