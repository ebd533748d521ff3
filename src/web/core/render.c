/* Pictures, and the sort that the script's values describe. */
#include "web/core/bridge.h"
#include <stdlib.h>

#define MAX_VALUES 64

struct picture {
    pxw_image view;
    pxw_plan *plan; /* That last wrote it. */
    uint64_t outline;
};

/* The page shows a command, so it takes only what a command line would. */
static const pxw_front_end front_end = {.command_line = true};

static pxw_value values[MAX_VALUES];
static size_t value_count;

static bool tell_progress(void *user, double done)
{
    (void)user;
    on_progress(done);
    return true;
}

static pxw_context *context(void)
{
    static pxw_context *only;
    if (!only && (only = pxw_context_create()))
        pxw_set_progress(only, tell_progress, NULL);
    return only;
}

static const char *message_of(pxw_status status)
{
    return status == PXW_OK ? NULL : pxw_error(context());
}

static pxw_image view_of(void *pixels, int width, int height, int channels)
{
    pxw_order order = channels == 1 ? PXW_GRAY : channels == 3 ? PXW_RGBX : PXW_RGBA;
    return pxw_view_interleaved(pixels, width, height, 0, order, PXW_U8, PXW_HOST);
}

picture *new_picture(int width, int height, int channels)
{
    pxw_image pixels = {
        .width = width, .height = height, .channels = channels == 1 ? 1 : 4, .type = PXW_U8};
    picture *made = calloc(1, sizeof *made);
    if (!made || pxw_image_allocate(context(), &pixels, PXW_INTERLEAVED) != PXW_OK) {
        free(made);
        return NULL;
    }
    made->view = view_of(pixels.channel[0].data, width, height, channels);
    return made;
}

void free_picture(picture *picture)
{
    pxw_plan_destroy(picture->plan);
    pxw_image_free(context(), &picture->view);
    free(picture);
}

void *pixels_of(const picture *picture)
{
    return picture->view.channel[0].data;
}

void drop_alpha(picture *picture)
{
    picture->view = view_of(pixels_of(picture), picture->view.width, picture->view.height, 3);
}

static const pxw_option *option_at(int place)
{
    return pxw_option_at(pxw_step_info_named("sort"), (size_t)place);
}

void clear_values(void)
{
    value_count = 0;
}

void add_value(int option, int choice, int count, double first, double second, bool percents,
               const picture *guide)
{
    /* Without a guide, one black pixel serves, which fits a picture of any proportions. */
    static unsigned char black;
    static pxw_image blank;
    blank = view_of(&black, 1, 1, 1);
    if (value_count < MAX_VALUES)
        values[value_count++] = (pxw_value){
            option_at(option),   {first, second}, count, choice, guide ? &guide->view : &blank,
            .percents = percents};
}

/* The step with those of the values that it has an option for, which are put into `own`. */
static pxw_written_step written_step(const char *name, pxw_value own[MAX_VALUES])
{
    pxw_written_step step = {pxw_step_info_named(name), own, 0};
    for (size_t i = 0; i < value_count; i++) {
        own[step.value_count] = values[i];
        own[step.value_count].option = pxw_option_named(step.info, values[i].option->name);
        step.value_count += own[step.value_count].option != NULL;
    }
    return step;
}

bool has_effect(int option)
{
    pxw_value own[MAX_VALUES];
    pxw_written_step step = written_step("sort", own);
    return pxw_option_has_effect(&step, option_at(option));
}

static pxw_status make_chain(const char *name, const pxw_image *source, const pxw_chain **chain)
{
    pxw_value own[MAX_VALUES];
    pxw_written_step step = written_step(name, own);
    pxw_chain_params params;
    pxw_chain_params_init(&params, sizeof params);
    params.steps = &step;
    params.step_count = 1;
    return pxw_chain_create(context(), &front_end, source, &params, chain);
}

const char *check_values(int channels)
{
    pxw_image shape = {.width = 1, .height = 1, .channels = channels, .type = PXW_U8};
    const pxw_chain *chain;
    pxw_status status = make_chain("sort", &shape, &chain);
    pxw_chain_destroy(chain);
    return message_of(status);
}

const char *resize_picture(const picture *source, const picture *destination)
{
    return message_of(pxw_resize(context(), &source->view, &destination->view, NULL));
}

/* An update keeps a curve's table, which takes longer to build than the sort does. */
static pxw_status plan_chain(const pxw_chain *chain, const picture *source, picture *destination)
{
    if (destination->plan && destination->outline == chain->outline)
        return pxw_plan_update(destination->plan, chain->steps, chain->step_count);
    pxw_plan_destroy(destination->plan);
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = chain->steps;
    params.step_count = chain->step_count;
    destination->outline = chain->outline;
    return pxw_plan_create(context(), &source->view, &destination->view, &params,
                           &destination->plan);
}

const char *render(const picture *source, picture *destination)
{
    const pxw_chain *chain;
    const char *step = destination->view.channels == 1 ? "mask" : "sort";
    pxw_status status = make_chain(step, &source->view, &chain);
    if (status == PXW_OK)
        status = plan_chain(chain, source, destination);
    if (status == PXW_OK)
        status = pxw_plan_run(destination->plan, &source->view, &destination->view);
    pxw_chain_destroy(chain);
    return message_of(status);
}
