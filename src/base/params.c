#include "base/params.h"

#include "base/sizes.h"
#include <string.h>

/* Far more than any of the structs will hold: a larger size is uninitialised memory. */
#define MAX_PARAMS_SIZE 4096

static size_t size_of(const void *params)
{
    return *(const size_t *)params;
}

void params_init(void *params, size_t size, const void *defaults)
{
    if (!params || size < sizeof size)
        return;
    memset(params, 0, size);
    memcpy(params, defaults, smaller(size, size_of(defaults)));
    *(size_t *)params = size;
}

pxw_status params_read(fault *fault, const char *name, void *ours, const void *theirs)
{
    if (!theirs)
        return PXW_OK;
    size_t known = size_of(ours), given = size_of(theirs);
    if (given < sizeof given || given > MAX_PARAMS_SIZE)
        return REFUSE(fault, "params: the size is %zu; set the struct up with %s_init()", given,
                      name);
    for (size_t at = known; at < given; at++)
        if (((const char *)theirs)[at] != 0)
            return REFUSE(fault, "params: a %s of size %zu sets a field that pixweft %s lacks",
                          name, given, PACKAGE_VERSION);
    memcpy(ours, theirs, smaller(given, known));
    return PXW_OK;
}
