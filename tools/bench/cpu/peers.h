/* The work that pixweft is compared on, and others' ways of doing it. */
#ifndef PIXWEFT_TOOLS_BENCH_PEERS_H
#define PIXWEFT_TOOLS_BENCH_PEERS_H

#include <pixweft/pixweft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On dense RGB u8 images, interleaved unless the name says otherwise. */
typedef enum work {
    WORK_OTHER, /* No peer does it. */
    WORK_TO_PLANES,
    WORK_FROM_PLANES,
    WORK_SCALE,
    WORK_NORMALISE, /* To f32 planes. */
    WORK_SORT_IMAGE,
    WORK_SORT_ROWS,
    WORK_SORT_COLUMNS
} work;

typedef void peer_function(const pxw_image *from, const pxw_image *to,
                           const pxw_scale_params *scale);

typedef struct peer {
    const char *name; /* NULL ends a list. */
    work does;
    peer_function *run;
    double tolerance; /* In stored units, for one that rounds in its own way. */
} peer;

extern const peer opencv_peers[], libyuv_peers[], highway_peers[];

/* The right result, by the plainest loops. */
void work_plainly(work work, const pxw_image *from, const pxw_image *to,
                  const pxw_scale_params *scale);

/* The largest difference between two u8 or f32 images' samples. */
double largest_difference(const pxw_image *a, const pxw_image *b);

#ifdef __cplusplus
}
#endif

#endif
