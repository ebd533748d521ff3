#include "io/late_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pxw_status load(late_library *library, fault *fault)
{
    void *handle = dlopen(library->soname, RTLD_LAZY | RTLD_LOCAL), *found = handle;
    for (size_t i = 0; found && library->symbols[i]; i++) {
        found = dlsym(handle, library->symbols[i]);
        memcpy((char *)library->pointers + i * sizeof found, &found, sizeof found);
    }
    if (!found)
        return FAIL(fault, PXW_ERROR_UNSUPPORTED, "this needs %s, which did not load: %s",
                    library->soname, dlerror());
    if (library->start)
        library->start();
    library->loaded = true;
    return PXW_OK;
}

pxw_status late_library_load(late_library *library, fault *fault)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    pxw_status status = library->loaded ? PXW_OK : load(library, fault);
    pthread_mutex_unlock(&lock);
    return status;
}
