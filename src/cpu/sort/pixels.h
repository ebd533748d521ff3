/* What every sort of pixels does before and after the sorting: load, make keys, store. */
#ifndef PIXWEFT_CPU_SORT_PIXELS_H
#define PIXWEFT_CPU_SORT_PIXELS_H

#include "cpu/sort/bundle.h"

/* The sort of one image of a batch. */
typedef struct pixel_sort {
    const kernels *kernels;
    const sort_job *job;
    accessor source, destination, key_image, mask, level_image;
    plane_content content;
    pixel_format format; /* Of a part. */
    int parts;           /* What is sorted apart: each colour, or the one whole pixel. */
    int record_values, key_shift;
    bool coded;   /* A key holds its whole pixel, so no values move with it. */
    bool floats;  /* Pixels are single f32, which their keys nearly always give back. */
    bool divided; /* Lines have to be searched for spans. */
} pixel_sort;

/* The planes that a bundle is loaded into. All but the first are NULL without their images. */
typedef struct loaded_pixels {
    void *plane[MAX_VALUES];
    void *image_keys, *admitted;
    void *levels[MAX_VALUES];
} loaded_pixels;

/* Whether the samples are their own keys, and small enough to be counted. */
bool sort_is_of_bytes(const sort_job *job);

/* Whether they are their own keys, and f32. */
bool sort_is_of_floats(const sort_job *job);

pixel_sort pixel_sort_make(const kernels *kernels, const sort_job *job, int32_t image);

loaded_pixels pixels_take(const pixel_sort *sort, arena *arena, size_t count);

/* The pixels from `first` on, with the planes of `part` first. */
loaded_pixels pixels_from(const pixel_sort *sort, const loaded_pixels *all, int part, size_t first);

void pixels_load(const pixel_sort *sort, const bundle *bundle, const loaded_pixels *loaded);

/* Fills `keys` with the keys or codes of one part, and returns what is to be sorted. */
records pixels_make_records(const pixel_sort *sort, const loaded_pixels *part, uint32_t *keys,
                            size_t count);

/* Gives back the pixels of records that have no values. */
void pixels_of_keys(const pixel_sort *sort, uint32_t *words, const uint32_t *keys, size_t count);

#endif
