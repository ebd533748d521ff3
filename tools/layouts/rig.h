/* A device to measure on. Every function prints the cause and exits if it fails. */
#ifndef PIXWEFT_LAYOUTS_RIG_H
#define PIXWEFT_LAYOUTS_RIG_H

#include "tools/layouts/records.h"
#include <pixweft/pixweft.h>

#define MOST_TURNS 16

typedef struct rig {
    pxw_context *context;
    bool gpu;
} rig;

void need(const rig *rig, pxw_status status);

pxw_memory own_memory(const rig *rig);

pxw_image new_image(const rig *rig, pxw_image shape, pxw_layout layout, pxw_memory memory);

/* How many buffers to take in turn, so that work on so many bytes finds none in a cache. */
int turns_for(double bytes);

/* Runs a plan on each pair of images in turn. */
double time_plan(const rig *rig, pxw_plan *plan, const pxw_image *sources,
                 const pxw_image *destinations, int turns);

/* A plain copy that reads and writes so many bytes in all. */
double time_copy(const rig *rig, double bytes);

double time_records(const rig *rig, record_form form);

#endif
