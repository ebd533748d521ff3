/* The limits are those of the table of compute capabilities in NVIDIA's programming guide. */
#include "tests/cards/simulator.h"

const card t4 = {
    .name = "T4",
    .architecture = 75,
    .multiprocessors = 40,
    .gigabytes = 16,
    .shared_kilobytes = 64,
};

const card a100 = {
    .name = "A100",
    .architecture = 80,
    .multiprocessors = 108,
    .gigabytes = 40,
    .shared_kilobytes = 163,
};

const card h100 = {
    .name = "H100",
    .architecture = 90,
    .multiprocessors = 132,
    .gigabytes = 80,
    .shared_kilobytes = 227,
    .largest_cluster = 16,
};

const card rtx_5090 = {
    .name = "RTX 5090",
    .architecture = 120,
    .multiprocessors = 170,
    .gigabytes = 32,
    .shared_kilobytes = 99,
    .largest_cluster = 8,
};

const card mig_slice = {
    .name = "H100 MIG 1g.10gb",
    .architecture = 90,
    .multiprocessors = 16,
    .gigabytes = 10,
    .shared_kilobytes = 227,
    .largest_cluster = 8,
};

const card virtual_gpu = {
    .name = "A10-8Q",
    .architecture = 86,
    .multiprocessors = 72,
    .gigabytes = 8,
    .shared_kilobytes = 99,
    .lacks_pools = true,
};

/* It has clusters, but its kernels were compiled without them. */
const card h100_on_old_ptx = {
    .name = "H100 on PTX for 7.5",
    .architecture = 90,
    .multiprocessors = 132,
    .gigabytes = 80,
    .shared_kilobytes = 227,
    .largest_cluster = 16,
    .built_for = 75,
};

/* Too old for any build. */
const card v100 = {
    .name = "V100",
    .architecture = 70,
    .multiprocessors = 80,
    .gigabytes = 16,
    .shared_kilobytes = 96,
};
