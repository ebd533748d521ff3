/* The sort as a frei0r filter. It uses the public API alone. */
#include "frei0r/controls.h"
#include <pixweft/plan.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <frei0r.h>
#pragma GCC visibility pop

/* Over which the start of a GPU is spread: a minute of video. */
#define EXPECTED_FRAMES 1800

typedef struct instance {
    int32_t width, height;
    /* Guards the rest. frei0r allows one thread at a time, but MLT's `threads` brings several. */
    pthread_mutex_t lock;
    double values[CONTROL_COUNT];
    bool changed; /* Since the plan was given them. */
    pxw_context *context;
    pxw_plan *plan;
    pxw_along planned_line;
} instance;

int f0r_init(void)
{
    return 1;
}

void f0r_deinit(void) {}

void f0r_get_plugin_info(f0r_plugin_info_t *info)
{
    *info =
        (f0r_plugin_info_t){.name = "Pixel sort",
                            .author = "pixweft",
                            .plugin_type = F0R_PLUGIN_TYPE_FILTER,
                            .color_model = F0R_COLOR_MODEL_RGBA8888,
                            .frei0r_version = FREI0R_MAJOR_VERSION,
                            .major_version = 1,
                            .num_params = CONTROL_COUNT,
                            .explanation = "Sorts pixels along lines, rays, circles and contours"};
}

static const control *control_at(int index)
{
    return index >= 0 && index < CONTROL_COUNT ? &controls[index] : NULL;
}

void f0r_get_param_info(f0r_param_info_t *info, int param_index)
{
    const control *control = control_at(param_index);
    if (control)
        *info = (f0r_param_info_t){control->name, control->type, control->explanation};
}

f0r_instance_t f0r_construct(unsigned int width, unsigned int height)
{
    instance *self = width <= INT32_MAX && height <= INT32_MAX ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (instance){.width = (int32_t)width, .height = (int32_t)height};
    pthread_mutex_init(&self->lock, NULL);
    for (int i = 0; i < CONTROL_COUNT; i++)
        self->values[i] = controls[i].initial;
    return self;
}

void f0r_destruct(f0r_instance_t instance)
{
    struct instance *self = instance;
    if (!self)
        return;
    pxw_plan_destroy(self->plan);
    pxw_context_destroy(self->context);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int param_index)
{
    struct instance *self = instance;
    const control *control = control_at(param_index);
    if (!control)
        return;
    double value = control->option ? control_choice(control, *(char **)param) : *(double *)param;
    pthread_mutex_lock(&self->lock);
    self->changed |= value != self->values[param_index];
    self->values[param_index] = value;
    pthread_mutex_unlock(&self->lock);
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int param_index)
{
    struct instance *self = instance;
    const control *control = control_at(param_index);
    if (!control)
        return;
    pthread_mutex_lock(&self->lock);
    double value = self->values[param_index];
    pthread_mutex_unlock(&self->lock);
    if (control->option)
        *(const char **)param = value < 0 ? "" : control_name(control, (int)value);
    else
        *(double *)param = value;
}

static void drop_plan(instance *self)
{
    pxw_plan_destroy(self->plan);
    self->plan = NULL;
}

static pxw_status prepare(instance *self, const pxw_image *from, const pxw_image *to)
{
    /* Not sooner, since hosts make instances just to read their defaults. */
    if (!self->context && (self->context = pxw_context_create()))
        (void)pxw_set_threads(self->context, 0); /* One thread gives the same frames. */
    pxw_sort_params sort;
    pxw_status status = controls_to_sort(self->context, self->values, from, &sort);
    if (status != PXW_OK)
        return status;
    bool shows = control_is_on(self->values[SHOW_SELECTION]);
    pxw_step steps[] = {{shows ? PXW_STEP_MASK : PXW_STEP_SORT, &sort}, {PXW_STEP_SCALE, NULL}};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = shows ? 2 : 1;
    params.expected_runs = EXPECTED_FRAMES;
    if (self->plan && sort.along == self->planned_line)
        return pxw_plan_update(self->plan, steps, params.step_count);
    /* Another line may be faster on another device, which only a new plan chooses. */
    drop_plan(self);
    self->planned_line = sort.along;
    return pxw_plan_create(self->context, from, to, &params, &self->plan);
}

static pxw_image view_of(const instance *self, const uint32_t *frame)
{
    return pxw_view_interleaved((void *)frame, self->width, self->height, 0, PXW_RGBA, PXW_U8,
                                PXW_HOST);
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t *inframe, uint32_t *outframe)
{
    (void)time;
    struct instance *self = instance;
    pxw_image from = view_of(self, inframe), to = view_of(self, outframe);
    pthread_mutex_lock(&self->lock);
    bool ready = (self->plan && !self->changed) || prepare(self, &from, &to) == PXW_OK;
    self->changed = false;
    if (!ready || pxw_plan_run(self->plan, &from, &to) != PXW_OK) {
        drop_plan(self);
        memmove(outframe, inframe, (size_t)self->width * (size_t)self->height * sizeof *outframe);
    }
    pthread_mutex_unlock(&self->lock);
}
