/* Runs each piece of work in each layout. */
#include "tools/layouts/device.h"
#include "tools/layouts/figures.h"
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
    const device *device;
    work work;
    bool from_nv12;
    pxw_scale_params scale;
    pxw_sort_params sort;
    pxw_step step;
    pxw_plan_params plan;
    const pxw_image *picture;
    pxw_image first_result, later_result; /* Interleaved, on the host. */
    int results, buffer_count;
} experiment;

static void set_up(experiment *it)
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
    check(it->device, pxw_convert(it->device->context, result, kept));
    if (memcmp(kept->channel[0].data, it->first_result.channel[0].data,
               (size_t)kept->image_stride) != 0)
        errx(EXIT_FAILURE, "%s: the layouts gave different bits", work_names[it->work]);
}

static double time_path(experiment *it, bool general, const pxw_image *sources,
                        const pxw_image *destinations)
{
    pxw_context *context = it->device->context;
    pxw_plan *plan;
    it->plan.general_path = general;
    check(it->device, pxw_plan_create(context, sources, destinations, &it->plan, &plan));
    for (int turn = 0; turn < it->buffer_count; turn++) {
        check(it->device, pxw_convert(context, it->picture, &destinations[turn]));
        check(it->device, pxw_convert(context, it->picture, &sources[turn]));
    }
    check(it->device, pxw_plan_run(plan, sources, destinations));
    compare(it, destinations);
    double seconds = time_plan(it->device, plan, sources, destinations, it->buffer_count);
    pxw_plan_destroy(plan);
    return seconds;
}

static pxw_image new_nv12(const device *device, const pxw_image *picture)
{
    pxw_image rows = {.width = picture->width + picture->width % 2,
                      .height = picture->height + (picture->height + 1) / 2,
                      .channels = 1,
                      .type = PXW_U8};
    rows = new_image(device, rows, PXW_PLANAR, own_memory(device));
    return pxw_view_yuv((void *[]){rows.channel[0].data, NULL},
                        (ptrdiff_t[]){rows.width, rows.width}, picture->width, picture->height,
                        PXW_NV12, 0, PXW_BT709, rows.memory);
}

/* Red alone is scaled in place, which is what lets a layout leave the rest untouched. */
static void time_layout(experiment *it, int layout, work_figures *figures)
{
    const device *device = it->device;
    bool in_place = it->work == SCALE_RED;
    pxw_image sources[MAX_BUFFERS], destinations[MAX_BUFFERS];
    pxw_layout which = (pxw_layout)(PXW_INTERLEAVED + layout);
    for (int turn = 0; turn < it->buffer_count; turn++) {
        sources[turn] = it->from_nv12 ? new_nv12(device, it->picture)
                                      : new_image(device, *it->picture, which, own_memory(device));
        destinations[turn] = in_place
                                 ? sources[turn]
                                 : new_image(device, it->first_result, which, own_memory(device));
    }
    figures->seconds[layout] = time_path(it, false, sources, destinations);
    if (is_streaming(it->work) && !it->from_nv12)
        figures->general_seconds[layout] = time_path(it, true, sources, destinations);
    for (int turn = 0; turn < it->buffer_count; turn++) {
        pxw_image_free(device->context, &sources[turn]);
        if (!in_place)
            pxw_image_free(device->context, &destinations[turn]);
    }
}

static work_figures measure_work(const device *device, work work, bool from_nv12,
                                 const pxw_image *picture)
{
    experiment it = {.device = device, .work = work, .from_nv12 = from_nv12, .picture = picture};
    set_up(&it);
    pxw_image shape = *picture;
    shape.type = it.scale.type;
    pxw_memory host = device->gpu ? PXW_PINNED : PXW_HOST;
    it.first_result = new_image(device, shape, PXW_INTERLEAVED, host);
    it.later_result = new_image(device, shape, PXW_INTERLEAVED, host);

    double samples = (double)shape.width * shape.height * (work == SCALE_RED ? 1 : 3);
    work_figures figures = {.bytes = samples *
                                     ((from_nv12 ? 0.5 : 1) + (double)pxw_type_size(shape.type))};
    it.buffer_count = buffers_for(figures.bytes);
    figures.copy_seconds = time_copy(device, figures.bytes);
    pxw_layout chosen;
    check(device, pxw_preferred_layout(device->context, picture, &it.plan, &chosen));
    figures.chosen = (int)chosen - PXW_INTERLEAVED;
    for (int layout = 0; layout < LAYOUTS; layout++)
        time_layout(&it, layout, &figures);
    pxw_image_free(device->context, &it.first_result);
    pxw_image_free(device->context, &it.later_result);
    return figures;
}

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static pxw_image fit(const device *device, const pxw_image *picture, bool repeat)
{
    pxw_image shape = *picture;
    shape.width = least(device->gpu ? GPU_WIDTH : CPU_WIDTH, repeat ? INT32_MAX : picture->width);
    shape.height =
        least(device->gpu ? GPU_HEIGHT : CPU_HEIGHT, repeat ? INT32_MAX : picture->height);
    pxw_image fitted = new_image(device, shape, PXW_INTERLEAVED, own_memory(device));
    for (int32_t y = 0; y < shape.height; y += picture->height) {
        for (int32_t x = 0; x < shape.width; x += picture->width) {
            int32_t width = least(picture->width, shape.width - x);
            int32_t height = least(picture->height, shape.height - y);
            pxw_image from = pxw_view_crop(picture, 0, 0, width, height);
            pxw_image to = pxw_view_crop(&fitted, x, y, width, height);
            check(device, pxw_convert(device->context, &from, &to));
        }
    }
    return fitted;
}

/* Rewrites one line of a terminal; NULL clears it. */
static void show_progress(const device *device, int done, const char *doing)
{
    if (!isatty(STDERR_FILENO))
        return;
    (void)fputs("\r\033[K", stderr);
    if (doing)
        (void)fprintf(stderr, "%s, %d of %d: %s", device->gpu ? "GPU" : "CPU", done + 1, WORKS + 1,
                      doing);
}

device_figures measure_device(pxw_context *context, bool gpu, const pxw_image *picture, bool repeat)
{
    device device = {context, gpu};
    pxw_image fitted = fit(&device, picture, repeat);
    device_figures figures = {.gpu = gpu, .width = fitted.width, .height = fitted.height};
    const char *name = "CPU, one thread";
    if (gpu)
        check(&device, pxw_gpu_name(context, &name));
    (void)snprintf(figures.name, sizeof figures.name, "%s", name);
    for (work work = 0; work < WORKS; work++) {
        show_progress(&device, (int)work, work_names[work]);
        figures.work[work] = measure_work(&device, work, false, &fitted);
        if (takes_nv12(work))
            figures.from_nv12[work] = measure_work(&device, work, true, &fitted);
    }
    pxw_image_free(context, &fitted);
    show_progress(&device, WORKS, "records");
    for (record_form form = 0; form < RECORD_FORMS; form++)
        figures.record_seconds[form] = time_records(&device, form);
    show_progress(&device, 0, NULL);
    return figures;
}
