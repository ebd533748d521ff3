/* What a host can set, and the sort that this stands for. */
#ifndef PIXWEFT_FREI0R_CONTROLS_H
#define PIXWEFT_FREI0R_CONTROLS_H

#include <pixweft/options.h>

/* Hosts keep these numbers in their projects, so new ones go at the end. */
enum {
    LINE,
    LOW,
    HIGH,
    AMOUNT,
    ANGLE,
    CENTER_X,
    CENTER_Y,
    KEY,
    DESCENDING,
    LENGTH,
    JITTER,
    PERCENTILES,
    SHOW_SELECTION,
    GRAIN,
    MIX,
    LOOK,
    CONTROL_COUNT
};

typedef struct control {
    const char *name;
    int type; /* Of frei0r's. */
    const char *explanation;
    double initial;
    /* Of a string, whose value is its place among that option's names, or -1. */
    const char *option;
    const char *unnamed; /* What it calls the choice that has no name in the library. */
} control;

extern const control controls[CONTROL_COUNT];

/* Of a string's choices, counted from 0. NULL follows the last. */
const char *control_name(const control *control, int choice);

/* The place of `text` among the control's choices, or -1. */
int control_choice(const control *control, const char *text);

bool control_is_on(double value);

/* The library refuses what makes no sense, such as a low above the high. */
pxw_status controls_to_sort(pxw_context *context, const double values[CONTROL_COUNT],
                            const pxw_image *frame, pxw_sort_params *sort);

#endif
