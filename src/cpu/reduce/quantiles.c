/* Percentiles, by the passes of pixel/quantile.h, and the levels that are set by them. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

/* Wide digits spare f32 a pass, but their histograms are large, and one thread adds them all up. */
enum {
    NARROW_BITS = 8,
    WIDE_BITS = 11,
    MOST_WIDE_WORKERS = 8
};

typedef struct counting {
    accessor image;
    quantile_search search[4][QUANTILES_AT_ONCE];
    int pass, bits, shift; /* As in search_digit. */
    int linked;            /* So many of the first channels are searched together. */
    uint32_t *bins;
} counting;

/* The kernel for bytes has its own copies. */
static size_t bins_a_search(const pxw_image *image, int bits)
{
    return (image->type == PXW_U8 ? 1 : BIN_COPIES) * bins_pitch(bits);
}

static size_t bins_a_worker(const pxw_image *image, int bits)
{
    return (size_t)image->channels * QUANTILES_AT_ONCE * bins_a_search(image, bits);
}

static uint32_t *bins_of(const counting *work, int worker, int c, int q)
{
    int search = (worker * work->image.view.channels + c) * QUANTILES_AT_ONCE + q;
    return work->bins + (size_t)search * bins_a_search(&work->image.view, work->bits);
}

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
                uint32_t *bins = bins_of(work, worker, c, q);
                search_digit digit = {work->search[c][q].found, work->bits, work->shift};
                if (image->view.type == PXW_U8 && q == 0)
                    image->kernels->count_bytes(bins, plane[c], chunk.size);
                else if (search_histogram(work->search[c], q) == q)
                    image->kernels->count_bins(bins, plane[c], chunk.size, digit, image->view.type);
            }
        }
    }
}

static void add_copies(uint32_t *restrict sums, const uint32_t *restrict bins, const counting *work)
{
    int bits = work->bits;
    size_t end = bins_a_search(&work->image.view, bits);
    for (size_t copy = 0; copy < end; copy += bins_pitch(bits))
        for (size_t first = 0; first < (size_t)1 << bits; first += QUANTILE_BINS)
            for (size_t i = 0; i < QUANTILE_BINS; i++)
                sums[first + i] += bins[copy + first + i];
}

static void advance(counting *work, int c, int q, double percent, int workers)
{
    uint32_t sums[1 << WIDE_BITS];
    memset(sums, 0, sizeof *sums << work->bits);
    bool linked = c < work->linked;
    for (int worker = 0; worker < workers; worker++)
        for (int from = linked ? 0 : c; from < (linked ? work->linked : c + 1); from++)
            add_copies(sums, bins_of(work, worker, from, search_histogram(work->search[c], q)),
                       work);
    search_through(&work->search[c][q], sums, work->bits, work->pass, percent);
}

size_t quantiles_scratch(const machine *machine, const pxw_image *source)
{
    size_t threads = (size_t)machine->threads;
    size_t wide = source->type == PXW_F32 ? smaller(threads, MOST_WIDE_WORKERS) : 0;
    return sizeof(uint32_t) * larger(threads * bins_a_worker(source, NARROW_BITS),
                                     wide * bins_a_worker(source, WIDE_BITS));
}

static void search_image(const machine *machine, const pxw_image *image, const double *percent,
                         int linked, float found[][QUANTILES_AT_ONCE], void *scratch)
{
    counting work = {accessor_for_reading(&machine->kernels, image, 0),
                     .shift = 8 * type_size(image->type), .linked = linked, .bins = scratch};
    int workers = machine_workers(machine, view_pixels(image), COUNTED_PIXELS_A_WORKER);
    bool wide = image->type == PXW_F32 && workers <= MOST_WIDE_WORKERS &&
                view_pixels(image) >= (size_t)(workers * workers) * COUNTED_PIXELS_A_WORKER;
    int most_bits = wide ? WIDE_BITS : NARROW_BITS;
    pool_expect(machine->pool, divide_up((size_t)work.shift, (size_t)most_bits));
    for (; work.shift > 0; work.pass++) {
        work.bits = work.shift < most_bits ? work.shift : most_bits;
        work.shift -= work.bits;
        memset(scratch, 0, (size_t)workers * bins_a_worker(image, work.bits) * sizeof(uint32_t));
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
