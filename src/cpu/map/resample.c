/* A map whose read has moves: cuts each image of the destination into strips, shares them out, and
 * chooses the way for each. */
#include "cpu/machine.h"
#include "cpu/map/strip.h"

enum {
    STRIP_SOURCE_PIXELS = 4096 * FILTERED_ROWS,
    TRANSPOSED_COLUMNS = 64, /* Each is a row of the source, whose cache line has to last. */
    PIXELS_A_WORKER = 1 << 17,
    TASKS_A_WORKER = 2
};

typedef struct resampling {
    size_t tasks_an_image;
    char *scratch;
    size_t scratch_a_worker;
    plane_program program;
} resampling;

static strip strip_of_image(const plane_program *program, int32_t index)
{
    const map_job *job = program->job;
    const map_read *read = &job->list->read;
    strip it = {program, .shape = geometry_of(read, &job->source, index),
                .channels = job->source.channels, .sample_size = type_size(job->source.type)};
    it.across = axis_filter_of(read->filter, it.shape.x.before.length, it.shape.x.count);
    it.down = axis_filter_of(read->filter, it.shape.y.before.length, it.shape.y.count);
    return it;
}

static size_t most_columns(const strip *image)
{
    /* A filter keeps many rows of the source at a time. */
    int rows = filter_is_antialiased(image->across.filter) ? FILTERED_ROWS : 2;
    double fitting = (double)STRIP_SOURCE_PIXELS / rows / image->across.step / FILTERED_COLUMNS;
    if (image->program->job->list->read.transposes || fitting < 1)
        return TRANSPOSED_COLUMNS;
    return (size_t)fmin(floor(fitting) * FILTERED_COLUMNS, MOST_STRIP_COLUMNS);
}

static strip_method *method_for(const strip *image)
{
    pxw_filter filter = image->program->job->list->read.filter;
    if (!geometry_resizes(&image->shape))
        return resample_by_moving;
    if (filter == PXW_FILTER_NEAREST)
        return resample_by_nearest;
    return filter == PXW_FILTER_OPENCV && image->sample_size == 1 ? resample_by_two_taps
                                                                  : resample_by_filter;
}

static void resample_strip(strip *it, char *scratch)
{
    it->placed = placed_part(&it->shape.x.after, it->columns);
    interval rows = placed_part(&it->shape.y.after, it->rows);
    rows.end = length_of(it->placed) > 0 ? rows.end : rows.first;
    if (length_of(rows) > 0)
        method_for(it)(it, rows, &(arena){.memory = scratch});
    for (int32_t y = it->rows.first; y < it->rows.end; y++)
        if (y < rows.first || y >= rows.end)
            strip_write(it, y, NULL);
}

/* An image's tasks share out its strips first, since each strip has weights of its own to find. */
static void resample_task(void *shared, size_t task, int worker)
{
    const resampling *work = shared;
    const plane_program *program = &work->program;
    int32_t index = (int32_t)(task / work->tasks_an_image);
    planes planes;
    strip it = strip_of_image(program, index);
    pxw_image source = view_image(&program->job->source, index);
    source = program->job->list->read.transposes ? view_transposed(&source) : source;
    it.from = parts_of(program->kernels, &source, accessor_for_reading);
    it.to = accessor_for_writing(program->kernels, &program->job->destination, index);
    it.planes = &planes;

    size_t width = (size_t)it.to.view.width, height = (size_t)it.to.view.height;
    size_t strips = larger(divide_up(width, most_columns(&it)), 1),
           number = task % work->tasks_an_image;
    size_t each = divide_up(divide_up(width, strips), FILTERED_COLUMNS) * FILTERED_COLUMNS;
    size_t across = smaller(strips, work->tasks_an_image), down = work->tasks_an_image / across;
    size_t band = number / across;
    if (band >= down)
        return;
    it.rows = (interval){(int32_t)(height * band / down), (int32_t)(height * (band + 1) / down)};
    for (size_t x = number % across * each; x < width; x += across * each) {
        it.columns = (interval){(int32_t)x, (int32_t)smaller(x + each, width)};
        resample_strip(&it, work->scratch + (size_t)worker * work->scratch_a_worker);
    }
}

/* What is read counts as well as what is written, though a crop may leave some of it out. */
static size_t pixels_of(const map_job *job)
{
    return view_all_pixels(&job->source) + view_all_pixels(&job->destination);
}

void prepare_resampling(const machine *machine, const map_job *job, job_method *method)
{
    plane_program program; /* Measuring needs none of its patterns. */
    program.kernels = &machine->kernels;
    program.job = job;
    bool alike = !job->source.images && !job->list->read.by_image;
    size_t most = 0;
    for (int32_t index = 0; index < (alike ? 1 : view_count(&job->destination)); index++) {
        strip it = strip_of_image(&program, index);
        it.columns.end = (int32_t)smaller((size_t)it.shape.x.after.length, most_columns(&it));
        arena measured = {0};
        method_for (&it)(&it, it.rows, &measured);
        most = larger(most, measured.used);
    }
    method->takes_lists = true;
    method->at_once = machine_workers(machine, pixels_of(job), PIXELS_A_WORKER);
    method->scratch = most * (size_t)method->at_once;
    method->threads = (int)smaller(divide_up(pixels_of(job), PIXELS_A_WORKER), INT32_MAX);
    method->cost = job->list->read.resizes
                       ? 0.1 * (double)pixels_of(job) / (double)view_all_pixels(&job->source)
                       : 0;
}

/* Makes a view show what an axis takes of it, unless that has any fill. */
static bool view_placed(pxw_image *view, const axis_map *axis, bool vertical)
{
    if (placement_fills(&axis->before) || placement_fills(&axis->after))
        return false;
    int32_t length = axis->after.length;
    int32_t one = placed_from(&axis->before, placed_from(&axis->after, 0));
    int32_t other = placed_from(&axis->before, placed_from(&axis->after, length - 1));
    *view = (vertical ? view_rows : view_columns)(view, one < other ? one : other, length);
    if (other < one)
        flip_view(view, vertical);
    return true;
}

/* Flips, turns and crops that treat all images alike come to another view of the source. */
static bool map_as_view(const machine *machine, const map_job *job)
{
    const map_read *read = &job->list->read;
    if (read->resizes || read->by_image || job->source.images || view_is_yuv(&job->source))
        return false;
    geometry shape = geometry_of(read, &job->source, 0);
    map_job plain = *job;
    plain.source = read->transposes ? view_transposed(&job->source) : job->source;
    if (!view_placed(&plain.source, &shape.x, false) || !view_placed(&plain.source, &shape.y, true))
        return false;
    map_list list = {.format = job->list->format};
    for (int i = 0; i < job->list->count; i++)
        if (job->list->operation[i].kind != MAP_FILL)
            list.operation[list.count++] = job->list->operation[i];
    plain.list = &list;
    map_pixels(machine, &plain);
    return true;
}

void resample_pixels(const machine *machine, const map_job *job, const job_method *method,
                     void *scratch)
{
    if (map_as_view(machine, job))
        return;
    resampling work; /* The program's patterns are large, and only those that are used are set. */
    size_t workers = (size_t)method->at_once, count = (size_t)view_count(&job->destination);
    work.tasks_an_image = workers > 1 ? divide_up(workers * TASKS_A_WORKER, count) : 1;
    work.scratch = scratch;
    work.scratch_a_worker = method->scratch / workers;
    plane_program_make(&work.program, &machine->kernels, job);
    pool_run(machine->pool, (int)workers, count * work.tasks_an_image, resample_task, &work);
}
