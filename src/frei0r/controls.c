#include "frei0r/controls.h"

#include <frei0r.h>
#include <math.h>
#include <strings.h>

const control controls[CONTROL_COUNT] = {
    [LINE] = {"line", F0R_PARAM_STRING,
              "A kind of line by its name, such as columns, rays, flow or angle", PXW_ALONG_COLUMNS,
              "--along", "angle"},
    [LOW] = {"low", F0R_PARAM_DOUBLE, "Darker pixels stay", 0.25, .option = NULL},
    [HIGH] = {"high", F0R_PARAM_DOUBLE, "Lighter pixels stay", 0.8, .option = NULL},
    [AMOUNT] = {"amount", F0R_PARAM_DOUBLE, "The share of each span that is sorted", 1,
                .option = NULL},
    [ANGLE] = {"angle", F0R_PARAM_DOUBLE,
               "Of the line 'angle', in turns counter-clockwise from the right", 0.125,
               .option = NULL},
    [CENTER_X] = {"center_x", F0R_PARAM_DOUBLE, "Of round lines, from the left", 0.5,
                  .option = NULL},
    [CENTER_Y] = {"center_y", F0R_PARAM_DOUBLE, "Of round lines, from the top", 0.5,
                  .option = NULL},
    [KEY] = {"key", F0R_PARAM_STRING, "What is sorted by, such as luminance, hue or red",
             PXW_KEY_LUMINANCE, .option = "--key"},
    [DESCENDING] = {"descending", F0R_PARAM_BOOL, "Largest key first", 0, .option = NULL},
    [LENGTH] = {"length", F0R_PARAM_DOUBLE,
                "Cuts spans at this share of the frame's height; 0 for never", 0, .option = NULL},
    [JITTER] = {"jitter", F0R_PARAM_DOUBLE, "How irregular those cuts are", 1, .option = NULL},
    [PERCENTILES] = {"percentiles", F0R_PARAM_BOOL,
                     "Low and high are shares of the frame's pixels, not of white", 0,
                     .option = NULL},
    [SHOW_SELECTION] = {"show_selection", F0R_PARAM_BOOL, "Shows in white what would be sorted", 0,
                        .option = NULL},
    [GRAIN] = {"grain", F0R_PARAM_DOUBLE,
               "The breadth of streaks, as a share of the frame's longer side", 0.003,
               .option = NULL},
    [MIX] = {"mix", F0R_PARAM_DOUBLE, "The result's share in a blend with the frame", 1,
             .option = NULL},
    [LOOK] = {"look", F0R_PARAM_STRING,
              "A named look, such as melt, in place of all but the amount, centre and mix", 0,
              "--look", "none"},
};

static const pxw_option *sort_option(const char *name)
{
    return pxw_option_named(pxw_step_info_named("sort"), name);
}

const char *control_name(const control *control, int choice)
{
    const char *name = sort_option(control->option)->names[choice];
    return name && !*name ? control->unnamed : name;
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

static void set_own_look(const double values[CONTROL_COUNT], int32_t height, pxw_sort_params *sort)
{
    sort->along = (pxw_along)(int)values[LINE];
    sort->key = (pxw_key)(int)values[KEY];
    sort->descending = control_is_on(values[DESCENDING]);
    if (sort->along == PXW_ALONG_ANGLE)
        sort->degrees = 360 * values[ANGLE];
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

/* The library turns a look, and a share of the frame, into pixels. */
static pxw_status fit_value(pxw_context *context, pxw_value value, const pxw_image *frame,
                            pxw_sort_params *sort)
{
    pxw_chain_params params;
    pxw_chain_params_init(&params, sizeof params);
    params.steps = &(pxw_written_step){pxw_step_info_named("sort"), &value, 1};
    params.step_count = 1;
    const pxw_chain *chain;
    pxw_status status = pxw_chain_create(context, NULL, frame, &params, &chain);
    if (status == PXW_OK)
        *sort = *(const pxw_sort_params *)chain->steps->params;
    pxw_chain_destroy(chain);
    return status;
}

pxw_status controls_to_sort(pxw_context *context, const double values[CONTROL_COUNT],
                            const pxw_image *frame, pxw_sort_params *sort)
{
    pxw_value look = {sort_option("--look"), .choice = (int32_t)values[LOOK]};
    pxw_value grain = {sort_option("--grain"), {100 * values[GRAIN]}, 1, .percents = true};
    pxw_status status = fit_value(context, look.choice ? look : grain, frame, sort);
    if (status != PXW_OK)
        return status;
    if (!look.choice)
        set_own_look(values, frame->height, sort);
    sort->amount *= share(values[AMOUNT]);
    sort->mix *= share(values[MIX]);
    if (has_center(sort->along)) {
        sort->center_x = values[CENTER_X];
        sort->center_y = values[CENTER_Y];
    }
    return PXW_OK;
}
