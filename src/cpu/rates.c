/* Times a copy and a sort, for the cost model. */
#include "base/arena.h"
#include "base/clock.h"
#include "cpu/cpu.h"

enum {
    ROUNDS = 3,
    PROBE_WIDTH = 2048,
    SORTED_ROWS_A_THREAD = 32,
    COPIED_ROWS_A_THREAD = 256,
    MOST_ROWS = 1024
};

static void fill_with_noise(const pxw_image *image)
{
    uint32_t *words = image->channel[0].data;
    size_t count = view_dense_size(image, PXW_INTERLEAVED) / sizeof *words;
    for (size_t i = 0; i < count; i++)
        words[i] = hash_mix((uint32_t)i);
}

/* The best round counts, since the first one pays for page faults. */
static pxw_status time_cpu(backend *cpu, const map_job *copy, const sort_job *sort,
                           const job_method *method, void *scratch, cpu_rates *rates)
{
    double bytes = 2 * (double)view_dense_size(&copy->source, PXW_INTERLEAVED);
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds_now();
        TRY(backend_map(cpu, copy));
        double copied = seconds_now();
        TRY(cpu->run(cpu, (backend_job){JOB_SORT, .sort = sort}, method, scratch));
        rates->bytes = fmax(rates->bytes, bytes / (copied - start));
        rates->pixels =
            fmax(rates->pixels, (double)view_pixels(&sort->source) / (seconds_now() - copied));
    }
    return PXW_OK;
}

static int32_t rows_for(backend *cpu, int32_t rows_a_thread)
{
    int32_t rows = rows_a_thread * cpu_threads(cpu);
    return rows < MOST_ROWS ? rows : MOST_ROWS;
}

pxw_status cpu_measure_rates(backend *cpu, cpu_rates *rates)
{
    int32_t rows = rows_for(cpu, SORTED_ROWS_A_THREAD),
            height = rows_for(cpu, COPIED_ROWS_A_THREAD);
    pxw_image shape = {.width = PROBE_WIDTH, .height = height, .channels = 3, .type = PXW_U8};
    sort_job sort = {.parts = 1,
                     .planned_count = 1,
                     .key = key_rule_make(PXW_KEY_LUMINANCE, view_format(&shape), (key_order){0}),
                     .lines = {.width = PROBE_WIDTH, .height = rows}};
    sort.source = sort.destination = view_rows(&shape, 0, rows);
    job_method method = {0};
    TRY(cpu->prepare(cpu, (backend_job){JOB_SORT, .sort = &sort}, &method));

    size_t image_size = view_dense_size(&shape, PXW_INTERLEAVED);
    arena arena = {0};
    TRY(cpu->allocate(cpu, 2 * image_size + method.scratch, (void **)&arena.memory));
    pxw_image noise = view_dense(&shape, PXW_INTERLEAVED, arena_take(&arena, image_size));
    pxw_image copied = view_dense(&shape, PXW_INTERLEAVED, arena_take(&arena, image_size));
    map_job copy = copy_job(&noise, &copied);
    fill_with_noise(&noise);
    sort.source = sort.destination = view_rows(&copy.destination, 0, rows);
    rates->threads = fmin(cpu_threads(cpu), method.threads);
    pxw_status status = time_cpu(cpu, &copy, &sort, &method, arena_take(&arena, 0), rates);
    cpu->release(cpu, arena.memory);
    return status;
}
