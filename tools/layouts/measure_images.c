/* Races each piece of work on an image in each layout. */
#include "tools/layouts/results.h"
#include "tools/timing/timing.h"
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MORE_THAN_ANY_CACHE 200e6
#define SECONDS_A_RACE 0.6

enum {
    CPU_WIDTH = 3840,
    CPU_HEIGHT = 2160,
    GPU_WIDTH = 7680,
    GPU_HEIGHT = 4320,
    MAX_BUFFERS = 16
};

const char *const work_names[WORKS] = {"scale all channels", "scale red alone", "normalise to f32",
                                       "sort image",         "sort rows",       "sort columns",
                                       "resize to half"};
const char *const layout_names[LAYOUTS] = {"interleaved", "padded", "planar"};

/* Images that are taken in turn, so that no run finds its own in a cache. */
typedef struct ring {
    pxw_image images[MAX_BUFFERS];
    int count, next;
} ring;

/* One contender: a plan, or without one a plain copy of so many bytes. */
typedef struct entry {
    const device *device;
    pxw_plan *plan;
    size_t bytes;
    ring *sources, *destinations;
} entry;

typedef struct experiment {
    const device *device;
    work work;
    const pxw_image *picture;
    pxw_scale_params scale;
    pxw_sort_params sort;
    pxw_resize_params resize;
    pxw_step step;
    pxw_plan_params plan;
    pxw_image result; /* Its shape. */
    ring sources[LAYOUTS], destinations[LAYOUTS], nv12, copied_from, copied_to;
    entry entries[MAX_CONTENDERS];
    contender contenders[MAX_CONTENDERS];
    int count;
} experiment;

static void set_up_step(experiment *it)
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
    pxw_resize_params_init(&it->resize, sizeof it->resize);
    it->resize.by = 0.5;
    it->step = it->work == RESIZE      ? (pxw_step){PXW_STEP_RESIZE, &it->resize}
               : it->work < SORT_IMAGE ? (pxw_step){PXW_STEP_SCALE, &it->scale}
                                       : (pxw_step){PXW_STEP_SORT, &it->sort};
    pxw_plan_params_init(&it->plan, sizeof it->plan);
    it->plan.steps = &it->step;
    it->plan.step_count = 1;
    check(it->device, pxw_result_shape(it->device->context, it->picture, &it->plan, &it->result));
}

static double bytes_of(const experiment *it, path path)
{
    double read = (double)it->picture->width * it->picture->height * (path == FROM_NV12 ? 0.5 : 1);
    double written =
        (double)it->result.width * it->result.height * (double)pxw_type_size(it->result.type);
    return (read + written) * (it->work == SCALE_RED ? 1 : 3);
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

static void add_to(ring *ring, pxw_image image)
{
    ring->images[ring->count++] = image;
}

static const pxw_image *take_from(ring *ring)
{
    return &ring->images[ring->next++ % ring->count];
}

static void fill_ring(const experiment *it, const ring *ring)
{
    for (int i = 0; i < ring->count; i++)
        check(it->device, pxw_convert(it->device->context, it->picture, &ring->images[i]));
}

static void free_ring(const experiment *it, ring *ring)
{
    for (int i = 0; i < ring->count; i++)
        pxw_image_free(it->device->context, &ring->images[i]);
}

/* Red alone is scaled in place, which is what lets a layout leave the rest untouched. */
static void allocate_rings(experiment *it)
{
    const device *device = it->device;
    double bytes = bytes_of(it, USUAL);
    int count = (int)fmin(ceil(MORE_THAN_ANY_CACHE / ((LAYOUTS + 1) * bytes)), MAX_BUFFERS);
    for (int i = 0; i < count; i++) {
        for (int layout = 0; layout < LAYOUTS; layout++) {
            pxw_layout which = (pxw_layout)(PXW_INTERLEAVED + layout);
            add_to(&it->sources[layout],
                   new_image(device, *it->picture, which, own_memory(device)));
            if (it->work != SCALE_RED)
                add_to(&it->destinations[layout],
                       new_image(device, it->result, which, own_memory(device)));
        }
        if (has_path(it->work, FROM_NV12))
            add_to(&it->nv12, new_nv12(device, it->picture));
        add_to(&it->copied_from, new_bytes(device, (size_t)(bytes / 2)));
        add_to(&it->copied_to, new_bytes(device, (size_t)(bytes / 2)));
    }
}

static void run_entry(void *data)
{
    const entry *entry = data;
    const pxw_image *source = take_from(entry->sources);
    const pxw_image *destination =
        entry->destinations == entry->sources ? source : take_from(entry->destinations);
    void *(*copy)(void *, const void *, size_t) = ON_GPU(entry->device, copy_on_gpu, memcpy);
    if (entry->plan)
        check(entry->device, pxw_plan_run(entry->plan, source, destination));
    else
        copy(destination->channel[0].data, source->channel[0].data, entry->bytes);
}

static entry *enter(experiment *it, ring *sources, ring *destinations, figure *result)
{
    entry *added = &it->entries[it->count];
    *added = (entry){it->device, .sources = sources, .destinations = destinations};
    it->contenders[it->count++] = (contender){run_entry, added, result};
    return added;
}

/* Runs an entry once on each of its destinations, and fetches the first into `result`. */
static void try_entry(const experiment *it, entry *entry, const pxw_image *result)
{
    fill_ring(it, entry->sources);
    for (int i = 0; i < entry->destinations->count; i++)
        run_entry(entry);
    check(it->device, pxw_convert(it->device->context, entry->destinations->images, result));
}

/* Enters a path in each layout, and sees that they give the same bits. `first` is the result to
 * compare with, which the general path takes over from the usual one. */
static void enter_path(experiment *it, path path, path_figures *figures, const pxw_image *first,
                       const pxw_image *later)
{
    figures->bytes = bytes_of(it, path);
    if (path != BY_SAMPLE)
        enter(it, &it->copied_from, &it->copied_to, &figures->copy)->bytes =
            (size_t)(figures->bytes / 2);
    it->plan.general_path = path == BY_SAMPLE;
    for (int layout = 0; layout < LAYOUTS; layout++) {
        ring *sources = path == FROM_NV12 ? &it->nv12 : &it->sources[layout];
        ring *destinations = it->work == SCALE_RED ? sources : &it->destinations[layout];
        entry *entry = enter(it, sources, destinations, &figures->layouts[layout]);
        check(it->device, pxw_plan_create(it->device->context, sources->images,
                                          destinations->images, &it->plan, &entry->plan));
        /* Otherwise what an earlier path left there could pass for this one's result. */
        if (path == BY_SAMPLE)
            fill_ring(it, destinations);
        bool is_first = layout == 0 && path != BY_SAMPLE;
        try_entry(it, entry, is_first ? first : later);
        if (!is_first && memcmp(later->channel[0].data, first->channel[0].data,
                                (size_t)first->image_stride) != 0)
            errx(EXIT_FAILURE, "%s: the layouts gave different bits", work_names[it->work]);
    }
}

static void clear_up(experiment *it)
{
    for (int i = 0; i < it->count; i++)
        pxw_plan_destroy(it->entries[i].plan);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        free_ring(it, &it->sources[layout]);
        free_ring(it, &it->destinations[layout]);
    }
    free_ring(it, &it->nv12);
    free_ring(it, &it->copied_from);
    free_ring(it, &it->copied_to);
}

static void measure_work(const device *device, work work, const pxw_image *picture,
                         work_figures *figures)
{
    experiment it = {.device = device, .work = work, .picture = picture};
    set_up_step(&it);
    pxw_layout chosen;
    check(device, pxw_preferred_layout(device->context, picture, &it.plan, &chosen));
    figures->chosen = (int)chosen - PXW_INTERLEAVED;

    allocate_rings(&it);
    pxw_memory host = device->gpu ? PXW_PINNED : PXW_HOST;
    pxw_image first = new_image(device, it.result, PXW_INTERLEAVED, host);
    pxw_image later = new_image(device, it.result, PXW_INTERLEAVED, host);
    for (path path = 0; path < PATHS; path++)
        if (has_path(work, path))
            enter_path(&it, path, &figures->paths[path], &first, &later);
    pxw_image_free(device->context, &first);
    pxw_image_free(device->context, &later);

    race(device, it.contenders, it.count, SECONDS_A_RACE);
    figures->paths[BY_SAMPLE].copy = figures->paths[USUAL].copy;
    clear_up(&it);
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

void measure_images(const device *device, const pxw_image *picture, bool repeat,
                    device_figures *figures)
{
    pxw_image fitted = fit(device, picture, repeat);
    figures->width = fitted.width;
    figures->height = fitted.height;
    figures->work_count = WORKS;
    for (work work = 0; work < WORKS; work++) {
        show_progress(device, work_names[work]);
        measure_work(device, work, &fitted, &figures->work[work]);
    }
    pxw_image_free(device->context, &fitted);
}
