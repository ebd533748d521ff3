/* Moves a chunk of pixels between a view of any layout and planes in the cache. */
#ifndef PIXWEFT_CPU_PORT_H
#define PIXWEFT_CPU_PORT_H

#include "base/access.h"
#include "cpu/kernels/kernels.h"

#define MAX_RUNS 64

typedef struct port {
    const kernels *kernels;
    pxw_image view;
    view_access access;
    int sample_size;
} port;

/* Pixels side by side in a view, and where the first one is in a chunk. */
typedef struct run {
    int32_t x, y;
    uint32_t length, place;
} run;

/* Places that no run covers hold no pixel. */
typedef struct chunk {
    size_t size; /* At most CHUNK, unless it is one run that passes through no buffer. */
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

/* Makes a chunk of up to `most` pixels from number `first` on, in reading order. */
void chunk_in_order(chunk *chunk, size_t first, size_t most, int32_t width, bool flat);

static inline records chunk_records(chunk_planes *planes, int words)
{
    return (records){
        .word = {planes->plane[0], planes->plane[1], planes->plane[2], planes->plane[3]},
        .words = words};
}

port port_for_reading(const kernels *kernels, const pxw_image *view);
port port_for_writing(const kernels *kernels, const pxw_image *view);

/* Where a run starts in a view of packed pixels. */
static inline char *port_packed(const port *port, const run *run)
{
    const pxw_channel *channel = port->view.channel;
    return port->access.first_slot + run->x * channel->pixel_stride + run->y * channel->row_stride;
}

/* Asks for the memory of a chunk that will be needed soon. */
void port_prefetch(const port *port, const chunk *chunk);

/* Points `plane` at the view's own samples, if they are in the form of a chunk's planes. */
bool port_lend_planes(const port *port, const chunk *chunk, char *plane[4]);

/* With a plane of samples for each channel. `stream` is that of the kernels. */
void port_read(const port *port, const chunk *chunk, char *const plane[4], bool stream);
void port_write(const port *port, const chunk *chunk, char *const plane[4], bool stream);

/* With the planes of words that records have. */
void port_read_words(const port *port, const chunk *chunk, uint32_t *const word[]);
void port_write_words(const port *port, const chunk *chunk, uint32_t *const word[]);

#endif
