/* How much of the machine this process may use, inside a container too. */
#ifndef PIXWEFT_BASE_QUOTA_H
#define PIXWEFT_BASE_QUOTA_H

/* What a process's control groups and all above them allow; infinite where they set no limit. */
typedef struct quota {
    double cores, bytes;
} quota;

/* `listing` is a file like /proc/self/cgroup, and `mounts` a folder like /sys/fs/cgroup. */
quota quota_read(const char *listing, const char *mounts);

/* From 1 to MAX_THREADS. */
int usable_cores(void);

/* In bytes: the least of the machine's memory, the container's and the process's `ulimit -v`. */
double usable_memory(void);

#endif
