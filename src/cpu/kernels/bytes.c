/* Kernels that sort 8-bit samples. Equal bytes cannot be told apart, so none has to move: a long
 * span is counted, and then written afresh from its histogram.
 *
 *     3 1 3 0 1 3   ->   one 0, two 1s, three 3s   ->   0 1 1 3 3 3
 *
 * A histogram would cost a short span more than its bytes do. Those go through the sorting network,
 * as many at a time as fill a window, each byte below the number of its span. That takes 16 bits,
 * so two windows go through side by side, in the halves of the lanes. */
#include "cpu/kernels/network.h"

enum {
    LEAST_WINDOW = NETWORK_BLOCK > 64 ? NETWORK_BLOCK : 64,
    NETWORK_LIMIT = 256 /* Its spans' numbers fit a byte. */
};

/* Neighbours are often equal, and would wait for each other in one histogram. */
static void count_bytes(uint32_t histogram[BYTE_VALUES], const uint8_t *bytes, size_t count)
{
    alignas(vector) uint32_t counts[4][BYTE_VALUES + LANES] = {0};
    size_t first = 0;
    for (uint32_t four[4]; first + sizeof four <= count; first += sizeof four) {
        UNROLLED
        for (size_t i = 0; i < sizeof four; i++)
            counts[i % 4][load_sample((const char *)bytes + first, i / 4, 4) >> i % 4 * 8 & 0xFF]++;
    }
    for (; first < count; first++)
        counts[first % 4][bytes[first]]++;
    for (size_t value = 0; value < BYTE_VALUES; value++)
        histogram[value] +=
            counts[0][value] + counts[1][value] + counts[2][value] + counts[3][value];
}

/* Most runs are short, so each is written too long, with no branch, and overwritten by the next. */
static void sort_by_counting(uint8_t *bytes, size_t count, uint8_t flip)
{
    enum {
        SHORT_RUN = 64
    };
    uint8_t low = UINT8_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = bytes[i] < low ? bytes[i] : low;
        high = bytes[i] > high ? bytes[i] : high;
    }
    if (low == high)
        return;
    alignas(vector) uint32_t histogram[BYTE_VALUES] = {0};
    count_bytes(histogram, bytes, count);
    uint8_t *end = bytes + count;
    int32_t value = flip ? high : low, step = flip ? -1 : 1;
    vector same = (vector){0} + (int32_t)((uint32_t)value * 0x01010101U);
    for (; end - bytes >= SHORT_RUN; value += step) {
        size_t run = histogram[value];
        UNROLLED
        for (size_t i = 0; i < SHORT_RUN / sizeof(vector); i++)
            ((loose_vector *)bytes)[i] = same;
        if (run > SHORT_RUN)
            memset(bytes, value, run);
        bytes += run;
        same = (vector)((byte_vector)same + (uint8_t)step);
    }
    uint8_t last[2 * SHORT_RUN];
    size_t rest = (size_t)(end - bytes);
    for (size_t done = 0; done < rest; done += histogram[value], value += step)
        memset(last + done, value, SHORT_RUN);
    memcpy(bytes, last, rest);
}

/* Each half of a lane by itself. */
TEMPLATE void order_lanes(vector *low, vector *high)
{
    vector a = *low, b = *high;
#if defined(TARGET_AVX512)
    *low = (vector)_mm512_min_epi16((__m512i)a, (__m512i)b);
    *high = (vector)_mm512_max_epi16((__m512i)a, (__m512i)b);
#elif defined(TARGET_AVX2)
    *low = (vector)_mm256_min_epi16((__m256i)a, (__m256i)b);
    *high = (vector)_mm256_max_epi16((__m256i)a, (__m256i)b);
#else
    typedef int16_t halves __attribute__((vector_size(sizeof(vector))));
    vector exchanged = (a ^ b) & (vector)((halves)a > (halves)b);
    *low = a ^ exchanged;
    *high = b ^ exchanged;
#endif
}

/* From -128 up. A product with eight ones adds up the beginnings of spans, eight at a time. */
TEMPLATE void number_spans(uint8_t *number, const uint8_t *joined, size_t size)
{
    const uint64_t ones = 0x0101010101010101;
    for (uint64_t i = 0, before = 0, eight; i < size; i += sizeof eight) {
        memcpy(&eight, joined + i, sizeof eight);
        eight = ((eight | (i == 0)) ^ ones) * ones;
        uint64_t numbers = (eight + before * ones) ^ ones << 7;
        memcpy(number + i, &numbers, sizeof numbers);
        before += eight >> 56;
    }
}

/* Sorts each span, or part of one, in two windows that start at 0 and at `second`. Where they
 * overlap, the second counts. */
TEMPLATE void sort_windows_of(uint8_t *bytes, const uint8_t *joined, size_t second, uint8_t flip,
                              size_t size)
{
    alignas(vector) uint8_t number[2][NETWORK_LIMIT], items[4 * NETWORK_LIMIT],
        sorted[2][NETWORK_LIMIT];
    number_spans(number[0], joined, size);
    number_spans(number[1], joined + second, size);
    for (size_t i = 0; i < size; i++) {
        items[4 * i] = bytes[i] ^ flip;
        items[4 * i + 1] = number[0][i];
        items[4 * i + 2] = bytes[second + i] ^ flip;
        items[4 * i + 3] = number[1][i];
    }
    sort_by_network((int32_t *)items, size / NETWORK_BLOCK);
    for (size_t i = 0; i < size; i++) {
        sorted[0][i] = items[4 * i] ^ flip;
        sorted[1][i] = items[4 * i + 2] ^ flip;
    }
    memcpy(bytes, sorted[0], size);
    memcpy(bytes + second, sorted[1], size);
}

static void sort_windows(uint8_t *bytes, const uint8_t *joined, size_t second, uint8_t flip,
                         size_t size)
{
    if (size == LEAST_WINDOW)
        sort_windows_of(bytes, joined, second, flip, LEAST_WINDOW);
    else
        sort_windows_of(bytes, joined, second, flip, size);
}

/* Where the span begins that a window ending at `end` cuts off. */
static size_t last_beginning(const uint8_t *joined, size_t end)
{
    return joined[end] ? (size_t)((uint8_t *)memrchr(joined, 0, end) - joined) : end;
}

static size_t sort_bytes(uint8_t *bytes, size_t count, const uint8_t *joined, size_t most,
                         bool descending)
{
    uint8_t flip = descending ? UINT8_MAX : 0;
    if (count > NETWORK_LIMIT) {
        sort_by_counting(bytes, count, flip);
        return count;
    }
    size_t size = divide_up(count, LEAST_WINDOW) * LEAST_WINDOW;
    if (size < most) {
        /* A window does no harm to the span that it cuts off, which gets its own turn. */
        size_t second = last_beginning(joined, size);
        second = second + size < most ? second : 0;
        sort_windows(bytes, joined, second, flip, size);
        return last_beginning(joined, second + size);
    }
    uint8_t own[NETWORK_LIMIT] = {0}, own_joined[NETWORK_LIMIT] = {0};
    memcpy(own, bytes, most);
    memset(own_joined, 1, count);
    if (most > count)
        memcpy(own_joined + count, joined + count, most - count);
    sort_windows(own, own_joined, 0, flip, size);
    memcpy(bytes, own, most);
    return most;
}

/* What the rules of src/pixel/spans.h say of gray u8, in a form that keeps the loops in bytes. */
typedef struct byte_rule {
    uint8_t low, high, edge;
    /* By the mask's verdict, and by whether a sample is within the bounds. */
    uint8_t selects[2][2];
} byte_rule;

static byte_rule byte_rule_of(const span_rule *rule)
{
    const int32_t full = UINT8_MAX * WEIGHT_SUM;
    int32_t low = rule->low.whole, high = rule->high.whole, edge = rule->edge.whole;
    bool none = low > full || high < 0;
    byte_rule made = {
        .low = none      ? 1
               : low < 0 ? 0
                         : (uint8_t)((low + WEIGHT_SUM - 1) / WEIGHT_SUM),
        .high = none          ? 0
                : high > full ? UINT8_MAX
                              : (uint8_t)(high / WEIGHT_SUM),
        .edge = !rule->edges || edge > full ? UINT8_MAX : (uint8_t)(edge / WEIGHT_SUM),
    };
    span_rule only_one = *rule;
    only_one.low.whole = only_one.high.whole = 1;
    for (uint32_t admitted = 0; admitted < 2; admitted++)
        for (int32_t within = 0; within < 2; within++)
            made.selects[admitted][within] = (uint8_t)span_selects(
                &only_one, PXW_U8, (level){.whole = within}, admitted | !rule->masked, 0);
    return made;
}

TEMPLATE uint8_t byte_is_selected(byte_rule rule, uint8_t sample, uint8_t admitted)
{
    uint8_t inside = admitted ? rule.selects[1][1] : rule.selects[0][1];
    uint8_t outside = admitted ? rule.selects[1][0] : rule.selects[0][0];
    return ((sample >= rule.low) & (sample <= rule.high)) ? inside : outside;
}

static void join_bytes(uint8_t *restrict joined, const uint8_t *bytes, const uint8_t *admitted,
                       size_t count, const span_rule *asked)
{
    byte_rule rule = byte_rule_of(asked);
    admitted = admitted ? admitted : bytes;
    for (size_t i = 1; i < count; i++) {
        uint8_t a = bytes[i - 1], b = bytes[i], step = (uint8_t)((a > b ? a : b) - (a < b ? a : b));
        joined[i] = byte_is_selected(rule, a, admitted[i - 1]) &
                    byte_is_selected(rule, b, admitted[i]) & (step <= rule.edge);
    }
}

void TARGETED(add_byte_kernels)(kernels *table)
{
    table->count_bytes = count_bytes;
    table->sort_bytes = sort_bytes;
    table->join_bytes = join_bytes;
}
