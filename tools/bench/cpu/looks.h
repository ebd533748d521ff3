#ifndef PIXWEFT_TOOLS_BENCH_CPU_LOOKS_H
#define PIXWEFT_TOOLS_BENCH_CPU_LOOKS_H

#include "tools/bench/cpu/race.h"

void race_looks(bench *bench);

#endif
