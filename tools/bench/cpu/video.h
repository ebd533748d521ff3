#ifndef PIXWEFT_TOOLS_BENCH_VIDEO_H
#define PIXWEFT_TOOLS_BENCH_VIDEO_H

#include "tools/bench/cpu/race.h"

void race_video(bench *bench);

#endif
