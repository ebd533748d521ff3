/* Huffman codes as deflate wants them. */
#ifndef PIXWEFT_IO_FORMATS_PNG_HUFFMAN_H
#define PIXWEFT_IO_FORMATS_PNG_HUFFMAN_H

#include <stdint.h>

#define HUFFMAN_MAX_SYMBOLS 286
#define HUFFMAN_MAX_LENGTH 15

typedef struct huffman_code {
    uint16_t bits; /* Reversed, to be written from the lowest. */
    uint8_t length;
} huffman_code;

/* Makes a complete canonical code. Symbols that never occur get none, but for the first two. */
void huffman_make(const uint32_t *counts, int symbols, huffman_code *codes);

uint16_t huffman_reverse(uint32_t bits, int length);

#endif
