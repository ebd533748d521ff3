#include "frei0r/controls.h"

#include <frei0r.h>
#include <math.h>
#include <strings.h>

const control controls[CONTROL_COUNT] = {
    [LINE] = {"line", F0R_PARAM_STRING,
              "A kind of line by its name, such as columns, rays or angle", PXW_ALONG_COLUMNS,
              "--along"},
    [LOW] = {"low", F0R_PARAM_DOUBLE, "Darker pixels stay", 0.25, NULL},
    [HIGH] = {"high", F0R_PARAM_DOUBLE, "Lighter pixels stay", 0.8, NULL},
    [AMOUNT] = {"amount", F0R_PARAM_DOUBLE, "The share of each span that is sorted", 1, NULL},
    [ANGLE] = {"angle", F0R_PARAM_DOUBLE,
               "Of the line 'angle', in turns counter-clockwise from the right", 0.125, NULL},
    [CENTER_X] = {"center_x", F0R_PARAM_DOUBLE, "Of round lines, from the left", 0.5, NULL},
    [CENTER_Y] = {"center_y", F0R_PARAM_DOUBLE, "Of round lines, from the top", 0.5, NULL},
    [KEY] = {"key", F0R_PARAM_STRING, "What is sorted by, such as luminance, hue or red",
             PXW_KEY_LUMINANCE, "--key"},
    [DESCENDING] = {"descending", F0R_PARAM_BOOL, "Largest key first", 0, NULL},
    [LENGTH] = {"length", F0R_PARAM_DOUBLE,
                "Cuts spans at this share of the frame's height; 0 for never", 0, NULL},
    [JITTER] = {"jitter", F0R_PARAM_DOUBLE, "How irregular those cuts are", 1, NULL},
    [PERCENTILES] = {"percentiles", F0R_PARAM_BOOL,
                     "Low and high are shares of the frame's pixels, not of white", 0, NULL},
    [SHOW_SELECTION] = {"show_selection", F0R_PARAM_BOOL, "Shows in white what would be sorted", 0,
                        NULL},
};

static const pxw_option *sort_option(const char *name)
{
    return pxw_option_named(pxw_step_info_named("sort"), name);
}

/* The library has no name for an angle, which elsewhere is given as its number. */
const char *control_name(const control *control, int choice)
{
    const char *name = sort_option(control->option)->names[choice];
    return name && !*name ? controls[ANGLE].name : name;
}

int control_choice(const control *control, const char *text)
{
    for (int i = 0; text && control_name(control, i); i++)
        if (strcasecmp(text, control_name(control, i)) == 0)
            return i;
    return -1;
}

static bool has_center(pxw_along along)
{
    pxw_value line = {sort_option("--along"), .choice = (int32_t)along};
    return pxw_option_has_effect(&(pxw_written_step){pxw_step_info_named("sort"), &line, 1},
                                 sort_option("--center"));
}

bool control_is_on(double value)
{
    return value >= 0.5;
}

/* A smooth curve through keyframes may overshoot them. */
static double share(double value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

void controls_to_sort(const double values[CONTROL_COUNT], int32_t height, pxw_sort_params *sort)
{
    pxw_sort_params_init(sort, sizeof *sort);
    sort->along = (pxw_along)(int)values[LINE];
    sort->key = (pxw_key)(int)values[KEY];
    sort->descending = control_is_on(values[DESCENDING]);
    sort->amount = share(values[AMOUNT]);
    if (sort->along == PXW_ALONG_ANGLE)
        sort->degrees = 360 * values[ANGLE];
    if (has_center(sort->along)) {
        sort->center_x = values[CENTER_X];
        sort->center_y = values[CENTER_Y];
    }
    if (values[LENGTH] > 0) {
        sort->length = (uint32_t)fmax(rint(share(values[LENGTH]) * height), 1);
        sort->jitter = share(values[JITTER]);
    }
    if (control_is_on(values[PERCENTILES])) {
        sort->percentiles = true;
        sort->low_percent = 100 * share(values[LOW]);
        sort->high_percent = 100 * share(values[HIGH]);
    } else {
        sort->threshold = true;
        sort->low = values[LOW];
        sort->high = values[HIGH];
    }
}
