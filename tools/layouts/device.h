/* A device to measure on. Every function prints the cause and exits if it fails. */
#ifndef PIXWEFT_LAYOUTS_DEVICE_H
#define PIXWEFT_LAYOUTS_DEVICE_H

#include "tools/layouts/figure.h"
#include <pixweft/pixweft.h>

#define MAX_CONTENDERS 12

#ifdef HAVE_CUDA
#define ON_GPU(device, there, here) ((device)->gpu ? (there) : (here))
#else
#define ON_GPU(device, there, here) ((void)(device), (here))
#endif

typedef struct device {
    pxw_context *context;
    bool gpu;
} device;

typedef struct contender {
    void (*run)(void *data);
    void *data;
    figure *result;
} contender;

void check(const device *device, pxw_status status);

pxw_memory own_memory(const device *device);

pxw_image new_image(const device *device, pxw_image shape, pxw_layout layout, pxw_memory memory);

/* One row in the device's own memory. It is zeroed, and so past its page faults. */
pxw_image new_bytes(const device *device, size_t count);

/* Times the contenders in turns, so that whatever else the machine does meets them all alike. After
 * the fewest turns that give a spread, it goes on for as long as `seconds` allows. */
void race(const device *device, const contender *contenders, int count, double seconds);

/* Rewrites one line of a terminal; NULL clears it. */
void show_progress(const device *device, const char *doing);

#endif
