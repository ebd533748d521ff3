#include "tools/layouts/device.h"

#include "tools/timing/timing.h"
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Shorter work is repeated until it has taken this long, so that the clock's own cost vanishes. */
#define LEAST_TIMED_SECONDS 0.5e-3

/* Shorter work may fit a cache, which the contender before it has filled with its own data. */
#define CACHED_WORK_SECONDS 4e-3

enum {
    FEWEST_TURNS = 5,
    MOST_TURNS = 21,
    MOST_REPEATS = 10000,
    GPU_RUNS = 3
};

void check(const device *device, pxw_status status)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(device->context));
}

pxw_memory own_memory(const device *device)
{
    return device->gpu ? PXW_CUDA : PXW_HOST;
}

pxw_image new_image(const device *device, pxw_image shape, pxw_layout layout, pxw_memory memory)
{
    shape.memory = memory;
    check(device, pxw_image_allocate(device->context, &shape, layout));
    return shape;
}

pxw_image new_bytes(const device *device, size_t count)
{
    pxw_image shape = {.width = (int32_t)count, .height = 1, .channels = 1, .type = PXW_U8};
    pxw_image bytes = new_image(device, shape, PXW_PLANAR, own_memory(device));
    pxw_scale_params zero;
    pxw_scale_params_init(&zero, sizeof zero);
    zero.gain[0] = 0;
    check(device, pxw_scale(device->context, &bytes, &bytes, &zero));
    return bytes;
}

static void run_contender(void *data, int number)
{
    const contender *contender = data;
    (void)number;
    contender->run(contender->data);
}

/* `expected` is the time of the contender's last turn. */
static double time_turn(const device *device, contender contender, double expected)
{
    timed_work work = {run_contender, NULL, &contender, GPU_RUNS};
    if (!device->gpu) {
        work.runs = (int)fmin(1 + LEAST_TIMED_SECONDS / expected, MOST_REPEATS);
        if (expected < CACHED_WORK_SECONDS)
            contender.run(contender.data);
    }
    return ON_GPU(device, seconds_on_gpu, seconds_on_core)(&work);
}

void race(const device *device, const contender *contenders, int count, double seconds)
{
    double times[MAX_CONTENDERS][1 + MOST_TURNS];
    double end = clock_seconds() + seconds;
    /* Turn 0 warms up, and does not count. An odd number of turns has a middle one. */
    int turns = -1;
    while (turns < FEWEST_TURNS || turns % 2 == 0 ||
           (turns < MOST_TURNS && clock_seconds() < end)) {
        turns++;
        for (int i = 0; i < count; i++)
            times[i][turns] =
                time_turn(device, contenders[i], turns > 0 ? times[i][turns - 1] : INFINITY);
    }
    for (int i = 0; i < count; i++)
        *contenders[i].result = figure_of(&times[i][1], turns);
}

void show_progress(const device *device, const char *doing)
{
    if (!isatty(STDERR_FILENO))
        return;
    (void)fputs("\r\033[K", stderr);
    if (doing)
        (void)fprintf(stderr, "%s: %s", device->gpu ? "GPU" : "CPU", doing);
}
