/* Averages square cells. A task takes a row of them, in groups: as many cells as fit a chunk, or
 * one that is wider than a chunk. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

typedef struct averaging {
    const kernels *kernels;
    const cells_job *job;
    size_t rows; /* Of cells, in an image. */
} averaging;

typedef struct cell_group {
    const kernels *kernels;
    accessor source, destination;
    size_t cell, left, right;
    int32_t top, bottom;
    double totals[4][CHUNK / 2];
    uint32_t means[4][CHUNK / 2];
} cell_group;

static void run_in_row(chunk *chunk, size_t x, int32_t y, size_t length)
{
    chunk_of_run(chunk, (run){(int32_t)x, y, (uint32_t)length, 0});
}

static void add_columns(cell_group *group, size_t x, size_t count)
{
    const pxw_image *view = &group->source.view;
    alignas(CACHE_LINE) double sums[4][CHUNK];
    chunk_planes room;
    void *plane[] = PLANES_OF(room);
    chunk chunk;
    for (int c = 0; c < view->channels; c++)
        memset(sums[c], 0, count * (type_is_float(view->type) ? sizeof(double) : sizeof(uint32_t)));
    for (int32_t y = group->top; y < group->bottom; y++) {
        run_in_row(&chunk, x, y, count);
        chunk_read(&group->source, &chunk, plane, false);
        for (int c = 0; c < view->channels; c++)
            group->kernels->add_to_columns(sums[c], plane[c], count, view->type);
    }
    for (int c = 0; c < view->channels; c++)
        group->kernels->add_to_cells(group->totals[c], sums[c], count, group->cell, view->type);
}

/* Returns how many there are. */
static size_t find_means(cell_group *group)
{
    const pxw_image *view = &group->source.view;
    size_t width = group->right - group->left, last = (width - 1) / group->cell;
    double height = group->bottom - group->top;
    for (int c = 0; c < view->channels; c++)
        memset(group->totals[c], 0, (last + 1) * sizeof(double));
    for (size_t x = group->left; x < group->right; x += CHUNK)
        add_columns(group, x, smaller(CHUNK, group->right - x));
    for (int c = 0; c < view->channels; c++) {
        char *means = (char *)group->means[c];
        group->kernels->store_means(means, group->totals[c], last, (double)group->cell * height,
                                    view->type);
        group->kernels->store_means(means + last * (size_t)group->source.sample_size,
                                    group->totals[c] + last, 1,
                                    (double)(width - last * group->cell) * height, view->type);
    }
    return last + 1;
}

/* `picks` has the cell of each of a chunk's columns. */
static void spread_means(const cell_group *group, const uint32_t *picks)
{
    chunk_planes room;
    void *plane[] = PLANES_OF(room);
    chunk chunk;
    for (int c = 0; c < group->source.view.channels; c++)
        group->kernels->pick_samples(plane[c], (const char *)group->means[c], picks,
                                     smaller(CHUNK, group->right - group->left),
                                     group->source.sample_size);
    for (int32_t y = group->top; y < group->bottom; y++) {
        for (size_t x = group->left; x < group->right; x += CHUNK) {
            run_in_row(&chunk, x, y, smaller(CHUNK, group->right - x));
            chunk_write(&group->destination, &chunk, plane, false);
        }
    }
}

static void average_row(void *shared, size_t task, int worker)
{
    (void)worker;
    const averaging *work = shared;
    const cells_job *job = work->job;
    int32_t index = (int32_t)(task / work->rows), row = (int32_t)(task % work->rows);
    size_t cell = (size_t)job->cell, width = (size_t)job->source.width;
    cell_group group;
    group.kernels = work->kernels;
    group.source = accessor_for_reading(work->kernels, &job->source, index);
    group.destination = accessor_for_writing(work->kernels, &job->destination, index);
    group.cell = cell;
    group.top = row * job->cell;
    group.bottom = (int32_t)smaller((size_t)group.top + cell, (size_t)job->source.height);
    uint32_t picks[CHUNK];
    for (uint32_t i = 0; job->spread && i < smaller(CHUNK, width); i++)
        picks[i] = i / (uint32_t)cell;
    for (group.left = 0; group.left < width; group.left = group.right) {
        group.right = smaller(group.left + larger(CHUNK / cell, 1) * cell, width);
        chunk chunk;
        run_in_row(&chunk, group.left / cell, row, find_means(&group));
        if (job->spread)
            spread_means(&group, picks);
        else
            chunk_write(&group.destination, &chunk,
                        (void *[4]){group.means[0], group.means[1], group.means[2], group.means[3]},
                        false);
    }
}

void average_cells(const machine *machine, const cells_job *job)
{
    size_t count = (size_t)view_count(&job->source);
    averaging work = {&machine->kernels, job,
                      divide_up((size_t)job->source.height, (size_t)job->cell)};
    pool_run(machine->pool,
             machine_workers(machine, view_pixels(&job->source) * count, COUNTED_PIXELS_A_WORKER),
             work.rows * count, average_row, &work);
}
