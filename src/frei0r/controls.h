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
    CONTROL_COUNT
};

typedef struct control {
    const char *name;
    int type; /* Of frei0r's. */
    const char *explanation;
    double initial;
    const char
        *option; /* Of a string, whose value is its place among that option's names, or -1. */
} control;

extern const control controls[CONTROL_COUNT];

/* Of a string's choices, counted from 0. NULL follows the last. */
const char *control_name(const control *control, int choice);

/* The place of `text` among the control's choices, or -1. */
int control_choice(const control *control, const char *text);

bool control_is_on(double value);

/* The library refuses what makes no sense, such as a low above the high. */
void controls_to_sort(const double values[CONTROL_COUNT], int32_t height, pxw_sort_params *sort);

#endif
