/* What pixweft-layouts measures on one device, and the ways to show it. */
#ifndef PIXWEFT_LAYOUTS_RESULTS_H
#define PIXWEFT_LAYOUTS_RESULTS_H

#include "tools/layouts/device.h"
#include "tools/layouts/records.h"
#include <stdio.h>

typedef enum work {
    SCALE_ALL,
    SCALE_RED,
    NORMALISE,
    SORT_IMAGE,
    SORT_ROWS,
    SORT_COLUMNS,
    RESIZE,
    WORKS
} work;

/* The ways to do a piece of work. */
typedef enum path {
    USUAL,
    BY_SAMPLE,
    FROM_NV12, /* The layout is then the result's. */
    PATHS
} path;

enum {
    LAYOUTS = 3, /* By pxw_layout, counted from PXW_INTERLEAVED. */
    MAX_SIZES = 20
};

extern const char *const work_names[WORKS], *const layout_names[LAYOUTS];

typedef struct path_figures {
    double bytes; /* That the work has to read and write, whatever the layout adds. */
    figure copy;  /* A plain copy that moves as many. */
    figure layouts[LAYOUTS];
} path_figures;

typedef struct work_figures {
    path_figures paths[PATHS];
    int chosen; /* The adapter's layout. */
} work_figures;

typedef struct size_figures {
    int32_t records;
    figure forms[RECORD_FORMS];
} size_figures;

typedef struct record_figures {
    const record *record;
    int line;                   /* The bytes that memory moves at a time. */
    double moved[RECORD_FORMS]; /* For each record, the bytes of the lines that hold used fields. */
    size_figures sizes[MAX_SIZES]; /* Rising. */
    int size_count;
} record_figures;

typedef struct device_figures {
    bool gpu;
    char name[256];
    int32_t width, height;
    int work_count; /* WORKS, or 0 if only records were raced. */
    work_figures work[WORKS];
    record_figures records;
} device_figures;

/* Only scales have a general path. NV12 has no red of its own, and its pixels cannot be sorted
 * apart from their neighbours. */
static inline bool has_path(work work, path path)
{
    return path == USUAL || work == SCALE_ALL || work == NORMALISE ||
           (work == SCALE_RED && path == BY_SAMPLE);
}

static inline const size_figures *largest_size(const record_figures *records)
{
    return &records->sizes[records->size_count - 1];
}

/* Measures as much of an RGB u8 picture as suits the device. With `repeat`, a smaller picture is
 * repeated to fill that. Both functions print the cause and exit on any failure, which a wrong
 * result is too. */
void measure_images(const device *device, const pxw_image *picture, bool repeat,
                    device_figures *figures);

/* Races so many records, and half as many again and again. */
record_figures measure_records(const device *device, const record *record, int32_t count);

void put_table(FILE *out, const device_figures *device);

void put_verdict(FILE *out, const device_figures *device);

/* `input` is NULL for the drawn scene. */
void put_json(FILE *out, const char *input, const device_figures *devices, int count);

void put_chart(FILE *out, const device_figures *device);

#endif
