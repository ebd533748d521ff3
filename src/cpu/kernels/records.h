/* The form in which everything is sorted: a plane of keys, and planes of values that move with
 * them. The values are an index, or the one to four words that a pixel's samples fill. */
#ifndef PIXWEFT_CPU_KERNELS_RECORDS_H
#define PIXWEFT_CPU_KERNELS_RECORDS_H

#include "base/arena.h"
#include "base/sizes.h"
#include "pixel/key.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read as runs of samples");

#define MAX_VALUES 4

typedef struct records {
    uint32_t *key;
    uint32_t *value[MAX_VALUES];
    int values;
    int key_shift; /* So many low bits of a key take no part in the order. */
} records;

typedef struct key_range {
    uint32_t low, high;
} key_range;

/* Bare keys, which nothing moves with. Equal ones cannot be told apart, so any sort is stable. */
typedef struct key_set {
    uint32_t *key;
    size_t count;
    key_range range; /* No key is outside it. */
    bool lopsided;   /* It is nearly all of the set that it was parted from. */
} key_set;

static inline bool records_are_bare(const records *some)
{
    return some->values == 0 && some->key_shift == 0;
}

typedef struct digit_rule {
    uint32_t base;
    int shift;
} digit_rule;

static inline uint32_t digit_of(uint32_t key, digit_rule rule)
{
    return (key - rule.base) >> rule.shift;
}

static inline int bit_length(uint32_t value)
{
    return value ? 32 - __builtin_clz(value) : 0;
}

static inline int format_words(pixel_format format)
{
    return (format.channels * type_size(format.type) + 3) / 4;
}

PIXEL_FUNCTION uint32_t records_sample(const records *pixels, size_t index, int channel,
                                       pxw_type type)
{
    int bits = 8 * type_size(type), bit = channel * bits;
    return pixels->value[bit / 32][index] >> bit % 32 & UINT32_MAX >> (32 - bits);
}

static inline records records_take(arena *arena, size_t count, int values, int key_shift)
{
    records taken = {.values = values, .key_shift = key_shift};
    taken.key = arena_take(arena, count * sizeof(uint32_t));
    for (int w = 0; w < values; w++)
        taken.value[w] = arena_take(arena, count * sizeof(uint32_t));
    return taken;
}

static inline records records_from(const records *all, size_t first)
{
    records rest = *all;
    rest.key += first;
    for (int w = 0; w < all->values; w++)
        rest.value[w] += first;
    return rest;
}

static inline void records_copy(const records *to, const records *from, size_t count)
{
    if (to->key == from->key)
        return;
    memcpy(to->key, from->key, count * sizeof(uint32_t));
    for (int w = 0; w < from->values; w++)
        memcpy(to->value[w], from->value[w], count * sizeof(uint32_t));
}

#endif
