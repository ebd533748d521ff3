#include "frei0r/controls.h"

#include <frei0r.h>
#include <math.h>
#include <strings.h>

static const char *const lines[] = {
    [PXW_ALONG_IMAGE] = "image",     [PXW_ALONG_ROWS] = "rows",
    [PXW_ALONG_COLUMNS] = "columns", [PXW_ALONG_ANGLE] = "angle",
    [PXW_ALONG_RAYS] = "rays",       [PXW_ALONG_CIRCLES] = "circles",
    [PXW_ALONG_SPIRAL] = "spiral",   NULL};

static const char *const keys[] = {[PXW_KEY_LUMINANCE] = "luminance",
                                   [PXW_KEY_LIGHTNESS] = "lightness",
                                   [PXW_KEY_VALUE] = "value",
                                   [PXW_KEY_MINIMUM] = "minimum",
                                   [PXW_KEY_INTENSITY] = "intensity",
                                   [PXW_KEY_SATURATION] = "saturation",
                                   [PXW_KEY_HUE] = "hue",
                                   [PXW_KEY_RED] = "red",
                                   [PXW_KEY_GREEN] = "green",
                                   [PXW_KEY_BLUE] = "blue",
                                   [PXW_KEY_ALPHA] = "alpha",
                                   NULL};

const control controls[CONTROL_COUNT] = {
    [LINE] = {"line", F0R_PARAM_STRING, "columns, rows, angle, rays, circles, spiral or image",
              PXW_ALONG_COLUMNS, lines},
    [LOW] = {"low", F0R_PARAM_DOUBLE, "Darker pixels stay", 0.25, NULL},
    [HIGH] = {"high", F0R_PARAM_DOUBLE, "Lighter pixels stay", 0.8, NULL},
    [AMOUNT] = {"amount", F0R_PARAM_DOUBLE, "The share of each span that is sorted", 1, NULL},
    [ANGLE] = {"angle", F0R_PARAM_DOUBLE,
               "Of the line 'angle', in turns counter-clockwise from the right", 0.125, NULL},
    [CENTER_X] = {"center_x", F0R_PARAM_DOUBLE, "Of round lines, from the left", 0.5, NULL},
    [CENTER_Y] = {"center_y", F0R_PARAM_DOUBLE, "Of round lines, from the top", 0.5, NULL},
    [KEY] = {"key", F0R_PARAM_STRING,
             "luminance, lightness, value, minimum, intensity, saturation, hue, red, green, blue "
             "or alpha",
             PXW_KEY_LUMINANCE, keys},
    [DESCENDING] = {"descending", F0R_PARAM_BOOL, "Largest key first", 0, NULL},
    [LENGTH] = {"length", F0R_PARAM_DOUBLE,
                "Cuts spans at this share of the frame's height; 0 for never", 0, NULL},
    [JITTER] = {"jitter", F0R_PARAM_DOUBLE, "How irregular those cuts are", 1, NULL},
    [PERCENTILES] = {"percentiles", F0R_PARAM_BOOL,
                     "Low and high are shares of the frame's pixels, not of white", 0, NULL},
    [SHOW_SELECTION] = {"show_selection", F0R_PARAM_BOOL, "Shows in white what would be sorted", 0,
                        NULL},
};

int control_choice(const control *control, const char *text)
{
    for (int i = 0; text && control->choices[i]; i++)
        if (strcasecmp(text, control->choices[i]) == 0)
            return i;
    return -1;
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
    if (sort->along >= PXW_ALONG_RAYS) {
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
