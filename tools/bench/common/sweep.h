/* The sweep: every format, along every kind of line, with every kind of option. Both benchmarks
 * time these cells. */
#ifndef PIXWEFT_TOOLS_BENCH_SWEEP_H
#define PIXWEFT_TOOLS_BENCH_SWEEP_H

#include <pixweft/sort.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SWEEP_WIDTH = 3840,
    SWEEP_HEIGHT = 2160,
    SWEEP_FORMATS = 9,
    SWEEP_MOST_CELLS = 48
};

typedef struct sweep_format {
    const char *name;
    int channels;
    pxw_type type;
    pxw_layout layout;
    bool batch; /* Many small images, of one size whatever the sweep's. */
} sweep_format;

extern const sweep_format sweep_formats[SWEEP_FORMATS];

typedef struct sweep_cell {
    char name[64];
    bool plain;  /* No option but the line. */
    bool masked; /* `params` still needs its mask. */
    bool bent;   /* It needs that image as its bend map. */
    bool curved;
    pxw_sort_params params;
    /* For curves and the selections that no peer has, the simpler sort to stand beside. */
    const char *yardstick_name;
    pxw_sort_params yardstick;
} sweep_cell;

/* Lists the cells that mean something for a format, and returns how many they are. */
int sweep_cells(const sweep_format *format, sweep_cell cells[SWEEP_MOST_CELLS]);

/* Gives a cell that has percentiles those that select what its yardstick does. */
void sweep_match_percentiles(pxw_context *context, const pxw_image *source, sweep_cell *cell);

/* These make dense host images from an RGB u8 picture; free them with pxw_image_free(). Gray is
 * its luminance, alpha repeats green, and a batch is cut from all over it. */
pxw_image sweep_source(pxw_context *context, const pxw_image *picture, const sweep_format *format);

/* The picture mirrored, which has regions as a real matte does. */
pxw_image sweep_mask(pxw_context *context, const pxw_image *picture);

/* Reads "WxH", or says what is wrong with it and exits. */
void sweep_read_size(const char *text, int32_t *width, int32_t *height);

#ifdef __cplusplus
}
#endif

#endif
