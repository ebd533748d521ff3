/* The CPU back end. */
#ifndef PIXWEFT_CPU_CPU_H
#define PIXWEFT_CPU_CPU_H

#include "base/backend.h"
#include "base/meter.h"

/* One thread and the best instruction set. NULL if memory runs out. */
backend *cpu_open(fault *fault);

/* 0 means one for each core that the process may use. Scratch sizes depend on the count. */
pxw_status cpu_set_threads(backend *cpu, int threads);

int cpu_threads(const backend *cpu);

/* Has later jobs report to the meter, until this is called with NULL. */
void cpu_watch(backend *cpu, meter *meter);

/* Scratch sizes do not depend on the instruction set. */
pxw_status cpu_set_instruction_set(backend *cpu, pxw_instruction_set set);

/* The name of the set in use, such as "AVX2". */
const char *cpu_instruction_set(const backend *cpu);

/* How fast the CPU back end is with its present threads and instructions. */
typedef struct cpu_rates {
    double bytes;   /* Read and written in a second by a copy larger than a core's cache. */
    double pixels;  /* Sorted in a second, as rows of RGB u8. */
    double threads; /* That did that sorting. */
} cpu_rates;

/* It takes a few milliseconds. */
pxw_status cpu_measure_rates(backend *cpu, cpu_rates *rates);

#endif
