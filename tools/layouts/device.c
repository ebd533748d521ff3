#include "tools/layouts/device.h"

#include "tools/timing/timing.h"
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MORE_THAN_ANY_CACHE 200e6

enum {
    CPU_RUNS = 3,
    GPU_RUNS = 21
};

#ifdef HAVE_CUDA
#define ON_GPU(device, there, here) ((device)->gpu ? (there) : (here))
#else
#define ON_GPU(device, there, here) ((void)(device), (here))
#endif

typedef struct rotation {
    const device *device;
    pxw_plan *plan;
    const pxw_image *sources, *destinations;
    int buffer_count;
} rotation;

typedef struct record_trial {
    const device *device;
    void *memory;
    record_form form;
    int updates;
} record_trial;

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

int buffers_for(double bytes)
{
    return (int)fmin(ceil(MORE_THAN_ANY_CACHE / bytes), MAX_BUFFERS);
}

static double time_work(const device *device, void (*run)(void *, int), void *data)
{
    timed_work work = {run, NULL, data, device->gpu ? GPU_RUNS : CPU_RUNS};
    return ON_GPU(device, seconds_on_gpu, seconds_by_clock)(&work);
}

/* Zeroed, and so past its page faults. */
static pxw_image new_bytes(const device *device, double count)
{
    pxw_image shape = {.width = (int32_t)count, .height = 1, .channels = 1, .type = PXW_U8};
    pxw_image bytes = new_image(device, shape, PXW_PLANAR, own_memory(device));
    pxw_scale_params zero;
    pxw_scale_params_init(&zero, sizeof zero);
    zero.gain[0] = 0;
    check(device, pxw_scale(device->context, &bytes, &bytes, &zero));
    return bytes;
}

static void run_plan(void *data, int number)
{
    const rotation *images = data;
    int turn = number % images->buffer_count;
    check(images->device,
          pxw_plan_run(images->plan, &images->sources[turn], &images->destinations[turn]));
}

double time_plan(const device *device, pxw_plan *plan, const pxw_image *sources,
                 const pxw_image *destinations, int buffer_count)
{
    return time_work(device, run_plan,
                     &(rotation){device, plan, sources, destinations, buffer_count});
}

static void run_copy(void *data, int number)
{
    const rotation *buffers = data;
    int turn = number % buffers->buffer_count;
    ON_GPU(buffers->device, copy_on_gpu, memcpy)
    (buffers->destinations[turn].channel[0].data, buffers->sources[turn].channel[0].data,
     (size_t)buffers->sources[turn].width);
}

double time_copy(const device *device, double bytes)
{
    pxw_image from[MAX_BUFFERS], to[MAX_BUFFERS];
    int buffer_count = buffers_for(bytes);
    for (int turn = 0; turn < buffer_count; turn++) {
        from[turn] = new_bytes(device, bytes / 2);
        to[turn] = new_bytes(device, bytes / 2);
    }
    double seconds = time_work(device, run_copy, &(rotation){device, NULL, from, to, buffer_count});
    for (int turn = 0; turn < buffer_count; turn++) {
        pxw_image_free(device->context, &from[turn]);
        pxw_image_free(device->context, &to[turn]);
    }
    return seconds;
}

static void run_records(void *data, int number)
{
    record_trial *trial = data;
    trial->updates = number + 1;
    ON_GPU(trial->device, update_records_on_gpu, update_records_on_cpu)(trial->memory, trial->form);
}

double time_records(const device *device, record_form form)
{
    pxw_image records = new_bytes(device, (double)RECORDS * sizeof(record));
    record_trial trial = {device, records.channel[0].data, form, 0};
    double seconds = time_work(device, run_records, &trial);
    if (device->gpu) {
        pxw_image fetched = new_image(device, records, PXW_PLANAR, PXW_PINNED);
        check(device, pxw_convert(device->context, &records, &fetched));
        pxw_image_free(device->context, &records);
        records = fetched;
    }
    if (!records_were_updated(records.channel[0].data, form, trial.updates))
        errx(EXIT_FAILURE, "the record experiment gave a wrong result");
    pxw_image_free(device->context, &records);
    return seconds;
}
