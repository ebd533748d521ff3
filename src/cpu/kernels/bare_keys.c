/* Kernels for bare keys, whose sort need not be stable and so can be a quicksort in place. It parts
 * a vector of keys at a time, until a set is few enough for the network. */
#include "cpu/kernels/cached_sort.h"

/* Keys give back every float but -0 and unusual NaNs, which share theirs with others. */
TEMPLATE uint32_t float_of_key(uint32_t key, key_order order)
{
    uint32_t bits = key < SIGN_BIT ? (SIGN_BIT - key) | SIGN_BIT : key - SIGN_BIT;
    uint32_t flip = key == SIGN_BIT ? 0 : (uint32_t)order.descending << 31;
    return key + 1 <= 1 ? F32_QUIET_NAN : bits ^ flip;
}

static bool keys_of_floats(uint32_t *restrict keys, const uint32_t *floats, size_t count,
                           key_order order)
{
    uint32_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = floats[i];
        keys[i] = float_key(float_from_bits(bits), order);
        lost |= (bits & ~SIGN_BIT) > F32_INFINITY ? bits ^ F32_QUIET_NAN : bits == SIGN_BIT;
    }
    return !lost;
}

static void floats_of_keys(uint32_t *restrict floats, const uint32_t *keys, size_t count,
                           key_order order)
{
    for (size_t i = 0; i < count; i++)
        floats[i] = float_of_key(keys[i], order);
}

#ifdef PARTS_KEYS
enum {
    BATCH = 8 * LANES, /* Keys that are read from one end at a time. */
    MOST_FOR_NETWORK = 512
};

/* The gap that is still to be filled. Lesser keys are put at its start, and the others at its end.
 */
typedef struct gap {
    uint32_t *start, *end;
} gap;

#ifdef TARGET_AVX2
/* For each set of lanes that are lesser, the order that puts them first, in four bits a lane. */
#define BEFORE(set, lane) __builtin_popcount((set) & ((1 << (lane)) - 1))
#define PLACED(set, lane)                                                                          \
    ((uint32_t)(lane) << 4 * ((set) >> (lane)&1 ? BEFORE(set, lane) : 7 - BEFORE(~(set), lane)))
#define ORDER(set)                                                                                 \
    (PLACED(set, 1) | PLACED(set, 2) | PLACED(set, 3) | PLACED(set, 4) | PLACED(set, 5) |          \
     PLACED(set, 6) | PLACED(set, 7))
#define ORDERS_16(set)                                                                             \
    FOUR_LANES(ORDER, set), FOUR_LANES(ORDER, (set) + 4), FOUR_LANES(ORDER, (set) + 8),            \
        FOUR_LANES(ORDER, (set) + 12)
#define ORDERS_64(set)                                                                             \
    ORDERS_16(set), ORDERS_16((set) + 16), ORDERS_16((set) + 32), ORDERS_16((set) + 48)
static const uint32_t orders[] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};
#endif

/* Both ends need room for a whole vector. That may be the same room, but must not be partly so. */
TEMPLATE void put_vector(gap *gap, vector keys, uint32_t pivot)
{
#ifdef TARGET_AVX512
    __m512i all = (__m512i)keys;
    __mmask16 lesser = _mm512_cmple_epu32_mask(all, _mm512_set1_epi32((int)pivot));
    size_t count = (size_t)__builtin_popcount(lesser);
    _mm512_storeu_si512(gap->start, _mm512_mask_compress_epi32(all, lesser, all));
    _mm512_mask_storeu_epi32(gap->end - LANES + count, (__mmask16)(UINT16_MAX >> count),
                             _mm512_mask_compress_epi32(all, (__mmask16)~lesser, all));
#else
    vector least = (vector)_mm256_min_epu32((__m256i)keys, _mm256_set1_epi32((int)pivot));
    unsigned lesser = (unsigned)_mm256_movemask_ps((__m256)(least == keys));
    size_t count = (size_t)__builtin_popcount(lesser);
    vector order = ((vector){0} + (int32_t)orders[lesser]) >> 4 * lane_numbers();
    vector parted = (vector)_mm256_permutevar8x32_epi32((__m256i)keys, (__m256i)order);
    *(loose_vector *)gap->start = parted;
    *(loose_vector *)(gap->end - LANES) = parted;
#endif
    gap->start += count;
    gap->end += (ptrdiff_t)count - LANES;
}

/* Puts the keys up to `pivot` first, and returns how many they are. Some from both ends are set
 * aside to make room, and the next are always read at the end that has less of it. */
static size_t part_around(uint32_t *keys, size_t count, uint32_t pivot)
{
    uint32_t aside[3 * BATCH];
    size_t spare = 2 * BATCH + count % BATCH, next = 0;
    gap gap = {keys, keys + count}, unread = {keys + BATCH, keys + count - BATCH};
    memcpy(aside, keys, BATCH * sizeof *keys);
    memcpy(aside + BATCH, unread.end, BATCH * sizeof *keys);
    memcpy(aside + 2 * BATCH, unread.start, BATCH * sizeof *keys);
    for (unread.start += count % BATCH; unread.start < unread.end;) {
        bool at_start = unread.start - gap.start <= gap.end - unread.end;
        const uint32_t *from = at_start ? unread.start : unread.end - BATCH;
        const char *coming = offset_address((void *)from, at_start ? 2048 : -2048);
        unread.start += at_start ? BATCH : 0;
        unread.end -= at_start ? 0 : BATCH;
        vector batch[BATCH / LANES];
        UNROLLED
        for (size_t i = 0; i < BATCH / LANES; i++)
            batch[i] = ((const loose_vector *)from)[i];
        UNROLLED
        for (size_t i = 0; i < BATCH * sizeof *keys; i += CACHE_LINE)
            __builtin_prefetch(offset_address((void *)coming, (ptrdiff_t)i));
        UNROLLED
        for (size_t i = 0; i < BATCH / LANES; i++)
            put_vector(&gap, batch[i], pivot);
    }
    for (; next < spare % LANES; next++) {
        ptrdiff_t lesser = aside[next] <= pivot;
        *gap.start = gap.end[-1] = aside[next];
        gap.start += lesser;
        gap.end += lesser - 1;
    }
    for (; next < spare; next += LANES)
        put_vector(&gap, *(const loose_vector *)(aside + next), pivot);
    return (size_t)(gap.start - keys);
}

TEMPLATE uint32_t median_of(uint32_t a, uint32_t b, uint32_t c)
{
    return (uint32_t)larger(smaller(a, b), smaller(larger(a, b), c));
}

/* After a lopsided parting the range is halved instead, which no order of keys can frustrate. */
static uint32_t pivot_of(const key_set *set)
{
    if (set->lopsided)
        return set->range.low + (set->range.high - set->range.low) / 2;
    size_t step = set->count / 9;
    const uint32_t *key = set->key + step / 2;
    uint32_t median[3];
    for (size_t i = 0; i < 3; i++)
        median[i] = median_of(key[i * step], key[(i + 3) * step], key[(i + 6) * step]);
    return (uint32_t)smaller(median_of(median[0], median[1], median[2]), set->range.high - 1);
}

static key_set subset(uint32_t *key, size_t count, key_range range, size_t of)
{
    bool lopsided = count > of - of / 16;
    return (key_set){key, count, lopsided ? TARGETED(find_range)(key, count) : range, lopsided};
}

static key_set part_keys(key_set *set)
{
    key_set all = *set;
    uint32_t pivot = pivot_of(set);
    size_t lesser = part_around(all.key, all.count, pivot);
    *set = subset(all.key + lesser, all.count - lesser, (key_range){pivot + 1, all.range.high},
                  all.count);
    return subset(all.key, lesser, (key_range){all.range.low, pivot}, all.count);
}

static __attribute__((noinline)) void sort_few_keys(uint32_t *keys, size_t count)
{
    alignas(CACHE_LINE) uint32_t items[MOST_FOR_NETWORK];
    size_t blocks = divide_up(count, LANES * LANES);
    for (size_t i = (blocks - 1) * LANES * LANES; i < blocks * LANES * LANES; i++)
        items[i] = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        items[i] = keys[i] ^ SIGN_BIT;
    TARGETED(sort_blocks)((int32_t *)items, blocks);
    for (size_t i = 0; i < count; i++)
        keys[i] = items[i] ^ SIGN_BIT;
}

/* The recursion ends: each two partings take off a share of the keys, or a bit of their range. */
void TARGETED(sort_bare_keys)(key_set set) // NOLINT(misc-no-recursion)
{
    while (set.count > MOST_FOR_NETWORK && set.range.low < set.range.high)
        TARGETED(sort_bare_keys)(part_keys(&set));
    if (set.count > 1 && set.range.low < set.range.high)
        sort_few_keys(set.key, set.count);
}
#endif

void TARGETED(add_bare_key_kernels)(kernels *table)
{
    table->keys_of_floats = keys_of_floats;
    table->floats_of_keys = floats_of_keys;
#ifdef PARTS_KEYS
    table->part_keys = part_keys;
#else
    table->part_keys = NULL;
#endif
}
