#include "plan/choose.h"

#include "plan/probe.h"
#include <stdarg.h>
#include <stdio.h>

/* Bounds that spare the measuring when the answer is plain. */
static const cpu_rates slowest_core = {.bytes = 2e9, .pixels = 2e7, .threads = 1};
static const gpu_rates fastest_gpu = {.memory = 8e12, .cycles = 4e11, .link = 6e10};

__attribute__((format(printf, 3, 4))) static pxw_status decide(choice *choice, gpu_device *device,
                                                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (strchr(format, '%'))
        (void)vsnprintf(choice->reason, sizeof choice->reason, format, arguments);
    else /* Formatting would be a tenth of a small call. */
        memcpy(choice->reason, format, strlen(format) + 1);
    va_end(arguments);
    choice->device = device;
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

static pxw_status time_on_gpu(devices *devices, schedule *schedule, double runs, double *seconds)
{
    gpu_device *device;
    pxw_status status = devices_gpu(devices, "gpu", devices->wanted_gpu, &device);
    devices->gpu_missing = status != PXW_OK;
    TRY(status);
    TRY(probe_link(device));
    TRY(passes_prepare(schedule, &device->gpu->base));
    workload work = workload_of_run(schedule, runs);
    gpu_rates rates = {device->gpu->memory_rate, device->gpu->cycle_rate, device->link_rate};
    *seconds = gpu_seconds(&work, devices->cpu_rates, rates);
    return PXW_OK;
}

/* So small that even weighing it would take a good part of its time. */
static bool is_trifling(const schedule *schedule)
{
    double pixels =
        (double)view_all_pixels(&schedule->pass[0].step.images.source) * schedule->count;
    return pixels < slowest_core.pixels * GPU_ROUND_TRIP_SECONDS;
}

static pxw_status weigh(devices *devices, schedule *schedule, double runs, choice *choice)
{
    gpu_device *device = &devices->gpu_device[devices->wanted_gpu];
    double start = device->gpu ? 0 : GPU_START_SECONDS;
    if (devices->gpu_missing)
        return decide(choice, NULL, "there is no usable GPU");
    if (is_trifling(schedule))
        return decide(choice, NULL, "it finishes before a GPU could answer");
    TRY(passes_prepare(schedule, devices->cpu));
    workload work = workload_of_run(schedule, runs);
    if (runs * cpu_seconds(&work, slowest_core) < start)
        return decide(choice, NULL, "it finishes before CUDA could start");

    if (devices->cpu_rates.bytes == 0)
        TRY(cpu_measure_rates(devices->cpu, &devices->cpu_rates));
    double on_cpu = runs * cpu_seconds(&work, devices->cpu_rates);
    double on_gpu = start + runs * gpu_seconds(&work, devices->cpu_rates, fastest_gpu);
    if (on_gpu < on_cpu) {
        if (time_on_gpu(devices, schedule, runs, &on_gpu) != PXW_OK)
            return settle_for_cpu(devices, choice);
        on_gpu *= runs;
        start = 0;
    }
    choice->may_fall_back = true;
    return decide(choice, on_gpu < on_cpu ? device : NULL,
                  "about %.3g ms on the CPU, and %.3g ms on a GPU with transfers%s", on_cpu * 1e3,
                  on_gpu * 1e3, start > 0 ? " and start-up" : "");
}

pxw_status choose_device(devices *devices, pxw_device wanted, schedule *schedule, int64_t runs,
                         int resident_gpu, choice *choice)
{
    gpu_device *device = NULL;
    choice->may_fall_back = false;
    if (resident_gpu >= 0 && devices->wanted == PXW_DEVICE_CPU)
        return REFUSE(&devices->fault,
                      "an image is in CUDA memory, but the device is PXW_DEVICE_CPU");
    if (resident_gpu >= 0)
        return decide(choice, &devices->gpu_device[resident_gpu], "the data is there");
    if (wanted == PXW_DEVICE_AUTO)
        return weigh(devices, schedule, (double)runs, choice);
    if (wanted == PXW_DEVICE_CUDA)
        TRY(devices_gpu(devices, "gpu", devices->wanted_gpu, &device));
    return decide(choice, device, "as asked");
}

bool choice_fall_back(devices *devices, choice *choice, pxw_status status)
{
    if ((status != PXW_ERROR_MEMORY && status != PXW_ERROR_NO_GPU) || !choice->device ||
        !choice->may_fall_back)
        return false;
    settle_for_cpu(devices, choice);
    return true;
}
