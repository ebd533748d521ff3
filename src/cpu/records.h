/* The form in which everything is sorted: a plane of keys, and planes of words that move with them.
 *
 * A pixel takes one to four words, filled with its samples from the low bits up. */
#ifndef PIXWEFT_CPU_RECORDS_H
#define PIXWEFT_CPU_RECORDS_H

#include "base/arena.h"
#include "base/sizes.h"
#include "pixel/key.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read as runs of samples");

#define MAX_WORDS 4

typedef struct records {
    uint32_t *key;
    uint32_t *word[MAX_WORDS];
    int words;
    int key_shift; /* So many low bits of a key take no part in the order. */
} records;

typedef struct key_range {
    uint32_t low, high;
} key_range;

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
    int bits = 8 * type_size(type), place = channel * bits;
    return pixels->word[place / 32][index] >> place % 32 & UINT32_MAX >> (32 - bits);
}

static inline records records_take(arena *arena, size_t count, int words, int key_shift)
{
    records taken = {.words = words, .key_shift = key_shift};
    taken.key = arena_take(arena, count * sizeof(uint32_t));
    for (int w = 0; w < words; w++)
        taken.word[w] = arena_take(arena, count * sizeof(uint32_t));
    return taken;
}

static inline records records_from(const records *all, size_t first)
{
    records rest = *all;
    rest.key += first;
    for (int w = 0; w < all->words; w++)
        rest.word[w] += first;
    return rest;
}

static inline void records_copy(const records *to, const records *from, size_t count)
{
    if (to->key == from->key)
        return;
    memcpy(to->key, from->key, count * sizeof(uint32_t));
    for (int w = 0; w < from->words; w++)
        memcpy(to->word[w], from->word[w], count * sizeof(uint32_t));
}

#endif
