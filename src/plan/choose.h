/* Chooses the device for work on host images, by the cost model and rates measured here. */
#ifndef PIXWEFT_PLAN_CHOOSE_H
#define PIXWEFT_PLAN_CHOOSE_H

#include "plan/cost.h"

typedef struct choice {
    card *card; /* NULL for the CPU. */
    bool may_fall_back;
    char reason[640];
} choice;

/* `resident_gpu` is the card that some of the images are on, or -1. */
pxw_status choose_device(devices *devices, const workload *work, int64_t runs, int resident_gpu,
                         choice *choice);

/* Turns the choice to the CPU if `status` is a GPU's lack of memory and the choice was ours. */
bool choice_fall_back(devices *devices, choice *choice, pxw_status status);

#endif
