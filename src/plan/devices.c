#include "plan/devices.h"

#include "base/arena.h"
#include "base/sizes.h"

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

pxw_status allocator_take(devices *devices, int gpu, size_t bytes, void **memory)
{
    const allocator *callers = &devices->allocator;
    *memory = callers->allocate(callers->user, larger(bytes, 1), gpu, devices->stream);
    if (!*memory)
        return FAIL(&devices->fault, PXW_ERROR_MEMORY,
                    "out of memory on GPU %d: the allocator did not give %.1f MB", gpu,
                    (double)bytes / 1e6);
    if ((uintptr_t)*memory % SCRATCH_ALIGNMENT == 0)
        return PXW_OK;
    allocator_give(devices, gpu, *memory);
    *memory = NULL;
    return REFUSE(&devices->fault, "the allocator's memory is not aligned to %d bytes",
                  SCRATCH_ALIGNMENT);
}

void allocator_give(const devices *devices, int gpu, void *memory)
{
    devices->allocator.release(devices->allocator.user, memory, gpu, devices->stream);
}

pxw_status devices_take(devices *devices, const gpu_device *device, tenure tenure, size_t bytes,
                        void **memory)
{
    if (device && devices->allocator.allocate)
        return allocator_take(devices, device->gpu->index, bytes, memory);
    backend *backend = devices_backend(devices, device);
    return (tenure == FOR_A_CALL ? backend->borrow : backend->allocate)(backend, bytes, memory);
}

void devices_give(devices *devices, const gpu_device *device, tenure tenure, void *memory)
{
    backend *backend = devices_backend(devices, device);
    if (device && devices->allocator.allocate)
        allocator_give(devices, device->gpu->index, memory);
    else
        (tenure == FOR_A_CALL ? backend->give_back : backend->release)(backend, memory);
}
