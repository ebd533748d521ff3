/* The back ends that a context has started, and what it knows about them. */
#ifndef PIXWEFT_PLAN_DEVICES_H
#define PIXWEFT_PLAN_DEVICES_H

#include "cuda/gpu.h"

#define MAX_GPUS 64

/* A started GPU. */
typedef struct card {
    gpu_backend *gpu;
    char *staging; /* Pinned, in GPU_MARKS slots, and reused by every transfer. */
    size_t slot_size;
    double link_rate;   /* Bytes a second one way; 0 until measured. */
    double duplex_rate; /* Bytes a second each way, with both copy engines busy. */
} card;

/* How fast the CPU back end is with its present threads and instructions. */
typedef struct cpu_rates {
    double bytes;   /* Read and written in a second by a copy larger than a core's cache. */
    double pixels;  /* Sorted in a second, as rows of RGB u8. */
    double threads; /* That did that sorting. */
} cpu_rates;

typedef struct devices {
    fault fault;
    backend *cpu;
    cpu_rates cpu_rates; /* 0 until measured. */
    card card[MAX_GPUS];
    void *stream;
    pxw_device wanted;
    int wanted_gpu;
    bool gpu_missing; /* The wanted one failed to start, so PXW_DEVICE_AUTO stops asking. */
} devices;

/* False if memory runs out. */
bool devices_open(devices *devices);

void devices_close(devices *devices);

/* Starts the card unless it is running. */
pxw_status devices_card(devices *devices, int index, card **card);

/* The back end for data that stays in `memory`. */
pxw_status devices_backend(devices *devices, pxw_memory memory, int gpu, backend **backend);

/* Scratch for one call; on a GPU, in the order of the stream. Nothing is taken for 0 bytes. */
pxw_status devices_borrow(devices *devices, backend *backend, size_t bytes, void **memory);

void devices_give_back(devices *devices, backend *backend, void *memory);

#endif
