/* The stable sort of records that fit in the cache, by whichever is fastest for their number:
 *
 *     a few      each record counts those that go before it, a vector of records at a time
 *     thousands  a network sorts numbers made of key and index, and the records follow (network.h)
 *     more       a radix sort, last digit first (digits.c)
 *
 * Bare keys have a quicksort for the last two (bare_keys.c). */
#include "cpu/kernels/cached_sort.h"

#include "cpu/kernels/network.h"

enum {
    FEW = LANES == 4 ? 32 : 4 * LANES,
    /* For each pass that the sort by digits would need, the most that the network sorts sooner. */
    NETWORK_LIMIT = LANES == 16 ? 4096 : LANES == 8 ? 2048 : 64
};

static void sort_cached(const records *records, size_t count, void *workspace);

TEMPLATE void order_lanes(vector *low, vector *high)
{
    vector a = *low, b = *high;
    *low = (vector)LANE_MIN(a, b);
    *high = (vector)LANE_MAX(a, b);
}

void TARGETED(sort_blocks)(int32_t *items, size_t blocks)
{
    sort_by_network(items, blocks);
}

key_range TARGETED(find_range)(const uint32_t *keys, size_t count)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = keys[i] < low ? keys[i] : low;
        high = keys[i] > high ? keys[i] : high;
    }
    return (key_range){low, high};
}

static void reorder_plane(uint32_t *plane, size_t count, const uint32_t *order, uint32_t mask,
                          uint32_t *spare)
{
    memcpy(spare, plane, count * sizeof *plane);
    gather_values(plane, spare, order, mask, count);
}

void TARGETED(reorder)(const records *records, size_t count, const uint32_t *order, uint32_t mask,
                       uint32_t *spare)
{
    reorder_plane(records->key, count, order, mask, spare);
    for (int w = 0; w < records->values; w++)
        reorder_plane(records->value[w], count, order, mask, spare);
}

/* A record's new offset is the number of records that go before it. */
static void sort_few(const records *records, size_t count)
{
    vector keys[FEW / LANES] = {0}, offsets[FEW / LANES];
    int32_t *key = (int32_t *)keys, *offset = (int32_t *)offsets;
    uint32_t spare[FEW];
    memcpy(spare, records->key, count * sizeof *spare);
    for (size_t i = 0; i < FEW; i++)
        key[i] = (int32_t)(spare[i] >> records->key_shift ^ SIGN_BIT);
    for (size_t first = 0; first < count; first += LANES) {
        vector own = keys[first / LANES], before = {0}, distance = lane_numbers();
        size_t other = 0;
        for (; other < first; other++)
            before += (key[other] > own) + 1;
        for (; other < smaller(first + LANES, count); other++, distance -= 1)
            before -= (key[other] < own) | ((key[other] == own) & (distance > 0));
        for (; other < count; other++)
            before -= key[other] < own;
        offsets[first / LANES] = before;
    }
    for (int w = -1; w < records->values; w++) {
        uint32_t *plane = w < 0 ? records->key : records->value[w];
        if (w >= 0)
            memcpy(spare, plane, count * sizeof *spare);
        for (size_t i = 0; i < count; i++)
            plane[offset[i]] = spare[i];
    }
}

/* The first record from `first` on with a lesser key than the one before it, or `count`. */
static size_t next_descent(const records *records, size_t first, size_t count)
{
    enum {
        STRIDE = 32
    };
    const uint32_t *key = records->key;
    uint32_t ignored = (1U << records->key_shift) - 1;
    for (; first + STRIDE <= count; first += STRIDE) {
        uint32_t descents = 0;
        for (size_t i = 0; i < STRIDE; i++)
            descents |= (key[first + i] | ignored) < key[first + i - 1];
        if (descents)
            break;
    }
    while (first < count && (key[first] | ignored) >= key[first - 1])
        first++;
    return first;
}

/* The recursion ends: a group has a narrower range of keys, and a window is too small for another.
 */
// NOLINTBEGIN(misc-no-recursion)

/* The end of the last whole group of equal digits from `first` to `limit`. */
static size_t groups_end(const uint32_t *key, size_t first, size_t limit, digit_rule rule)
{
    while (limit > first && digit_of(key[limit - 1], rule) == digit_of(key[limit], rule))
        limit--;
    return limit;
}

/* The records are in the order of their digits. Sorts each group with one digit that needs it, and
 * where such groups come thick and fast, a window of them at a time. */
static void settle_ties(const records *all, size_t count, digit_rule rule, void *workspace)
{
    const uint32_t *key = all->key;
    size_t close_calls = 0;
    for (size_t done = 0, end; (end = next_descent(all, done + 1, count)) < count; done = end) {
        uint32_t digit = digit_of(key[end], rule);
        size_t first = end - 1;
        while (first > 0 && digit_of(key[first - 1], rule) == digit)
            first--;
        while (end < count && digit_of(key[end], rule) == digit)
            end++;
        close_calls = first < done + FEW / 2 ? close_calls + 1 : 0;
        if (close_calls > 2 && end < first + LARGEST_BLOCK && first + LARGEST_BLOCK < count)
            end = groups_end(key, end, first + LARGEST_BLOCK, rule);
        records group = records_from(all, first);
        sort_cached(&group, end - first, workspace);
    }
}

/* The network sorts numbers that hold as much of a key as leaves room for the record's index. */
static void sort_tagged(const records *records, size_t count, digit_rule rule, int bits,
                        uint32_t *items)
{
    int index_bits = bit_length((uint32_t)count - 1);
    int dropped = bits + index_bits > 32 ? bits + index_bits - 32 : 0;
    rule.shift += dropped;
    size_t blocks = divide_up(count, NETWORK_BLOCK);
    const uint32_t *key = records->key;
    INDEPENDENT
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        items[i] = (digit_of(key[i], rule) << index_bits | i) ^ SIGN_BIT;
    for (size_t i = count; i < blocks * NETWORK_BLOCK; i++)
        items[i] = INT32_MAX;
    sort_by_network((int32_t *)items, blocks);
    TARGETED(reorder)
    (records, count, items, (1U << index_bits) - 1, items + blocks * NETWORK_BLOCK);
    if (dropped > 0)
        settle_ties(records, count, rule, items);
}

static void sort_cached(const records *records, size_t count, void *workspace)
{
    if (count <= FEW) {
        sort_few(records, count);
        return;
    }
    if (next_descent(records, 1, count) == count)
        return;
#ifdef PARTS_KEYS
    if (records_are_bare(records)) {
        TARGETED(sort_bare_keys)((key_set){records->key, count, {0, UINT32_MAX}, false});
        return;
    }
#endif
    key_range range = TARGETED(find_range)(records->key, count);
    digit_rule rule = {range.low >> records->key_shift << records->key_shift, records->key_shift};
    uint32_t largest = digit_of(range.high, rule);
    int bits = bit_length(largest);
    if (count <= NETWORK_LIMIT * divide_up((size_t)bits, MAX_DIGIT_BITS))
        sort_tagged(records, count, rule, bits, workspace);
    else
        TARGETED(sort_by_digits)(records, count, rule, largest, workspace);
}
// NOLINTEND(misc-no-recursion)

void TARGETED(add_sort_kernel)(kernels *table)
{
    table->find_range = TARGETED(find_range);
    table->sort_cached = sort_cached;
}
