/* The sweep's cells on one thread, each beside the plain rows of its format. */
#ifndef PIXWEFT_TOOLS_BENCH_CPU_SWEEP_H
#define PIXWEFT_TOOLS_BENCH_CPU_SWEEP_H

#include "tools/bench/cpu/race.h"

void race_sweep(bench *bench);

#endif
