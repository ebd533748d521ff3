/* What a pxw_loader holds. */
#ifndef PIXWEFT_IO_LOADER_LOADER_H
#define PIXWEFT_IO_LOADER_LOADER_H

#include "base/fault.h"
#include "io/loader/crew.h"
#include <pixweft/loader.h>

struct pxw_loader {
    fault fault;
    pxw_loader_params params;
    pxw_load_params load;
    int32_t first_channels; /* Of its first file. */
    bool channels_differ;
    crew crew;
};

/* Refuses any call in a forked child, and one whose argument `name` is not `given`. */
pxw_status loader_check_call(pxw_loader *loader, const char *name, bool given);

#endif
