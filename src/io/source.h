/* The bytes of an input, from a file, a pipe or memory. A pipe is made seekable by keeping what
 * has been read from it, and is never read further than a decoder asks. */
#ifndef PIXWEFT_IO_SOURCE_H
#define PIXWEFT_IO_SOURCE_H

#include "io/report.h"
#include <stdio.h>

typedef struct source {
    FILE *stream;
    bool owns_stream;
    int64_t origin;   /* Where the image starts in a seekable stream. */
    int64_t size;     /* From there; -1 for a pipe. */
    int64_t position; /* Likewise. */
    const uint8_t *held;
    size_t held_size;
    uint8_t *kept; /* What `held` points to, for a pipe. */
    size_t kept_capacity;
    bool keeping;
    int error; /* The errno of a failed read. */
} source;

source source_of_stream(FILE *stream, bool owns_stream);
source source_of_memory(const void *data, size_t size);
void source_close(source *source);

/* Returns how many bytes there were. */
size_t source_read(source *source, void *buffer, size_t size);
size_t source_peek(source *source, void *buffer, size_t size);

/* EOF at the end. */
int source_byte(source *source);

/* Reads exactly `size` bytes. */
pxw_status source_need(source *source, void *buffer, size_t size, report *report);

/* A position past the end is allowed; reading there gives nothing. */
void source_seek(source *source, int64_t position);

/* Promises that nothing will seek or peek from here on, so a pipe's bytes need not be kept. */
void source_go_forward(source *source);

/* Whether there are `size` more bytes. A pipe that is not being kept is given the benefit. */
bool source_has(source *source, int64_t size);

/* Fails with the reason why a read came short. */
pxw_status source_ended(const source *source, report *report);

static inline uint32_t little_endian(const uint8_t *bytes, int count)
{
    uint32_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

#endif
