/* What pixweft-layouts measures on one device, and the ways to show it. */
#ifndef PIXWEFT_LAYOUTS_FIGURES_H
#define PIXWEFT_LAYOUTS_FIGURES_H

#include "tools/layouts/records.h"
#include <pixweft/pixweft.h>
#include <stdio.h>

typedef enum work {
    SCALE_ALL,
    SCALE_RED,
    NORMALISE,
    SORT_IMAGE,
    SORT_ROWS,
    SORT_COLUMNS,
    WORKS
} work;

enum {
    LAYOUTS = 3 /* By pxw_layout, counted from PXW_INTERLEAVED. */
};

extern const char *const work_names[WORKS], *const layout_names[LAYOUTS];
extern const char *const record_form_names[RECORD_FORMS];

typedef struct work_figures {
    double bytes;        /* That the work has to read and write, whatever the layout adds. */
    double copy_seconds; /* Of a plain copy that moves as many. */
    double seconds[LAYOUTS];
    double general_seconds[LAYOUTS]; /* A sample at a time; only for streaming work. */
    int chosen;                      /* The adapter's layout. */
} work_figures;

typedef struct device_figures {
    bool gpu;
    char name[256];
    int32_t width, height;
    work_figures work[WORKS];
    work_figures from_nv12[WORKS]; /* By the result's layout, for work that takes_nv12(). */
    double record_seconds[RECORD_FORMS];
} device_figures;

static inline bool is_streaming(work work)
{
    return work < SORT_IMAGE;
}

/* NV12 has no red of its own, and its pixels cannot be sorted apart from their neighbours. */
static inline bool takes_nv12(work work)
{
    return work == SCALE_ALL || work == NORMALISE;
}

/* Measures the context's device on as much of an RGB u8 picture as suits it. With `repeat`, a
 * smaller picture is repeated to fill that. Prints the cause and exits on any failure, which a
 * difference between layouts is too. */
device_figures measure_device(pxw_context *context, bool gpu, const pxw_image *picture,
                              bool repeat);

void put_table(FILE *out, const device_figures *device);

void put_verdict(FILE *out, const device_figures *device);

/* `input` is NULL for the drawn scene. */
void put_json(FILE *out, const char *input, const device_figures *devices, int count);

void put_chart(FILE *out, const device_figures *device);

/* Such as "73 µs". */
typedef struct time_text {
    char text[32];
} time_text;

time_text format_time(double seconds);

#endif
