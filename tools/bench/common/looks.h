/* The options of looks that both benchmarks time, each beside the sort that lacks it. */
#ifndef PIXWEFT_TOOLS_BENCH_LOOKS_H
#define PIXWEFT_TOOLS_BENCH_LOOKS_H

#include <pixweft/sort.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct look_race {
    char name[64];
    const char *plain_name;
    pxw_sort_params sort, plain;
    double target, aim; /* For the time of the first over that of the second; 0 for none. */
} look_race;

/* Fills a dense gray u8 image on the host with a disc whose edge is widely feathered. */
void draw_feathered_disc(const pxw_image *mask);

/* Counts from 0, and gives false past the end. */
bool look_race_at(size_t index, const pxw_image *mask, look_race *race);

#ifdef __cplusplus
}
#endif

#endif
