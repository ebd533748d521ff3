#include "cpu/machine.h"
#include "cpu/port.h"

/* The parts depend on the image alone, and so the sums do not depend on the threads. */
enum {
    MAX_PARTS = 64,
    LEAST_PART_PIXELS = 1 << 17
};

typedef struct survey {
    port port;
    size_t part_pixels;
    image_totals part[MAX_PARTS];
} survey;

static image_totals no_totals(void)
{
    image_totals totals = {.first_nonfinite = UINT32_MAX};
    for (int c = 0; c < 4; c++) {
        totals.channel[c].min = INFINITY;
        totals.channel[c].max = -INFINITY;
    }
    return totals;
}

static void measure_part(void *shared, size_t part, int worker)
{
    (void)worker;
    survey *survey = shared;
    const port *port = &survey->port;
    image_totals totals = no_totals();
    chunk_planes room;
    char *plane[4];
    for (int c = 0; c < 4; c++)
        plane[c] = (char *)room.plane[c];
    size_t first = part * survey->part_pixels;
    size_t end = smaller(first + survey->part_pixels, view_pixels(&port->view));
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(end - first, CHUNK), port->view.width,
                       port->access.flat);
        port_read(port, &chunk, plane, false);
        for (int c = 0; c < port->view.channels; c++) {
            size_t finite =
                port->kernels->measure(&totals, c, plane[c], chunk.size, port->view.type);
            if (finite < chunk.size)
                totals.first_nonfinite = (uint32_t)smaller(totals.first_nonfinite, first + finite);
        }
    }
    survey->part[part] = totals;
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

void measure_pixels(const machine *machine, const pxw_image *image, image_totals *totals)
{
    survey survey = {
        .port = port_for_reading(&machine->kernels, image),
        .part_pixels = larger(divide_up(view_pixels(image), MAX_PARTS), LEAST_PART_PIXELS),
    };
    size_t parts = divide_up(view_pixels(image), survey.part_pixels);
    pool_run(machine->pool, machine->threads, parts, measure_part, &survey);
    *totals = no_totals();
    for (size_t part = 0; part < parts; part++)
        add_totals(totals, &survey.part[part]);
}
