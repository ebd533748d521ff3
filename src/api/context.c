#include "api/context.h"

#include "base/check.h"
#include "base/threads.h"
#include <stdlib.h>

const char *pxw_version(void)
{
    return PACKAGE_VERSION;
}

bool pxw_built_with_cuda(void)
{
#ifdef HAVE_CUDA
    return true;
#else
    return false;
#endif
}

pxw_context *pxw_context_create(void)
{
    pxw_context *context = calloc(1, sizeof *context);
    if (context && devices_open(&context->devices))
        return context;
    free(context);
    return NULL;
}

void pxw_context_destroy(pxw_context *context)
{
    if (context)
        devices_close(&context->devices);
    free(context);
}

const char *pxw_error(const pxw_context *context)
{
    return context ? context->devices.fault.message : "context is NULL";
}

pxw_status pxw_set_device(pxw_context *context, pxw_device device, int gpu)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    TRY(check_enum(fault_of(context), "device", device, PXW_DEVICE_AUTO, PXW_DEVICE_CUDA));
    TRY(check_gpu_number(fault_of(context), "gpu", gpu));
    gpu_device *started;
    if (device == PXW_DEVICE_CUDA)
        TRY(devices_gpu(&context->devices, "gpu", gpu, &started));
    context->devices.wanted = device;
    context->devices.wanted_gpu = gpu;
    context->devices.gpu_missing = false;
    return PXW_OK;
}

pxw_status pxw_set_threads(pxw_context *context, int threads)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (threads < 0 || threads > MAX_THREADS)
        return REFUSE(fault_of(context), "threads is %d, but must be from 0 to %d", threads,
                      MAX_THREADS);
    if (context->plan_count > 0)
        return REFUSE(fault_of(context), "threads cannot change while the context has plans");
    context->devices.cpu_rates = (cpu_rates){0};
    return cpu_set_threads(context->devices.cpu, threads);
}

int pxw_thread_count(const pxw_context *context)
{
    return context ? cpu_threads(context->devices.cpu) : 0;
}

void pxw_set_progress(pxw_context *context, pxw_progress *callback, void *user)
{
    if (context)
        context->devices.meter = (meter){.callback = callback, .user = user};
}

pxw_status pxw_set_instruction_set(pxw_context *context, pxw_instruction_set set)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    TRY(check_enum(fault_of(context), "instruction set", set, PXW_ISA_BEST, PXW_ISA_AVX512));
    context->devices.cpu_rates = (cpu_rates){0};
    return cpu_set_instruction_set(context->devices.cpu, set);
}

void pxw_set_stream(pxw_context *context, void *stream)
{
    if (context)
        context->devices.stream = stream;
}

pxw_status pxw_set_allocator(pxw_context *context, pxw_allocate *allocate, pxw_release *release,
                             void *user)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!allocate != !release)
        return REFUSE(fault_of(context), "%s is NULL", allocate ? "release" : "allocate");
    if (context->plan_count > 0)
        return REFUSE(fault_of(context), "the allocator cannot change while the context has plans");
    context->devices.allocator = (allocator){allocate, release, user};
    return PXW_OK;
}

pxw_status pxw_synchronize(pxw_context *context)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    for (int index = 0; index < MAX_GPUS; index++) {
        gpu_backend *gpu = context->devices.gpu_device[index].gpu;
        if (gpu)
            TRY(gpu->wait_for_queue(gpu, QUEUE_WORK));
    }
    return PXW_OK;
}

pxw_status pxw_gpu_name(pxw_context *context, const char **name)
{
    if (!context)
        return PXW_ERROR_ARGUMENT;
    if (!name)
        return REFUSE(fault_of(context), "name is NULL");
    gpu_device *started;
    TRY(devices_gpu(&context->devices, "gpu", context->devices.wanted_gpu, &started));
    *name = started->gpu->name;
    return PXW_OK;
}
