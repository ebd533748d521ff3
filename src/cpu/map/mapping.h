/* What the ways to do a map with no moves have in common. */
#ifndef PIXWEFT_CPU_MAP_MAPPING_H
#define PIXWEFT_CPU_MAP_MAPPING_H

#include "cpu/map/planes.h"

#define MAP_CHUNK ((size_t)CHUNK / PATTERN_LENGTH * PATTERN_LENGTH)

typedef struct mapping {
    const kernels *kernels;
    const map_job *job;
    accessor from, to; /* Of the first image. */
    bool apart;
    bool tangled; /* A store may land on a sample of another channel that is still to be read. */
    /* Both views are packed the same way and the list only scales, so a row needs no planes. It is
     * just a run of samples, for the first table, or the first pattern of each operation. */
    bool alike;
    bool stream;
    bool kept[4]; /* The channel can be read straight into a destination's plane. */
    size_t pixels, task_pixels;
    plane_program program;
} mapping;

/* Takes planes that hold a chunk's pixels through the list, to the destination. */
void map_finish_chunk(const mapping *mapping, planes *planes, const accessor *to,
                      const chunk *chunk, bool stream);

/* The rest are for an image that is apart from its source, and return false if they are not the way
 * for it. This one does the pixels from `first` to `end - 1`, if the source's samples lie side by
 * side once it is mirrored or transposed. */
bool map_turned(const mapping *mapping, const accessor *from, const accessor *to, size_t first,
                size_t end);

/* These two are for a list that only picks channels, between packed pixels. The first reads each
 * row of `from` from its end if it is `mirrored`, and the second makes rows of its columns. */
bool map_by_shuffle(const mapping *mapping, const accessor *from, bool mirrored, const accessor *to,
                    size_t first, size_t end);
bool map_band_by_turning(const mapping *mapping, const accessor *from, const accessor *to,
                         size_t top, size_t rows);

#endif
