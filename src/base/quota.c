#include "base/quota.h"

#include "base/threads.h"
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The first or second number in a file. NaN stands for "max", -1 and a file that is not there. */
static double setting(const char *folder, const char *name, int field)
{
    char path[2 * PATH_MAX], text[64], *end = text;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    long long value = 0;
    if (fgets(text, sizeof text, file))
        for (int i = 0; i <= field; i++)
            value = strtoll(end, &end, 10);
    (void)fclose(file);
    return value > 0 ? (double)value : NAN;
}

/* With the file names of both versions of control groups. fmin() passes over NaN. */
static void apply_limits(quota *quota, const char *group)
{
    quota->cores = fmin(quota->cores, setting(group, "cpu.max", 0) / setting(group, "cpu.max", 1));
    quota->cores = fmin(quota->cores, setting(group, "cpu.cfs_quota_us", 0) /
                                          setting(group, "cpu.cfs_period_us", 0));
    quota->bytes = fmin(quota->bytes, setting(group, "memory.max", 0));
    quota->bytes = fmin(quota->bytes, setting(group, "memory.limit_in_bytes", 0));
}

quota quota_read(const char *listing, const char *mounts)
{
    quota quota = {INFINITY, INFINITY};
    FILE *file = fopen(listing, "re");
    if (!file)
        return quota;
    /* A line is "number:controllers:path". A container may see only the top of that path. */
    for (char line[PATH_MAX / 2], group[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *path = line;
        strsep(&path, ":");
        const char *controllers = strsep(&path, ":");
        if (!path ||
            (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
            continue;
        for (char *end = path + strcspn(path, "\n"); end; end = strrchr(path, '/')) {
            *end = '\0';
            (void)snprintf(group, sizeof group, "%s/%s%s", mounts, controllers, path);
            apply_limits(&quota, group);
        }
    }
    (void)fclose(file);
    return quota;
}

static quota own_quota(void)
{
    return quota_read("/proc/self/cgroup", "/sys/fs/cgroup");
}

int usable_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)fmin(fmin(cores, MAX_THREADS), ceil(own_quota().cores));
}

double usable_memory(void)
{
    struct rlimit address_space = {.rlim_cur = RLIM_INFINITY};
    (void)getrlimit(RLIMIT_AS, &address_space);
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(fmin(installed, (double)address_space.rlim_cur), own_quota().bytes);
}
