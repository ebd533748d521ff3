/* The cost model: how long passes would take, from the work in them and a machine's rates. */
#ifndef PIXWEFT_PLAN_COST_H
#define PIXWEFT_PLAN_COST_H

#include "plan/devices.h"
#include "plan/passes.h"

/* CUDA's start-up cannot be measured without paying for it. */
#define GPU_START_SECONDS 0.4

#define GPU_ROUND_TRIP_SECONDS 40e-6

typedef struct transfer_load {
    double bytes, pageable_bytes;
} transfer_load;

typedef struct workload {
    double streamed; /* Bytes read and written. */
    double computed; /* Pixels, times the cost of their methods. */
    double serial;   /* The part of those that falls to one thread, however many there are. */
    double launches;
    bool in_bands; /* Transfers can overlap the work and each other. */
    transfer_load up, down;
} workload;

typedef struct gpu_rates {
    double memory, cycles, link;
} gpu_rates;

/* The bytes that a pass reads from its input and writes to its output. */
double pass_bytes(const pass *pass);

/* On the back end that the schedule is prepared for. */
workload workload_of(const schedule *schedule);

/* The same, with a share of what is done once for so many runs. */
workload workload_of_run(const schedule *schedule, double runs);

double cpu_seconds(const workload *work, cpu_rates cpu);

/* For host images, with the transfers and without start-up. */
double gpu_seconds(const workload *work, cpu_rates cpu, gpu_rates gpu);

/* The layout in which these steps take least time on images shaped like `shape`. */
pxw_layout cheapest_layout(schedule *schedule, const pxw_image *shape, backend *cpu);

#endif
