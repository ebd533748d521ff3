/* Times several ways of doing some work, turn about, and checks what each one made. */
#ifndef PIXWEFT_TOOLS_BENCH_RACE_H
#define PIXWEFT_TOOLS_BENCH_RACE_H

#include "tools/bench/common/report.h"
#include "tools/bench/cpu/peers.h"

typedef struct bench {
    pxw_context *one_thread, *all_threads;
    pxw_context *baseline; /* For results that work_plainly() does not make. */
    pxw_image picture;
    int rounds;
    report report;
} bench;

typedef enum content {
    CONTENT_PICTURE,
    CONTENT_NOISE,
    CONTENT_FLAT,
    CONTENT_SORTED
} content;

/* Zeros stand for the picture as interleaved u8, and a result in the form of the source. */
typedef struct task {
    const char *name;
    work work;
    content content;
    pxw_type type, result_type;
    pxw_layout layout, result_layout;
    enum {
        CONVERT,
        SCALE,
        NORMALISE,
        SORT
    } step;
    pxw_along along;
    double degrees;
    pxw_key key;
    bool threshold;
    double target, aim;
} task;

/* On one thread, beside every peer that does the work, and memcpy if it is not a sort. */
void race_peers(bench *bench, const task *task);

/* On one thread, beside other work of our own. */
void race_task(bench *bench, const task *ours, const task *yardstick);

/* On all threads, beside one. */
void race_threads(bench *bench, const task *task);

#endif
