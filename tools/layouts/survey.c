/* Runs each piece of work in each layout. */
#include "tools/layouts/figures.h"
#include "tools/layouts/rig.h"
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CPU_WIDTH = 3840,
    CPU_HEIGHT = 2160,
    GPU_WIDTH = 7680,
    GPU_HEIGHT = 4320
};

const char *const work_names[WORKS] = {"scale all channels", "scale red alone", "normalise to f32",
                                       "sort image",         "sort rows",       "sort columns"};
const char *const layout_names[LAYOUTS] = {"interleaved", "padded", "planar"};
const char *const record_form_names[RECORD_FORMS] = {"array of structs", "struct of arrays",
                                                     "plain arrays"};

typedef struct experiment {
    const rig *rig;
    work work;
    pxw_scale_params scale;
    pxw_sort_params sort;
    pxw_step step;
    pxw_plan_params plan;
    const pxw_image *picture;
    pxw_image first_result, later_result; /* Interleaved, on the host. */
    int results, turns;
} experiment;

static void set_out(experiment *it)
{
    static const double gain[] = {1.2, 0.9, 0.8};
    static const double mean[] = {0.485, 0.456, 0.406}, deviation[] = {0.229, 0.224, 0.225};
    pxw_scale_params_init(&it->scale, sizeof it->scale);
    it->scale.type = it->work == NORMALISE ? PXW_F32 : PXW_U8;
    for (int c = 0; c < (it->work == SCALE_RED ? 1 : 3); c++) {
        it->scale.gain[c] = it->work == NORMALISE ? 1 / deviation[c] : gain[c];
        it->scale.offset[c] = it->work == NORMALISE ? -mean[c] / deviation[c] : 0;
    }
    pxw_sort_params_init(&it->sort, sizeof it->sort);
    it->sort.along = it->work == SORT_ROWS      ? PXW_ALONG_ROWS
                     : it->work == SORT_COLUMNS ? PXW_ALONG_COLUMNS
                                                : PXW_ALONG_IMAGE;
    it->step = is_streaming(it->work) ? (pxw_step){PXW_STEP_SCALE, &it->scale}
                                      : (pxw_step){PXW_STEP_SORT, &it->sort};
    pxw_plan_params_init(&it->plan, sizeof it->plan);
    it->plan.steps = &it->step;
    it->plan.step_count = 1;
}

static void compare(experiment *it, const pxw_image *result)
{
    pxw_image *kept = it->results++ == 0 ? &it->first_result : &it->later_result;
    need(it->rig, pxw_convert(it->rig->context, result, kept));
    if (memcmp(kept->channel[0].data, it->first_result.channel[0].data,
               (size_t)kept->image_stride) != 0)
        errx(EXIT_FAILURE, "%s: the layouts gave different bits", work_names[it->work]);
}

static double time_path(experiment *it, bool general, const pxw_image *sources,
                        const pxw_image *destinations)
{
    pxw_context *context = it->rig->context;
    pxw_plan *plan;
    it->plan.general_path = general;
    need(it->rig, pxw_plan_create(context, sources, destinations, &it->plan, &plan));
    for (int turn = 0; turn < it->turns; turn++) {
        need(it->rig, pxw_convert(context, it->picture, &destinations[turn]));
        need(it->rig, pxw_convert(context, it->picture, &sources[turn]));
    }
    need(it->rig, pxw_plan_run(plan, sources, destinations));
    compare(it, destinations);
    double seconds = time_plan(it->rig, plan, sources, destinations, it->turns);
    pxw_plan_destroy(plan);
    return seconds;
}

/* Red alone is scaled in place, which is what lets a layout leave the rest untouched. */
static void time_layout(experiment *it, int layout, work_figures *figures)
{
    const rig *rig = it->rig;
    bool in_place = it->work == SCALE_RED;
    pxw_image sources[MOST_TURNS], destinations[MOST_TURNS];
    pxw_layout which = (pxw_layout)(PXW_INTERLEAVED + layout);
    for (int turn = 0; turn < it->turns; turn++) {
        sources[turn] = new_image(rig, *it->picture, which, own_memory(rig));
        destinations[turn] =
            in_place ? sources[turn] : new_image(rig, it->first_result, which, own_memory(rig));
    }
    figures->seconds[layout] = time_path(it, false, sources, destinations);
    if (is_streaming(it->work))
        figures->general_seconds[layout] = time_path(it, true, sources, destinations);
    for (int turn = 0; turn < it->turns; turn++) {
        pxw_image_free(rig->context, &sources[turn]);
        if (!in_place)
            pxw_image_free(rig->context, &destinations[turn]);
    }
}

static work_figures measure(const rig *rig, work work, const pxw_image *picture)
{
    experiment it = {.rig = rig, .work = work, .picture = picture};
    set_out(&it);
    pxw_image shape = *picture;
    shape.type = it.scale.type;
    pxw_memory host = rig->gpu ? PXW_PINNED : PXW_HOST;
    it.first_result = new_image(rig, shape, PXW_INTERLEAVED, host);
    it.later_result = new_image(rig, shape, PXW_INTERLEAVED, host);

    double samples = (double)shape.width * shape.height * (work == SCALE_RED ? 1 : 3);
    work_figures figures = {.bytes = samples * (double)(1 + pxw_type_size(shape.type))};
    it.turns = turns_for(figures.bytes);
    figures.copy_seconds = time_copy(rig, figures.bytes);
    pxw_layout chosen;
    need(rig, pxw_preferred_layout(rig->context, picture, &it.plan, &chosen));
    figures.chosen = (int)chosen - PXW_INTERLEAVED;
    for (int layout = 0; layout < LAYOUTS; layout++)
        time_layout(&it, layout, &figures);
    pxw_image_free(rig->context, &it.first_result);
    pxw_image_free(rig->context, &it.later_result);
    return figures;
}

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static pxw_image fit(const rig *rig, const pxw_image *picture, bool repeat)
{
    pxw_image shape = *picture;
    shape.width = least(rig->gpu ? GPU_WIDTH : CPU_WIDTH, repeat ? INT32_MAX : picture->width);
    shape.height = least(rig->gpu ? GPU_HEIGHT : CPU_HEIGHT, repeat ? INT32_MAX : picture->height);
    pxw_image fitted = new_image(rig, shape, PXW_INTERLEAVED, own_memory(rig));
    for (int32_t y = 0; y < shape.height; y += picture->height) {
        for (int32_t x = 0; x < shape.width; x += picture->width) {
            int32_t width = least(picture->width, shape.width - x);
            int32_t height = least(picture->height, shape.height - y);
            pxw_image from = pxw_view_crop(picture, 0, 0, width, height);
            pxw_image to = pxw_view_crop(&fitted, x, y, width, height);
            need(rig, pxw_convert(rig->context, &from, &to));
        }
    }
    return fitted;
}

/* Rewrites one line of a terminal; NULL clears it. */
static void show_progress(const rig *rig, int done, const char *doing)
{
    if (!isatty(STDERR_FILENO))
        return;
    (void)fputs("\r\033[K", stderr);
    if (doing)
        (void)fprintf(stderr, "%s, %d of %d: %s", rig->gpu ? "GPU" : "CPU", done + 1, WORKS + 1,
                      doing);
}

device_figures survey(pxw_context *context, bool gpu, const pxw_image *picture, bool repeat)
{
    rig rig = {context, gpu};
    pxw_image fitted = fit(&rig, picture, repeat);
    device_figures device = {.gpu = gpu, .width = fitted.width, .height = fitted.height};
    const char *name = "CPU, one thread";
    if (gpu)
        need(&rig, pxw_gpu_name(context, &name));
    (void)snprintf(device.name, sizeof device.name, "%s", name);
    for (work work = 0; work < WORKS; work++) {
        show_progress(&rig, (int)work, work_names[work]);
        device.work[work] = measure(&rig, work, &fitted);
    }
    pxw_image_free(context, &fitted);
    show_progress(&rig, WORKS, "records");
    for (record_form form = 0; form < RECORD_FORMS; form++)
        device.record_seconds[form] = time_records(&rig, form);
    show_progress(&rig, 0, NULL);
    return device;
}
