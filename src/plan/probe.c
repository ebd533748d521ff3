#include "plan/probe.h"

#include "base/clock.h"
#include "plan/staging.h"

#define ROUNDS 3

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
