/* Moves a chunk of pixels between a view of any layout and planes in the cache. */
#ifndef PIXWEFT_CPU_CHUNK_H
#define PIXWEFT_CPU_CHUNK_H

#include "base/access.h"
#include "cpu/kernels/kernels.h"

#define MAX_RUNS 64

/* A view, and the way to its samples. */
typedef struct accessor {
    const kernels *kernels;
    pxw_image view;
    view_access access;
    int sample_size;
    bool spaced; /* Packed pixels end in slots of someone else's, which must not be written. */
} accessor;

/* Pixels side by side in a view, and where the first one is in a chunk. */
typedef struct run {
    int32_t x, y;
    uint32_t length, offset;
} run;

/* Offsets that no run covers hold no pixel. */
typedef struct chunk {
    size_t
        size; /* At most CHUNK, or four times that in bytes, unless it passes through no buffer. */
    const point *points; /* Unless NULL, the pixels one by one, and then there are no runs. */
    int run_count;
    run run[MAX_RUNS];
} chunk;

typedef struct chunk_planes {
    alignas(CACHE_LINE) uint32_t plane[4][CHUNK];
} chunk_planes;

static inline bool chunk_is_one_run(const chunk *chunk)
{
    return chunk->run_count == 1 && chunk->run[0].length == chunk->size;
}

static inline void chunk_of_run(chunk *chunk, run run)
{
    chunk->size = run.length;
    chunk->points = NULL;
    chunk->run_count = 1;
    chunk->run[0] = run;
}

/* Makes a chunk of up to `most` pixels from number `first` on, in reading order. */
void chunk_in_order(chunk *chunk, size_t first, size_t most, int32_t width, bool flat);

#define PLANES_OF(room)                                                                            \
    {                                                                                              \
        (room).plane[0], (room).plane[1], (room).plane[2], (room).plane[3]                         \
    }

/* For one image of a batch. */
accessor accessor_for_reading(const kernels *kernels, const pxw_image *view, int32_t index);
accessor accessor_for_writing(const kernels *kernels, const pxw_image *view, int32_t index);

/* Makes a single image the same samples with left and right exchanged, or top and bottom. */
void flip_view(pxw_image *view, bool vertically);

/* The same samples with x and y exchanged. */
accessor accessor_transposed(const accessor *image, bool reading);

/* Where a run starts in a view of packed pixels. */
static inline char *run_start(const accessor *image, const run *run)
{
    const pxw_channel *channel = image->view.channel;
    return image->access.first_slot + run->x * channel->pixel_stride + run->y * channel->row_stride;
}

/* How many samples can be read from there: the last pixel's last slot may lie past the view. */
static inline size_t run_samples(const accessor *image, const run *run)
{
    return (run->length - 1) * (size_t)image->access.slots + (size_t)image->access.readable_slots;
}

/* Ends a chunk that starts inside a cache line where the next one can be streamed. */
void chunk_cut_at_line(chunk *chunk, const accessor *to);

/* Asks for the memory of a chunk that will be needed soon. */
void chunk_prefetch(const accessor *image, const chunk *chunk);

/* Points `plane` at the view's own samples, if they are in the form of a chunk's planes. */
bool chunk_lend_planes(const accessor *image, const chunk *chunk, void *plane[4]);

/* With a plane of samples for each channel. `stream` is that of the kernels. */
void chunk_read(const accessor *image, const chunk *chunk, void *const plane[4], bool stream);
void chunk_write(const accessor *image, const chunk *chunk, void *const plane[4], bool stream);

/* With a plane for each word of a pixel, or a word for each channel if they are kept `apart`. */
void chunk_read_words(const accessor *image, const chunk *chunk, void *const word[], bool apart);
void chunk_write_words(const accessor *image, const chunk *chunk, void *const word[], bool apart);

#endif
