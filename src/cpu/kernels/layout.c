/* Kernels that rearrange samples and values. */
#include "cpu/kernels/vector.h"

#ifdef TARGET_AVX2
#include "cpu/kernels/avx2_bytes.h"
#elif defined(__wasm__)
#include "cpu/kernels/wasm_bytes.h"
#endif

/* So many pixels fill whole cache lines, packed and in planes. */
#define BLOCK CACHE_LINE

TEMPLATE void split_some(char *const plane[4], const char *packed, size_t count, size_t slots,
                         int size)
{
    size_t first = 0;
#ifdef TARGET_AVX2
    for (; slots == 3 && size == 1 && first + sizeof(vector) <= count; first += sizeof(vector))
        split_triples(plane, packed, first);
#elif defined(__wasm__)
    for (; slots == 4 && size == 1 && first + sizeof(vector) <= count; first += sizeof(vector))
        split_quads(plane, packed, first);
#endif
    INDEPENDENT
    for (size_t i = first; i < count; i++) {
        UNROLLED
        for (size_t slot = 0; slot < slots; slot++)
            store_sample(plane[slot], i, size, load_sample(packed, i * slots + slot, size));
    }
}

TEMPLATE void merge_some(char *packed, char *const plane[4], size_t count, size_t slots, int size)
{
    size_t first = 0;
#ifdef TARGET_AVX2
    for (; slots == 3 && size == 1 && first + sizeof(vector) <= count; first += sizeof(vector))
        merge_triples(packed, plane, first);
#elif defined(__wasm__)
    for (; slots == 4 && size == 1 && first + sizeof(vector) <= count; first += sizeof(vector))
        merge_quads(packed, plane, first);
#endif
    INDEPENDENT
    for (size_t i = first; i < count; i++) {
        UNROLLED
        for (size_t slot = 0; slot < slots; slot++)
            store_sample(packed, i * slots + slot, size, load_sample(plane[slot], i, size));
    }
}

TEMPLATE void advance(char *plane[4], size_t slots, size_t bytes)
{
    UNROLLED
    for (size_t slot = 0; slot < slots; slot++)
        plane[slot] += bytes;
}

TEMPLATE void split_all(void *const plane[], const char *packed, size_t count, bool stream,
                        size_t slots, size_t size)
{
    char *next[4];
    UNROLLED
    for (size_t slot = 0; slot < slots; slot++) {
        next[slot] = plane[slot];
        stream &= starts_line(plane[slot]);
    }
    for (; count >= BLOCK; count -= BLOCK, packed += BLOCK * slots * size) {
        read_ahead(packed, BLOCK * slots * size, true);
        if (stream) {
            alignas(CACHE_LINE) char block[4][BLOCK * sizeof(float)];
            split_some((char *[]){block[0], block[1], block[2], block[3]}, packed, BLOCK, slots,
                       (int)size);
            UNROLLED
            for (size_t slot = 0; slot < slots; slot++)
                stream_lines(next[slot], block[slot], BLOCK * size);
        } else {
            split_some(next, packed, BLOCK, slots, (int)size);
        }
        advance(next, slots, BLOCK * size);
    }
    split_some(next, packed, count, slots, (int)size);
}

TEMPLATE void merge_all(char *packed, void *const plane[], size_t count, bool stream, size_t slots,
                        size_t size)
{
    char *next[4];
    UNROLLED
    for (size_t slot = 0; slot < slots; slot++)
        next[slot] = plane[slot];
    stream &= starts_line(packed);
    for (; count >= BLOCK; count -= BLOCK, packed += BLOCK * slots * size) {
        UNROLLED
        for (size_t slot = 0; slot < slots; slot++)
            read_ahead(next[slot], BLOCK * size, false);
        if (stream) {
            alignas(CACHE_LINE) char block[4 * BLOCK * sizeof(float)];
            merge_some(block, next, BLOCK, slots, (int)size);
            stream_lines(packed, block, BLOCK * slots * size);
        } else {
            merge_some(packed, next, BLOCK, slots, (int)size);
        }
        advance(next, slots, BLOCK * size);
    }
    merge_some(packed, next, count, slots, (int)size);
}

/* Calls a template with `slots` and `size` as constant last arguments. */
#define FOR_PACKING(slots, size, ...)                                                              \
    ((slots) == 2   ? FOR_SIZE(size, __VA_ARGS__, 2)                                               \
     : (slots) == 3 ? FOR_SIZE(size, __VA_ARGS__, 3)                                               \
                    : FOR_SIZE(size, __VA_ARGS__, 4))

static void split(void *const plane[], const char *packed, size_t count, int slots, int size,
                  bool stream)
{
    FOR_PACKING(slots, size, split_all, plane, packed, count, stream);
}

static void merge(char *packed, void *const plane[], size_t count, int slots, int size, bool stream)
{
    FOR_PACKING(slots, size, merge_all, packed, plane, count, stream);
}

static void copy(char *to, const char *from, size_t bytes, bool stream)
{
    size_t streamed = stream && starts_line(to) ? bytes / CACHE_LINE * CACHE_LINE : 0;
    stream_lines(to, from, streamed);
    if (to != from)
        memcpy(to + streamed, from + streamed, bytes - streamed);
}

static void copy_spaced(char *to, const char *from, size_t count, int size)
{
    size_t step = 4 * (size_t)size;
    if (to == from)
        return;
    /* The last pixel's fourth slot may lie past the end of the source. */
    FOR_SIZE(size, store_spaced, to, from, count - 1);
    memcpy(to + (count - 1) * step, from + (count - 1) * step, 3 * (size_t)size);
}

static void finish_streams(void)
{
#ifdef __x86_64__
    _mm_sfence();
#endif
}

void TARGETED(add_layout_kernels)(kernels *table)
{
    table->split = split;
    table->merge = merge;
    table->copy = copy;
    table->copy_spaced = copy_spaced;
    table->finish_streams = finish_streams;
}
