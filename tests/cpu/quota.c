/* A container's limits, read from control groups that are laid out in a temporary folder. */
#include "base/quota.h"
#include <criterion/criterion.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/pixweft-quota-XXXXXX";

static void enter_folder(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH);
}

TestSuite(quota, .init = enter_folder, .fini = remove_folder);

static void put(const char *path, const char *text)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char above[100] = {0};
        (void)mkdir(memcpy(above, path, (size_t)(slash - path)), 0700);
    }
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void expect_quota(double cores, double bytes)
{
    quota found = quota_read("listing", ".");
    cr_expect(found.cores == cores && found.bytes == bytes, "%g cores and %g bytes", found.cores,
              found.bytes);
}

Test(quota, none_without_control_groups_or_limits)
{
    expect_quota(INFINITY, INFINITY);
    put("listing", "2:cpu,cpuacct:/\nnonsense\n0::/\n");
    put("cpu.max", "max 100000\n");
    put("memory.max", "max\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    expect_quota(INFINITY, INFINITY);
}

Test(quota, the_tightest_group_above_the_process_counts)
{
    put("listing", "0::/jobs/ours\n");
    put("jobs/ours/cpu.max", "800000 100000\n");
    put("jobs/ours/memory.max", "1000\n");
    put("jobs/cpu.max", "150000 100000\n");
    put("jobs/theirs/cpu.max", "1000 100000\n");
    expect_quota(1.5, 1000);
}

Test(quota, a_last_line_needs_no_newline)
{
    /* The end of the longer line is still in the buffer, behind the last one. */
    put("listing", "1:pids:/xtheirs/\n0::/jobs");
    put("jobs/memory.max", "2000\n");
    put("jobs/theirs/memory.max", "1000\n");
    expect_quota(INFINITY, 2000);
}

Test(quota, a_container_of_version_1_sees_only_the_top_of_its_path)
{
    put("listing", "4:memory:/docker/1a2b\n3:cpu,cpuacct:/docker/1a2b\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("memory/memory.limit_in_bytes", "536870912\n");
    expect_quota(2, 536870912);
}
