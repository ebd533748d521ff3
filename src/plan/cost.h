/* The cost model: how long passes would take, from the work in them and a machine's rates. */
#ifndef PIXWEFT_PLAN_COST_H
#define PIXWEFT_PLAN_COST_H

#include "plan/devices.h"
#include "plan/passes.h"

/* CUDA's start-up cannot be measured without paying for it. */
#define GPU_START_SECONDS 0.4

typedef struct workload {
    double streamed; /* Bytes read and written by maps. */
    double sorted;   /* Pixels, weighted so that one in a row of RGB u8 counts 1. */
    double serial;   /* The part of those that falls to one thread, however many there are. */
    int launches;
    bool in_bands; /* Transfers can overlap the work and each other. */
    struct {
        double bytes, pageable_bytes;
    } up, down;
} workload;

typedef struct gpu_rates {
    double memory, cycles, link;
} gpu_rates;

/* The bytes that a pass reads from its input and writes to its output. */
double pass_bytes(const pass *pass);

workload workload_of(const schedule *schedule);

double cpu_seconds(const workload *work, cpu_rates cpu);

/* For host images, with the transfers and without start-up. */
double gpu_seconds(const workload *work, cpu_rates cpu, gpu_rates gpu);

/* The layout in which these fused passes take least time on images shaped like `shape`. */
pxw_layout cheapest_layout(schedule *schedule, const pxw_image *shape);

#endif
