#include "base/params.h"

#include <string.h>

static size_t size_of(const void *params)
{
    return *(const size_t *)params;
}

void params_init(void *params, size_t size, const void *defaults)
{
    if (!params || size < sizeof size)
        return;
    if (size == size_of(defaults))
        memcpy(params, defaults, size);
    *(size_t *)params = size;
}

pxw_status params_read(fault *fault, const char *name, void *ours, const void *theirs)
{
    if (!theirs)
        return PXW_OK;
    if (size_of(theirs) != size_of(ours))
        return REFUSE(fault,
                      "params: the size is %zu, not %zu; set the struct up with %s_init(), and "
                      "rebuild the program with the headers of pixweft " PACKAGE_VERSION,
                      size_of(theirs), size_of(ours), name);
    memcpy(ours, theirs, size_of(ours));
    return PXW_OK;
}
