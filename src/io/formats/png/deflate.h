/* Deflate for rows of pixels. It looks for repeats only where a pixel starts, and once.
 *
 * Why not a library: with the fastest level of libdeflate, a photograph takes a fifth more CPU time
 * from file to file (and is 5% smaller); with zlib-ng's, it is a third larger. Nor can libdeflate
 * leave a stream open for the next band. */
#ifndef PIXWEFT_IO_FORMATS_PNG_DEFLATE_H
#define PIXWEFT_IO_FORMATS_PNG_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEFLATE_BLOCK (1 << 17) /* Bytes that share a Huffman code. */
#define DEFLATE_HASH_BITS 14
#define DEFLATE_OVERREAD 16 /* Bytes after the input that must be readable and initialised. */

typedef struct deflate_scratch {
    uint32_t token[DEFLATE_BLOCK + 16];
    uint32_t last_seen[1 << DEFLATE_HASH_BITS];
} deflate_scratch;

typedef struct deflate_input {
    const uint8_t *bytes; /* Rows, each a filter byte and then pixels. */
    size_t size, row_size, pixel_size;
    bool last; /* Ends the stream. */
} deflate_input;

size_t deflate_bound(size_t size);

/* Writes whole blocks that end on a byte boundary, and returns their size. */
size_t deflate_pixels(const deflate_input *input, deflate_scratch *scratch, uint8_t *out);

#endif
