/* Sorts many short spans at once, with no branch for each: a record moves up by one for every
 * lesser key after it in its span, and down by one for every greater key before it. */
#include "cpu/kernels/vector.h"

enum {
    STEPS_AT_ONCE = 4,
    MARGIN = 2 * SHORT_SPAN_LIMIT /* More than a vector and the furthest look past it. */
};

TEMPLATE vector lanes_at(const int32_t *first)
{
    return *(const loose_vector *)first;
}

/* link[i] is all ones where records i - 1 and i are in one span. */
TEMPLATE vector moves_of(const int32_t *key, const int32_t *link)
{
    vector own = lanes_at(key), moves = {0};
    vector ahead = lanes_at(link + 1), behind = lanes_at(link);
    for (ptrdiff_t distance = 1; ANY_LANE(ahead | behind);) {
        UNROLLED
        for (int step = 0; step < STEPS_AT_ONCE; step++, distance++) {
            moves += (behind & (lanes_at(key - distance) > own)) -
                     (ahead & (lanes_at(key + distance) < own));
            ahead &= lanes_at(link + distance + 1);
            behind &= lanes_at(link - distance);
        }
    }
    return moves;
}

static void clear_margins(int32_t *first, size_t count)
{
    memset(first - MARGIN, 0, MARGIN * sizeof *first);
    memset(first + count, 0, MARGIN * sizeof *first);
}

static void sort_short_spans(const records *records, const uint8_t *joined, size_t count)
{
    alignas(CACHE_LINE) int32_t room[2][MARGIN + CHUNK + MARGIN];
    int32_t *key = room[0] + MARGIN, *link = room[1] + MARGIN;
    for (size_t i = 0; i < count; i++) {
        key[i] = (int32_t)(records->key[i] >> records->key_shift ^ SIGN_BIT);
        link[i] = -joined[i];
    }
    link[0] = 0;
    clear_margins(key, count);
    clear_margins(link, count);

    vector offsets[CHUNK / LANES];
    for (size_t i = 0; i < count; i += LANES)
        offsets[i / LANES] = lane_numbers() + (int32_t)i + moves_of(key + i, link + i);
    for (int w = -1; w < records->values; w++) {
        uint32_t *plane = w < 0 ? records->key : records->value[w];
        memcpy(key, plane, count * sizeof *plane);
        scatter_values(plane, (uint32_t *)key, (uint32_t *)offsets, count);
    }
}

void TARGETED(add_short_span_kernel)(kernels *table)
{
    table->sort_short_spans = sort_short_spans;
}
