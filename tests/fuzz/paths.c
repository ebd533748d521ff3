/* Text that names places: an output's path, and a listing of control groups. */
#include "tools/cli/run/paths.h"
#include "base/quota.h"
#include "tests/fuzz/fuzz.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void check_path(const uint8_t *data, size_t size)
{
    char path[PATH_MAX] = {0}, normal[PATH_MAX + 1], again[PATH_MAX + 1];
    memcpy(path, data, size < sizeof path ? size : sizeof path - 1);
    path_normalise(path, normal);
    path_normalise(normal, again);
    if (strlen(normal) > strlen(path) + 1 || strcmp(normal, again) != 0 || strstr(normal, "/./") ||
        (strstr(normal, "/../") && !path_climbs(path)))
        abort();
}

static void check_listing(const uint8_t *data, size_t size)
{
    char name[32];
    int listing = memfd_create("listing", 0);
    if (write(listing, data, size) != (ssize_t)size)
        abort();
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d", listing);
    /* Nothing opens below a name that is no folder, wherever the listing points. */
    quota found = quota_read(name, name);
    if (found.cores != INFINITY || found.bytes != INFINITY)
        abort();
    (void)close(listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_path(data, size);
    check_listing(data, size);
    return 0;
}
