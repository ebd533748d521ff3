/* Compresses strips of rows side by side, and writes them in order. The strips are the same for
 * any number of threads, and so are the bytes. */
#ifndef PIXWEFT_IO_STRIPS_H
#define PIXWEFT_IO_STRIPS_H

#include "io/writer.h"

/* One for each thread, used for strip after strip. */
typedef struct strip {
    feed feed;
    report report;
    int32_t index, top, rows;
    bool last;
    uint8_t *bytes; /* The compressed rows. */
    size_t size, capacity;
    void *state; /* The format's, zeroed at first. */
} strip;

typedef struct strip_coder {
    int32_t rows; /* In each strip but the last. */
    size_t state_size;
    void *shared;
    /* Runs beside others. */
    pxw_status (*compress)(strip *strip, const void *shared);
    /* Runs alone, in the strips' order, on any thread. */
    void (*write)(const strip *strip, void *shared);
    void (*release)(void *state);
} strip_coder;

/* Makes room for `more` bytes after the strip's `size`. */
pxw_status strip_reserve(strip *strip, size_t more);

pxw_status strips_write(writer *writer, const strip_coder *coder);

#endif
