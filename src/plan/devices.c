#include "plan/devices.h"

#include "cpu/cpu.h"

bool devices_open(devices *devices)
{
    *devices = (struct devices){.cpu = cpu_open(&devices->fault)};
    return devices->cpu != NULL;
}

void devices_close(devices *devices)
{
    for (gpu_device *device = devices->gpu_device; device < devices->gpu_device + MAX_GPUS;
         device++) {
        if (device->staging)
            device->gpu->release_pinned(device->gpu, device->staging);
        if (device->gpu)
            device->gpu->base.close(&device->gpu->base);
    }
    devices->cpu->close(devices->cpu);
}

pxw_status check_gpu_number(fault *fault, const char *name, int index)
{
    if (index < 0)
        return REFUSE(fault, "%s: the gpu number %d is negative", name, index);
    if (index >= MAX_GPUS)
        return FAIL(fault, PXW_ERROR_NO_GPU, "%s: there is no GPU %d; gpu numbers end at %d", name,
                    index, MAX_GPUS - 1);
    return PXW_OK;
}

pxw_status devices_gpu(devices *devices, const char *name, int index, gpu_device **device)
{
    TRY(check_gpu_number(&devices->fault, name, index));
    *device = &devices->gpu_device[index];
    return (*device)->gpu ? PXW_OK
                          : gpu_open(&devices->fault, index, &devices->stream, &(*device)->gpu);
}
