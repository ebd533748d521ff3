#include "api/params.h"

#include "base/sizes.h"
#include <pixweft/pixweft.h>

/* Far more than any of the structs will hold: a larger size is uninitialised memory. */
#define MAX_PARAMS_SIZE 4096

static size_t size_of(const void *params)
{
    return *(const size_t *)params;
}

/* Defaults are static, so their padding is zero, as a field added there later needs it to be. */
static void initialise(void *params, size_t size, const void *defaults)
{
    if (!params || size < sizeof size)
        return;
    memset(params, 0, size);
    memcpy(params, defaults, size < size_of(defaults) ? size : size_of(defaults));
    *(size_t *)params = size;
}

pxw_status params_read(pxw_context *context, const char *name, void *ours, const void *theirs)
{
    if (!theirs)
        return PXW_OK;
    size_t known = size_of(ours), given = size_of(theirs);
    if (given < sizeof given || given > MAX_PARAMS_SIZE)
        return REFUSE(context, "params: the size is %zu; set the struct up with %s_init()", given,
                      name);
    for (size_t at = known; at < given; at++)
        if (((const char *)theirs)[at] != 0)
            return REFUSE(context, "params: a %s of size %zu sets a field that pixweft %s lacks",
                          name, given, pxw_version());
    memcpy(ours, theirs, smaller(given, known));
    return PXW_OK;
}

void pxw_scale_params_init(pxw_scale_params *params, size_t size)
{
    static const pxw_scale_params defaults = {.size = sizeof defaults, .gain = {1, 1, 1, 1}};
    initialise(params, size, &defaults);
}

void pxw_sort_params_init(pxw_sort_params *params, size_t size)
{
    static const pxw_sort_params defaults = {.size = sizeof defaults, .high = 1, .edges = INFINITY};
    initialise(params, size, &defaults);
}

void pxw_unique_params_init(pxw_unique_params *params, size_t size)
{
    static const pxw_unique_params defaults = {.size = sizeof defaults};
    initialise(params, size, &defaults);
}

void pxw_sort_arrays_params_init(pxw_sort_arrays_params *params, size_t size)
{
    static const pxw_sort_arrays_params defaults = {.size = sizeof defaults};
    initialise(params, size, &defaults);
}

void pxw_plan_params_init(pxw_plan_params *params, size_t size)
{
    static const pxw_plan_params defaults = {.size = sizeof defaults, .expected_runs = 1};
    initialise(params, size, &defaults);
}
