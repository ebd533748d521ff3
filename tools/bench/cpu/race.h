/* Times several ways of doing some work, turn about, and checks what each one made. */
#ifndef PIXWEFT_TOOLS_BENCH_RACE_H
#define PIXWEFT_TOOLS_BENCH_RACE_H

#include "tools/bench/common/report.h"
#include "tools/bench/cpu/peers.h"
#include <time.h>

typedef struct bench {
    pxw_context *one_thread, *all_threads;
    pxw_context *baseline; /* For results that work_plainly() does not make. */
    pxw_image picture;
    const char *only; /* Rows whose name holds this. */
    int threads, rounds;
    clockid_t clock;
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
    const pxw_image *source; /* A dense image to take in place of the picture. */
    int32_t width, height; /* The picture's first pixels in another shape; all, without a height. */
    int channels;
    pxw_type type, result_type;
    pxw_layout layout, result_layout;
    enum {
        CONVERT,
        SCALE,
        NORMALISE,
        SORT
    } step;
    pxw_along along;
    pxw_key key;
    double degrees;
    const pxw_sort_params *sort; /* In place of the three above and `threshold`. */
    bool threshold;
    bool bgra;      /* Stored so, and seen with `channels` channels. */
    bool unplanned; /* By pxw_scale(), and timed many calls at a time. */
    double target, aim, limit;
} task;

bool is_wanted(const bench *bench, const char *name);

/* On one thread, beside every peer that does the work, and memcpy if it is not a sort. */
void race_peers(bench *bench, const task *task);

/* On one thread, beside other work of our own. */
void race_task(bench *bench, const task *ours, const task *yardstick);

/* On all threads, beside one. */
void race_threads(bench *bench, const task *task);

#endif
