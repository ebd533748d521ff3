/* Compresses bands of rows in parallel, and writes them in order. The bands are the same for
 * any number of threads, and so are the bytes. */
#ifndef PIXWEFT_IO_BANDS_H
#define PIXWEFT_IO_BANDS_H

#include "io/writer.h"

/* One for each thread, used for band after band. */
typedef struct band {
    row_source source;
    fault fault;
    int32_t index, top, rows;
    bool last;
    uint8_t *bytes; /* The compressed rows. */
    size_t size, capacity;
    void *state; /* The format's, zeroed at first. */
} band;

typedef struct band_coder {
    int32_t rows; /* In each band but the last. */
    size_t state_size;
    void *shared;
    /* Runs on several threads at once. */
    pxw_status (*compress)(band *band, const void *shared);
    /* Runs alone, in the bands' order, on any thread. */
    void (*write)(const band *band, void *shared);
    void (*release)(void *state); /* Optional. */
} band_coder;

/* Makes room for `more` bytes after the band's `size`. */
pxw_status band_reserve(band *band, size_t more);

pxw_status bands_write(writer *writer, const band_coder *coder);

#endif
