/* The bytes of an input, from a file, a pipe or memory. A pipe is made seekable by buffering what
 * has been read from it, and is never read further than a decoder asks. */
#ifndef PIXWEFT_IO_INPUT_H
#define PIXWEFT_IO_INPUT_H

#include "base/meter.h"
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct input {
    FILE *stream;
    bool owns_stream;
    struct stat file;     /* Of that stream. */
    int64_t origin;       /* Where the image starts in a seekable stream. */
    int64_t size;         /* Counted from `origin`; -1 for a pipe. */
    int64_t position;     /* Counted from `origin` too. */
    const uint8_t *bytes; /* Memory, or what has been buffered of a pipe. */
    size_t byte_count;
    uint8_t *buffer; /* What `bytes` points to, for a pipe. */
    size_t buffer_capacity;
    bool buffering;
    int error;    /* The errno of a failed read. */
    meter *meter; /* Or NULL. It can cancel a decoder that reads much before it gives a row. */
} input;

input input_of_stream(FILE *stream, bool owns_stream);
input input_of_memory(const void *data, size_t size);
void input_close(input *input);

/* Returns how many bytes there were. */
size_t input_read(input *input, void *buffer, size_t size);
size_t input_peek(input *input, void *buffer, size_t size);

/* EOF at the end. */
int input_byte(input *input);

/* As input_read(), but takes nothing from a pipe after the first byte that is `last`. */
size_t input_read_up_to(input *input, uint8_t *buffer, size_t size, uint8_t last);

/* Reads exactly `size` bytes. */
pxw_status input_need(input *input, void *buffer, size_t size, fault *fault);

/* A position past the end is allowed; reading there gives nothing. */
void input_seek(input *input, int64_t position);

/* Promises that nothing will seek or peek from here on, so a pipe's bytes need not be buffered. */
void input_stop_buffering(input *input);

/* Whether there are `size` more bytes. True for a pipe that is no longer buffered. */
bool input_has(input *input, int64_t size);

/* The size of the whole, for which a pipe is read to its end. */
pxw_status input_measure(input *input, uint64_t *size, fault *fault);

/* Fails with the reason why a read came short. */
pxw_status input_ended(const input *input, fault *fault);

/* Unlike isspace(), whatever the locale. */
static inline bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_zeros(const uint8_t *bytes, size_t size)
{
    return size == 0 || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static inline uint32_t little_endian(const uint8_t *bytes, int count)
{
    uint32_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

static inline uint32_t big_endian(const uint8_t *bytes, int count)
{
    return __builtin_bswap32(little_endian(bytes, count)) >> (32 - 8 * count);
}

#endif
