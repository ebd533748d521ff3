#include "tools/layouts/rig.h"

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
#define ON_GPU(rig, there, here) ((rig)->gpu ? (there) : (here))
#else
#define ON_GPU(rig, there, here) ((void)(rig), (here))
#endif

typedef struct rotation {
    const rig *rig;
    pxw_plan *plan;
    const pxw_image *sources, *destinations;
    int turns;
} rotation;

typedef struct record_trial {
    const rig *rig;
    void *memory;
    record_form form;
    int updates;
} record_trial;

void need(const rig *rig, pxw_status status)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(rig->context));
}

pxw_memory own_memory(const rig *rig)
{
    return rig->gpu ? PXW_CUDA : PXW_HOST;
}

pxw_image new_image(const rig *rig, pxw_image shape, pxw_layout layout, pxw_memory memory)
{
    shape.memory = memory;
    need(rig, pxw_image_allocate(rig->context, &shape, layout));
    return shape;
}

int turns_for(double bytes)
{
    return (int)fmin(ceil(MORE_THAN_ANY_CACHE / bytes), MOST_TURNS);
}

static double time_work(const rig *rig, void (*run)(void *, int), void *data)
{
    timed_work work = {run, NULL, data, rig->gpu ? GPU_RUNS : CPU_RUNS};
    return ON_GPU(rig, seconds_on_gpu, seconds_by_clock)(&work);
}

/* Zeroed, and so past its page faults. */
static pxw_image new_bytes(const rig *rig, double count)
{
    pxw_image shape = {.width = (int32_t)count, .height = 1, .channels = 1, .type = PXW_U8};
    pxw_image bytes = new_image(rig, shape, PXW_PLANAR, own_memory(rig));
    pxw_scale_params zero;
    pxw_scale_params_init(&zero, sizeof zero);
    zero.gain[0] = 0;
    need(rig, pxw_scale(rig->context, &bytes, &bytes, &zero));
    return bytes;
}

static void run_plan(void *data, int number)
{
    const rotation *images = data;
    int turn = number % images->turns;
    need(images->rig,
         pxw_plan_run(images->plan, &images->sources[turn], &images->destinations[turn]));
}

double time_plan(const rig *rig, pxw_plan *plan, const pxw_image *sources,
                 const pxw_image *destinations, int turns)
{
    return time_work(rig, run_plan, &(rotation){rig, plan, sources, destinations, turns});
}

static void run_copy(void *data, int number)
{
    const rotation *buffers = data;
    int turn = number % buffers->turns;
    ON_GPU(buffers->rig, copy_on_gpu, memcpy)
    (buffers->destinations[turn].channel[0].data, buffers->sources[turn].channel[0].data,
     (size_t)buffers->sources[turn].width);
}

double time_copy(const rig *rig, double bytes)
{
    pxw_image from[MOST_TURNS], to[MOST_TURNS];
    int turns = turns_for(bytes);
    for (int turn = 0; turn < turns; turn++) {
        from[turn] = new_bytes(rig, bytes / 2);
        to[turn] = new_bytes(rig, bytes / 2);
    }
    double seconds = time_work(rig, run_copy, &(rotation){rig, NULL, from, to, turns});
    for (int turn = 0; turn < turns; turn++) {
        pxw_image_free(rig->context, &from[turn]);
        pxw_image_free(rig->context, &to[turn]);
    }
    return seconds;
}

static void run_records(void *data, int number)
{
    record_trial *trial = data;
    trial->updates = number + 1;
    ON_GPU(trial->rig, update_records_on_gpu, update_records_on_cpu)(trial->memory, trial->form);
}

double time_records(const rig *rig, record_form form)
{
    pxw_image records = new_bytes(rig, (double)RECORDS * sizeof(record));
    record_trial trial = {rig, records.channel[0].data, form, 0};
    double seconds = time_work(rig, run_records, &trial);
    if (rig->gpu) {
        pxw_image fetched = new_image(rig, records, PXW_PLANAR, PXW_PINNED);
        need(rig, pxw_convert(rig->context, &records, &fetched));
        pxw_image_free(rig->context, &records);
        records = fetched;
    }
    if (!records_were_updated(records.channel[0].data, form, trial.updates))
        errx(EXIT_FAILURE, "the record experiment gave a wrong result");
    pxw_image_free(rig->context, &records);
    return seconds;
}
