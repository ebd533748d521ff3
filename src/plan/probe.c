#include "plan/probe.h"

#include "base/arena.h"
#include "base/clock.h"
#include "cpu/cpu.h"
#include "plan/staging.h"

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
static pxw_status time_cpu(backend *cpu, const backend_job *copy, const backend_job *sort,
                           const job_method *method, void *scratch, cpu_rates *rates)
{
    double bytes = 2 * (double)view_dense_size(&copy->source, PXW_INTERLEAVED);
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds_now();
        TRY(cpu->run(cpu, copy, NULL, NULL));
        double copied = seconds_now();
        TRY(cpu->run(cpu, sort, method, scratch));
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

pxw_status probe_cpu(devices *devices)
{
    if (devices->cpu_rates.bytes > 0)
        return PXW_OK;
    backend *cpu = devices->cpu;
    int32_t rows = rows_for(cpu, SORTED_ROWS_A_THREAD),
            height = rows_for(cpu, COPIED_ROWS_A_THREAD);
    pxw_image shape = {.width = PROBE_WIDTH, .height = height, .channels = 3, .type = PXW_U8};
    backend_job sort = {.kind = JOB_SORT,
                        .planned_count = 1,
                        .key =
                            key_rule_make(PXW_KEY_LUMINANCE, view_format(&shape), (key_order){0}),
                        .lines = {.width = PROBE_WIDTH, .height = rows}};
    sort.source = sort.destination = view_rows(&shape, 0, rows);
    job_method method = {0};
    TRY(cpu->prepare(cpu, &sort, &method));

    size_t image_size = view_dense_size(&shape, PXW_INTERLEAVED);
    arena arena = {0};
    TRY(cpu->allocate(cpu, 2 * image_size + method.scratch, (void **)&arena.memory));
    pxw_image noise = view_dense(&shape, PXW_INTERLEAVED, arena_take(&arena, image_size));
    pxw_image copied = view_dense(&shape, PXW_INTERLEAVED, arena_take(&arena, image_size));
    backend_job copy = copy_job(&noise, &copied);
    fill_with_noise(&noise);
    sort.source = sort.destination = view_rows(&copy.destination, 0, rows);
    devices->cpu_rates.threads = fmin(cpu_threads(cpu), method.threads);
    pxw_status status =
        time_cpu(cpu, &copy, &sort, &method, arena_take(&arena, 0), &devices->cpu_rates);
    cpu->release(cpu, arena.memory);
    return status;
}

/* Half of the staging buffers go up, alone or while the others come down. The best rate is kept. */
static pxw_status time_link(gpu_device *device, char *memory, bool both_ways, double *rate)
{
    gpu_backend *gpu = device->gpu;
    byte_rows arriving = {memory, LARGEST_BAND}, leaving = {memory + LARGEST_BAND, LARGEST_BAND};
    double start = seconds_now();
    for (size_t buffer = 0; buffer < BUFFERS_EACH_WAY; buffer++) {
        byte_rows from = {device->staging + buffer * LARGEST_BAND, LARGEST_BAND};
        byte_rows to = {device->staging + (BUFFERS_EACH_WAY + buffer) * LARGEST_BAND, LARGEST_BAND};
        TRY(gpu->copy(gpu, QUEUE_UP, arriving, from, LARGEST_BAND, 1));
        if (both_ways)
            TRY(gpu->copy(gpu, QUEUE_DOWN, to, leaving, LARGEST_BAND, 1));
    }
    TRY(gpu->wait_for_queue(gpu, QUEUE_UP));
    TRY(gpu->wait_for_queue(gpu, QUEUE_DOWN));
    *rate = fmax(*rate, BUFFERS_EACH_WAY * LARGEST_BAND / (seconds_now() - start));
    return PXW_OK;
}

static pxw_status time_link_rounds(gpu_device *device, char *memory)
{
    for (int round = 0; round < ROUNDS; round++) {
        TRY(time_link(device, memory, false, &device->link_rate));
        TRY(time_link(device, memory, true, &device->duplex_rate));
    }
    return PXW_OK;
}

pxw_status probe_link(gpu_device *device)
{
    if (device->link_rate > 0)
        return PXW_OK;
    backend *gpu = &device->gpu->base;
    void *memory;
    TRY(staging_reserve(device));
    TRY(gpu->allocate(gpu, 2 * LARGEST_BAND, &memory));
    pxw_status status = time_link_rounds(device, memory);
    gpu->release(gpu, memory);
    return status;
}
