/* Chooses the device for work on host images, by the cost model and rates measured here. */
#ifndef PIXWEFT_PLAN_CHOOSE_H
#define PIXWEFT_PLAN_CHOOSE_H

#include "plan/cost.h"

typedef struct choice {
    gpu_device *device; /* NULL for the CPU. */
    bool may_fall_back;
    char reason[640];
} choice;

/* `resident_gpu` is the one that some of the images are on, or -1. */
pxw_status choose_device(devices *devices, pxw_device wanted, schedule *schedule, int64_t runs,
                         int resident_gpu, choice *choice);

/* Turns a choice that was ours to the CPU, if `status` says that the GPU is full or out of reach.
 */
bool choice_fall_back(devices *devices, choice *choice, pxw_status status);

#endif
