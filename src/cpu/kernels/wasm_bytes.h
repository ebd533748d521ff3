/* Pixels of four bytes to planes and back, for WebAssembly, where Clang leaves such loops scalar.
 */
#ifndef PIXWEFT_CPU_KERNELS_WASM_BYTES_H
#define PIXWEFT_CPU_KERNELS_WASM_BYTES_H

#include "cpu/kernels/vector.h"

#define EIGHT_BYTES(f, i) FOUR_LANES(f, i), FOUR_LANES(f, (i) + 4)
#define ZIPPED_BYTE(i) ((i) / 2 + (i) % 2 * 16)
#define ZIP_BYTES(a, b, i)                                                                         \
    __builtin_shufflevector(a, b, EIGHT_BYTES(ZIPPED_BYTE, i), EIGHT_BYTES(ZIPPED_BYTE, (i) + 8))

/* Each round turns the six bits of a byte's place left by one. Two rounds pack four planes of 16
 * bytes, and four more part them again. */
TEMPLATE void shuffle_bytes(byte_vector v[4], int rounds)
{
    UNROLLED
    for (int round = 0; round < rounds; round++) {
        byte_vector dealt[4] = {ZIP_BYTES(v[0], v[2], 0), ZIP_BYTES(v[0], v[2], 16),
                                ZIP_BYTES(v[1], v[3], 0), ZIP_BYTES(v[1], v[3], 16)};
        memcpy(v, dealt, sizeof dealt);
    }
}

TEMPLATE void split_quads(char *const plane[4], const char *packed, size_t first)
{
    byte_vector v[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        v[i] = (byte_vector)((const loose_vector *)(packed + 4 * first))[i];
    shuffle_bytes(v, 4);
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        *(loose_vector *)(plane[i] + first) = (vector)v[i];
}

TEMPLATE void merge_quads(char *packed, char *const plane[4], size_t first)
{
    byte_vector v[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        v[i] = (byte_vector)(*(const loose_vector *)(plane[i] + first));
    shuffle_bytes(v, 2);
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        ((loose_vector *)(packed + 4 * first))[i] = (vector)v[i];
}

#endif
