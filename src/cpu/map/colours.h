/* The ends of a map that changes channels, or reads or writes YUV. They work on a run of at most
 * CHUNK pixels that begins at a chroma sample. */
#ifndef PIXWEFT_CPU_MAP_COLOURS_H
#define PIXWEFT_CPU_MAP_COLOURS_H

#include "cpu/chunk.h"

/* One image of a view, by its view_parts(). */
typedef struct parted_image {
    const pxw_image *view;
    accessor part[2];
} parted_image;

typedef struct colour_reader {
    parted_image image;
    int channels; /* That it gives. */
    yuv_decoding rule;
    chunk_planes stored, colours;
} colour_reader;

typedef struct colour_writer {
    parted_image image;
    yuv_encoding rule;
    alignas(CACHE_LINE) float sums[3][CHUNK];
} colour_writer;

void colour_reader_begin(colour_reader *reader, const kernels *kernels, const backend_job *job,
                         int32_t index);
void colour_writer_begin(colour_writer *writer, const kernels *kernels, const backend_job *job,
                         int32_t index);

/* Points `plane` at copies of the samples, of which several may be one. */
void colours_read(colour_reader *reader, run run, void *plane[4]);

/* The rows of a chroma sample must come one after the other. */
void colours_write_yuv(colour_writer *writer, run run, void *const plane[4]);

#endif
