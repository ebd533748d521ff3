#include "plan/devices.h"

#include "cpu/cpu.h"

bool devices_open(devices *devices)
{
    *devices = (struct devices){.cpu = cpu_open(&devices->fault)};
    return devices->cpu != NULL;
}

void devices_close(devices *devices)
{
    for (card *card = devices->card; card < devices->card + MAX_GPUS; card++) {
        if (card->staging)
            card->gpu->release_pinned(card->gpu, card->staging);
        if (card->gpu)
            card->gpu->base.close(&card->gpu->base);
    }
    devices->cpu->close(devices->cpu);
}

pxw_status devices_card(devices *devices, int index, card **card)
{
    *card = &devices->card[index];
    if ((*card)->gpu)
        return PXW_OK;
    return gpu_open(&devices->fault, index, &devices->stream, &(*card)->gpu);
}

pxw_status devices_backend(devices *devices, pxw_memory memory, int gpu, backend **backend)
{
    *backend = devices->cpu;
    if (memory != PXW_CUDA)
        return PXW_OK;
    card *card;
    TRY(devices_card(devices, gpu, &card));
    *backend = &card->gpu->base;
    return PXW_OK;
}

pxw_status devices_borrow(devices *devices, backend *backend, size_t bytes, void **memory)
{
    *memory = NULL;
    if (bytes == 0)
        return PXW_OK;
    if (backend == devices->cpu)
        return backend->allocate(backend, bytes, memory);
    gpu_backend *gpu = (gpu_backend *)backend;
    return gpu->borrow(gpu, bytes, memory);
}

void devices_give_back(devices *devices, backend *backend, void *memory)
{
    gpu_backend *gpu = (gpu_backend *)backend;
    if (memory && backend == devices->cpu)
        backend->release(backend, memory);
    else if (memory)
        gpu->give_back(gpu, memory);
}
