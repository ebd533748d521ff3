/* Percentiles, by the passes of pixel/quantile.h, and the levels that are set by them. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

typedef spread_bins histograms[4][QUANTILES_AT_ONCE];

typedef struct counting {
    accessor image;
    quantile_search search[4][QUANTILES_AT_ONCE];
    int pass;
    int linked; /* So many of the first channels are searched together. */
    histograms *of_worker;
} counting;

static void count_part(void *shared, size_t part, int worker)
{
    const counting *work = shared;
    const accessor *image = &work->image;
    chunk_planes room;
    size_t first = part * COUNTED_PIXELS_A_WORKER, most = 4 * CHUNK / (size_t)image->sample_size;
    size_t end = smaller(first + COUNTED_PIXELS_A_WORKER, view_pixels(&image->view));
    for (chunk chunk; first < end; first += chunk.size) {
        void *plane[] = PLANES_OF(room);
        chunk_in_order(&chunk, first, smaller(end - first, most), image->view.width,
                       image->access.flat);
        if (!chunk_lend_planes(image, &chunk, plane))
            chunk_read(image, &chunk, plane, false);
        for (int c = 0; c < image->view.channels; c++) {
            for (int q = 0; q < QUANTILES_AT_ONCE; q++) {
                spread_bins *bins = &work->of_worker[worker][c][q];
                if (image->view.type == PXW_U8 && q == 0)
                    image->kernels->count_bytes((*bins)[0], plane[c], chunk.size);
                else if (search_histogram(work->search[c], q) == q)
                    image->kernels->count_bins(*bins, plane[c], chunk.size, work->search[c][q].found,
                                               work->pass, image->view.type);
            }
        }
    }
}

static void add_copies(uint32_t *restrict bins, spread_bins spread)
{
    for (int copy = 0; copy < BIN_COPIES; copy++)
        for (int i = 0; i < QUANTILE_BINS; i++)
            bins[i] += spread[copy][i];
}

static void advance(counting *work, int c, int q, double percent, int workers)
{
    uint32_t bins[QUANTILE_BINS] = {0};
    bool linked = c < work->linked;
    for (int worker = 0; worker < workers; worker++)
        for (int from = linked ? 0 : c; from < (linked ? work->linked : c + 1); from++)
            add_copies(bins, work->of_worker[worker][from][search_histogram(work->search[c], q)]);
    search_through(&work->search[c][q], bins, 8, work->pass, percent);
}

size_t quantiles_scratch(const machine *machine)
{
    return (size_t)machine->threads * sizeof(histograms);
}

static void search_image(const machine *machine, const pxw_image *image, const double *percent,
                         int linked, float found[][QUANTILES_AT_ONCE], void *scratch)
{
    counting work = {accessor_for_reading(&machine->kernels, image, 0), .linked = linked,
                     .of_worker = scratch};
    int workers = machine_workers(machine, view_pixels(image), COUNTED_PIXELS_A_WORKER);
    pool_expect(machine->pool, (size_t)type_size(image->type));
    for (; work.pass < type_size(image->type); work.pass++) {
        for (int worker = 0; worker < workers; worker++)
            memset(work.of_worker[worker], 0, (size_t)image->channels * sizeof **work.of_worker);
        pool_run(machine->pool, workers, divide_up(view_pixels(image), COUNTED_PIXELS_A_WORKER),
                 count_part, &work);
        /* The first search goes last, since the other is compared with it. */
        for (int c = 0; c < image->channels; c++)
            for (int q = QUANTILES_AT_ONCE - 1; q >= 0; q--)
                advance(&work, c, q, percent[q], workers);
    }
    for (int c = 0; c < image->channels; c++)
        for (int q = 0; q < QUANTILES_AT_ONCE; q++)
            found[c][q] = search_result(&work.search[c][q], image->type);
}

void find_quantiles(const machine *machine, const quantiles_job *job, void *scratch)
{
    for (int32_t index = 0, count = view_count(&job->source); index < count; index++) {
        pxw_image image = view_image(&job->source, index);
        float found[4][QUANTILES_AT_ONCE];
        pool_begin_part(machine->pool, (size_t)(count - index));
        search_image(machine, &image, job->percent, 0, found, scratch);
        quantiles_report(job, index, found);
    }
}

void stretch_levels(const machine *machine, const levels_job *job, void *scratch)
{
    for (int32_t index = 0, count = view_count(&job->map.source); index < count; index++) {
        map_list list = *job->map.list;
        map_job one = {view_image(&job->map.source, index),
                       view_image(&job->map.destination, index), .list = &list};
        float found[4][QUANTILES_AT_ONCE] = {0};
        size_t parts_left = 2 * (size_t)(count - index);
        pool_begin_part(machine->pool, parts_left);
        search_image(machine, &one.source, job->percent, job->linked ? job->channels : 0, found,
                     scratch);
        for (int c = 0; c < job->channels; c++)
            stage_stretch(&list.operation->scale, c, one.source.type, found[c][0], found[c][1]);
        pool_begin_part(machine->pool, parts_left - 1);
        map_pixels(machine, &one);
    }
}
