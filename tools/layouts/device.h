/* A device to measure on. Every function prints the cause and exits if it fails. */
#ifndef PIXWEFT_LAYOUTS_DEVICE_H
#define PIXWEFT_LAYOUTS_DEVICE_H

#include "tools/layouts/records.h"
#include <pixweft/pixweft.h>

#define MAX_BUFFERS 16

typedef struct device {
    pxw_context *context;
    bool gpu;
} device;

void check(const device *device, pxw_status status);

pxw_memory own_memory(const device *device);

pxw_image new_image(const device *device, pxw_image shape, pxw_layout layout, pxw_memory memory);

/* How many buffers to take in turn, so that work on so many bytes finds none in a cache. */
int buffers_for(double bytes);

/* Runs a plan on each pair of images in turn. */
double time_plan(const device *device, pxw_plan *plan, const pxw_image *sources,
                 const pxw_image *destinations, int buffer_count);

/* A plain copy that reads and writes so many bytes in all. */
double time_copy(const device *device, double bytes);

double time_records(const device *device, record_form form);

#endif
