#include "plan/choose.h"

#include "plan/probe.h"
#include <stdarg.h>
#include <stdio.h>

/* Bounds that spare the measuring when the answer is plain. */
static const cpu_rates slowest_core = {.bytes = 2e9, .pixels = 2e7, .threads = 1};
static const gpu_rates fastest_gpu = {.memory = 8e12, .cycles = 4e11, .link = 6e10};

__attribute__((format(printf, 3, 4))) static pxw_status decide(choice *choice, card *card,
                                                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(choice->reason, sizeof choice->reason, format, arguments);
    va_end(arguments);
    choice->card = card;
    return PXW_OK;
}

/* A failure that only steers the choice is no error of the caller's. */
static pxw_status settle_for_cpu(devices *devices, choice *choice)
{
    decide(choice, NULL, "%s", devices->fault.message);
    devices->fault.message[0] = '\0';
    choice->may_fall_back = false;
    return PXW_OK;
}

static pxw_status weigh(devices *devices, const workload *work, double runs, choice *choice)
{
    card *card = &devices->card[devices->wanted_gpu];
    double start = card->gpu ? 0 : GPU_START_SECONDS;
    if (devices->gpu_missing)
        return decide(choice, NULL, "there is no usable GPU");
    if (runs * cpu_seconds(work, slowest_core) < start)
        return decide(choice, NULL, "it finishes before CUDA could start");

    TRY(probe_cpu(devices));
    double on_cpu = runs * cpu_seconds(work, devices->cpu_rates);
    double on_gpu = start + runs * gpu_seconds(work, devices->cpu_rates, fastest_gpu);
    if (on_gpu < on_cpu) {
        devices->gpu_missing = devices_card(devices, devices->wanted_gpu, &card) != PXW_OK;
        if (devices->gpu_missing || probe_link(card) != PXW_OK)
            return settle_for_cpu(devices, choice);
        gpu_rates rates = {card->gpu->memory_rate, card->gpu->cycle_rate, card->link_rate};
        start = 0;
        on_gpu = runs * gpu_seconds(work, devices->cpu_rates, rates);
    }
    choice->may_fall_back = true;
    return decide(choice, on_gpu < on_cpu ? card : NULL,
                  "about %.3g ms on the CPU, and %.3g ms on a GPU with transfers%s", on_cpu * 1e3,
                  on_gpu * 1e3, start > 0 ? " and start-up" : "");
}

pxw_status choose_device(devices *devices, const workload *work, int64_t runs, int resident_gpu,
                         choice *choice)
{
    card *card = NULL;
    choice->may_fall_back = false;
    if (resident_gpu >= 0) {
        TRY(devices_card(devices, resident_gpu, &card));
        return decide(choice, card, "the data is there");
    }
    if (devices->wanted == PXW_DEVICE_AUTO)
        return weigh(devices, work, (double)runs, choice);
    if (devices->wanted == PXW_DEVICE_CUDA)
        TRY(devices_card(devices, devices->wanted_gpu, &card));
    return decide(choice, card, "as asked");
}

bool choice_fall_back(devices *devices, choice *choice, pxw_status status)
{
    if (status != PXW_ERROR_MEMORY || !choice->card || !choice->may_fall_back)
        return false;
    settle_for_cpu(devices, choice);
    return true;
}
