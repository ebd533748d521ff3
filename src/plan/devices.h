/* The back ends that a context has started, and what it knows about them. */
#ifndef PIXWEFT_PLAN_DEVICES_H
#define PIXWEFT_PLAN_DEVICES_H

#include "cpu/cpu.h"
#include "cuda/gpu.h"

#define MAX_GPUS 64

/* A GPU, and the host's link to it. */
typedef struct gpu_device {
    gpu_backend *gpu;   /* NULL until it is started. */
    char *staging;      /* Pinned buffers, which every transfer reuses. */
    double link_rate;   /* Bytes a second one way; 0 until measured. */
    double duplex_rate; /* Bytes a second each way, with both copy engines busy. */
} gpu_device;

/* The caller's, for GPU memory; else zeros. */
typedef struct allocator {
    pxw_allocate *allocate;
    pxw_release *release;
    void *user;
} allocator;

typedef struct devices {
    fault fault;
    meter meter;
    backend *cpu;
    cpu_rates cpu_rates; /* 0 until measured. */
    gpu_device gpu_device[MAX_GPUS];
    void *stream;
    allocator allocator;
    pxw_device wanted;
    int wanted_gpu;
    bool gpu_missing; /* The wanted one failed to start, so PXW_DEVICE_AUTO stops asking. */
} devices;

/* False if memory runs out. */
bool devices_open(devices *devices);

void devices_close(devices *devices);

/* `name` is for the message: the argument that gave the number. */
pxw_status check_gpu_number(fault *fault, const char *name, int index);

/* Checks the number, and starts that GPU unless it is running. */
pxw_status devices_gpu(devices *devices, const char *name, int index, gpu_device **device);

/* From the caller's allocator, which must be set. The GPU need not have been started. */
pxw_status allocator_take(devices *devices, int gpu, size_t bytes, void **memory);
void allocator_give(const devices *devices, int gpu, void *memory);

typedef enum tenure {
    FOR_A_CALL,
    FOR_A_PLAN
} tenure;

/* Working memory. Here and below, a NULL device stands for the CPU. */
pxw_status devices_take(devices *devices, const gpu_device *device, tenure tenure, size_t bytes,
                        void **memory);
void devices_give(devices *devices, const gpu_device *device, tenure tenure, void *memory);

static inline backend *devices_backend(const devices *devices, const gpu_device *device)
{
    return device ? &device->gpu->base : devices->cpu;
}

#endif
