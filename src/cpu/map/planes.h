/* Does a map's list of operations on a chunk of pixels, which is held as a plane for each channel.
 */
#ifndef PIXWEFT_CPU_MAP_PLANES_H
#define PIXWEFT_CPU_MAP_PLANES_H

#include "cpu/chunk.h"

/* What all threads share of a map. */
typedef struct plane_program {
    const kernels *kernels;
    const map_job *job;
    int first; /* The operations before this one belong to the read. */
    /* The scales from `folded` to `folded_end - 1` begin with bytes, and are folded into a table of
     * their results for each channel. */
    int folded, folded_end;
    bool keeps[4];                                /* None of those changes the channel. */
    scale_pattern pattern[MAX_MAP_OPERATIONS][4]; /* By channel, for the plain scales. */
    alignas(CACHE_LINE) uint32_t table[4][BYTE_VALUES];
} plane_program;

/* An operation reads four planes at most, and has replaced none before it has made three. */
#define PLANE_BUFFERS 8

typedef struct planes {
    void *plane[4];
    unsigned held[4]; /* The bit of the buffer that each is, or 0 for an image's own memory. */
    size_t count;     /* Of pixels. */
    size_t placed_first, placed_end; /* The others are to be filled. */
    chroma_sums chroma;
    alignas(CACHE_LINE) uint32_t buffer[PLANE_BUFFERS][CHUNK];
} planes;

/* One image of a view that may be YUV, by its view_parts(). */
typedef struct parted_image {
    int parts;
    accessor part[2];
    pxw_yuv yuv;
} parted_image;

parted_image parts_of(const kernels *kernels, const pxw_image *image,
                      accessor (*reach)(const struct kernels *, const pxw_image *, int32_t));

/* The samples of one part under a run of pixels that begins at a chroma sample. */
void chunk_of_part(chunk *chunk, const parted_image *image, int part, run pixels);

/* Spreads a scale so that sample i has the gain of channel_of[i % period]. */
void pattern_spread(scale_pattern *pattern, const map_operation *scale, const int *channel_of,
                    int period);

void plane_program_make(plane_program *program, const kernels *kernels, const map_job *job);

void fill_samples(void *samples, size_t first, size_t end, uint32_t sample, int size);

/* Points each plane at a buffer, to be filled or replaced by an image's own samples. */
void planes_begin(planes *planes, size_t count);

/* Gives planes that have just begun the stored samples of such a run. */
void planes_read(planes *planes, const parted_image *image, run pixels, bool may_borrow);

/* Does the list's first operation, for a read that decodes. */
void planes_decode(planes *planes, const plane_program *program);

/* Leaves the results in the planes. Unless `target` is NULL, they are those; of YUV, only Y has
 * one. */
void planes_transform(planes *planes, const plane_program *program, void *const target[4],
                      bool stream);

#endif
