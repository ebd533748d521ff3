#include "cpu/chunk.h"
#include "cpu/machine.h"

/* The parts depend on the image alone, and so the sums do not depend on the threads. */
enum {
    MAX_PARTS = 64,
    LEAST_PART_PIXELS = 1 << 17
};

typedef struct measurement {
    accessor image;
    size_t part_pixels;
    image_totals part[MAX_PARTS];
} measurement;

static image_totals no_totals(void)
{
    image_totals totals = {.first_nonfinite = UINT32_MAX};
    for (int c = 0; c < 4; c++) {
        totals.channel[c].min = INFINITY;
        totals.channel[c].max = -INFINITY;
    }
    return totals;
}

static void measure_samples(image_totals *totals, const accessor *image, size_t first, size_t end)
{
    chunk_planes room;
    void *plane[] = PLANES_OF(room);
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(end - first, CHUNK), image->view.width,
                       image->access.flat);
        chunk_read(image, &chunk, plane, false);
        for (int c = 0; c < image->view.channels; c++) {
            size_t finite =
                image->kernels->measure(totals, c, plane[c], chunk.size, image->view.type);
            if (finite < chunk.size)
                totals->first_nonfinite =
                    (uint32_t)smaller(totals->first_nonfinite, first + finite);
        }
    }
}

/* Sets a channel's totals from those of its slot. */
static void total_slot(image_totals *totals, int c, const byte_totals *bytes, int slot, int slots)
{
    uint8_t min = UINT8_MAX, max = 0;
    uint64_t sum = 0;
    for (int i = slot; i < PATTERN_LENGTH; i += slots) {
        min = bytes->min[i] < min ? bytes->min[i] : min;
        max = bytes->max[i] > max ? bytes->max[i] : max;
        sum += bytes->sum[i];
    }
    totals->channel[c].min = min;
    totals->channel[c].max = max;
    totals->channel[c].sum = (double)sum;
}

/* Sums of bytes are exact in any order, so their runs are measured where they lie. */
static void measure_bytes(image_totals *totals, const accessor *image, size_t first, size_t end)
{
    const view_access *access = &image->access;
    bool packed = access->path == ACCESS_PACKED;
    int planes = packed ? 1 : image->view.channels;
    byte_totals bytes[4];
    memset(bytes, 0, (size_t)planes * sizeof *bytes);
    for (int p = 0; p < planes; p++)
        memset(bytes[p].min, UINT8_MAX, sizeof bytes[p].min);
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, end - first, image->view.width, access->flat);
        for (const run *run = chunk.run; run < chunk.run + chunk.run_count; run++) {
            for (int p = 0; p < planes; p++) {
                void *start =
                    packed ? run_start(image, run) : view_sample(&image->view, p, run->x, run->y);
                image->kernels->measure_bytes(&bytes[p], start,
                                              packed ? run_samples(image, run) : run->length);
            }
        }
    }
    for (int c = 0; c < image->view.channels; c++)
        total_slot(totals, c, &bytes[packed ? 0 : c], packed ? access->slot_of[c] : 0,
                   packed ? access->slots : 1);
}

static void measure_part(void *shared, size_t part, int worker)
{
    (void)worker;
    measurement *work = shared;
    const accessor *image = &work->image;
    bool in_runs_of_bytes = image->view.type == PXW_U8 && image->access.path != ACCESS_STRIDED;
    image_totals totals = no_totals();
    size_t first = part * work->part_pixels;
    (in_runs_of_bytes ? measure_bytes : measure_samples)(
        &totals, image, first, smaller(first + work->part_pixels, view_pixels(&image->view)));
    work->part[part] = totals;
}

static void add_totals(image_totals *totals, const image_totals *part)
{
    for (int c = 0; c < 4; c++) {
        totals->channel[c].sum += part->channel[c].sum;
        totals->channel[c].min = fminf(totals->channel[c].min, part->channel[c].min);
        totals->channel[c].max = fmaxf(totals->channel[c].max, part->channel[c].max);
        totals->channel[c].nans += part->channel[c].nans;
        totals->channel[c].infinities += part->channel[c].infinities;
    }
    totals->first_nonfinite = (uint32_t)smaller(totals->first_nonfinite, part->first_nonfinite);
}

static void measure_image(const machine *machine, const pxw_image *image, image_totals *totals)
{
    measurement work = {
        .image = accessor_for_reading(&machine->kernels, image, 0),
        .part_pixels = larger(divide_up(view_pixels(image), MAX_PARTS), LEAST_PART_PIXELS),
    };
    size_t parts = divide_up(view_pixels(image), work.part_pixels);
    pool_run(machine->pool, machine->threads, parts, measure_part, &work);
    *totals = no_totals();
    for (size_t part = 0; part < parts; part++)
        add_totals(totals, &work.part[part]);
}

void measure_pixels(const machine *machine, const measure_job *job)
{
    for (int32_t index = 0, count = view_count(&job->source); index < count; index++) {
        pxw_image image = view_image(&job->source, index);
        image_totals totals;
        pool_begin_part(machine->pool, (size_t)(count - index));
        measure_image(machine, &image, &totals);
        measure_report(job, index, &totals);
    }
}
