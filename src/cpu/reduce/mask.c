/* Draws a selection, after the passes that find its percentiles. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

#define PART COUNTED_PIXELS_A_WORKER

typedef uint32_t histograms[QUANTILES_AT_ONCE][KEY_BINS];

typedef struct masking {
    accessor source, mask, destination;
    selection_rule rule;
    quantile_search search[QUANTILES_AT_ONCE];
    int passes_after;
    histograms *of_worker;
} masking;

static bool next_chunk(const masking *work, size_t part, size_t first, chunk *chunk)
{
    size_t end = smaller((part + 1) * PART, view_pixels(&work->source.view));
    bool flat = work->source.access.flat && work->destination.access.flat &&
                (work->mask.view.channels == 0 || work->mask.access.flat);
    if (first < end)
        chunk_in_order(chunk, first, smaller(CHUNK, end - first), work->source.view.width, flat);
    return first < end;
}

static void count_part(void *shared, size_t part, int worker)
{
    const masking *work = shared;
    chunk_planes room;
    void *word[] = PLANES_OF(room);
    uint32_t keys[CHUNK], (*bins)[KEY_BINS] = work->of_worker[worker];
    chunk chunk;
    for (size_t first = part * PART; next_chunk(work, part, first, &chunk); first += chunk.size) {
        chunk_read_words(&work->source, &chunk, word, false);
        work->source.kernels->make_keys(keys, word, chunk.size, &work->rule.test[0].key);
        for (int q = 0; q < QUANTILES_AT_ONCE; q++)
            if (search_histogram(work->search, q) == q)
                work->source.kernels->count_key_bins(bins[q], keys, chunk.size,
                                                     work->search[q].found, work->passes_after);
    }
}

static void find_bounds(const machine *machine, masking *work, const double *percent, int workers)
{
    int passes = key_search_passes(&work->rule.test[0].key);
    for (int pass = 0; pass < passes; pass++) {
        work->passes_after = passes - 1 - pass;
        memset(work->of_worker, 0, (size_t)workers * sizeof(histograms));
        pool_run(machine->pool, workers, divide_up(view_pixels(&work->source.view), PART),
                 count_part, work);
        for (int worker = 1; worker < workers; worker++)
            for (int q = 0; q < QUANTILES_AT_ONCE; q++)
                for (int bin = 0; bin < KEY_BINS; bin++)
                    work->of_worker[0][q][bin] += work->of_worker[worker][q][bin];
        /* The first search goes last, since the other is compared with it. */
        for (int q = QUANTILES_AT_ONCE - 1; q >= 0; q--)
            search_through(&work->search[q], work->of_worker[0][search_histogram(work->search, q)],
                           KEY_DIGIT_BITS, pass, percent[q]);
    }
    work->rule.test[0].bounds = bounds_found(work->search);
}

static void draw_part(void *shared, size_t part, int worker)
{
    (void)worker;
    const masking *work = shared;
    const kernels *kernels = work->source.kernels;
    chunk_planes room;
    void *word[] = PLANES_OF(room);
    uint32_t keys[CHUNK];
    uint8_t selected[CHUNK], invert = work->rule.invert;
    chunk chunk;
    for (size_t first = part * PART; next_chunk(work, part, first, &chunk); first += chunk.size) {
        chunk_prefetch(&work->destination, &chunk);
        memset(selected, 1, sizeof selected);
        if (work->mask.view.channels > 0) {
            chunk_read_words(&work->mask, &chunk, word, false);
            kernels->make_verdicts(selected, word, chunk.size, view_format(&work->mask.view));
        }
        chunk_read_words(&work->source, &chunk, word, false);
        for (const key_test *test = work->rule.test; test < work->rule.test + work->rule.tests;
             test++) {
            kernels->make_keys(keys, word, chunk.size, &test->key);
            kernels->keep_within(selected, keys, chunk.size, test->bounds);
        }
        for (size_t i = 0; i < CHUNK; i++)
            selected[i] = (uint8_t) - (selected[i] ^ invert);
        chunk_write(&work->destination, &chunk, (void *[4]){selected}, false);
    }
}

size_t draw_mask(const machine *machine, const mask_job *job, void *scratch)
{
    size_t pixels = view_pixels(&job->source), count = (size_t)view_count(&job->source);
    int workers = machine_workers(machine, pixels, PART);
    bool searches = job->selection.by_percentiles;
    if (scratch)
        pool_expect(machine->pool,
                    count *
                        (size_t)(1 + searches * key_search_passes(&job->selection.test[0].key)));
    for (int32_t index = 0; scratch && index < (int32_t)count; index++) {
        masking work = {accessor_for_reading(&machine->kernels, &job->source, index),
                        accessor_for_reading(&machine->kernels, &job->mask, index),
                        accessor_for_writing(&machine->kernels, &job->destination, index),
                        job->selection, .of_worker = scratch};
        if (searches)
            find_bounds(machine, &work, job->selection.percent, workers);
        pool_run(machine->pool, workers, divide_up(pixels, PART), draw_part, &work);
    }
    return (size_t)workers * sizeof(histograms);
}
