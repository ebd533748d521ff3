/* A bitonic sorting network. It does far more comparisons than other sorts, but a vector of them at
 * a time, with no branch, and so in the same time whatever the numbers are.
 *
 * A block is as many vectors as one has lanes, and is worked on in registers. The file that
 * includes this defines order_lanes(), which leaves the lesser of each pair of lanes in `low`. */
#ifndef PIXWEFT_CPU_KERNELS_NETWORK_H
#define PIXWEFT_CPU_KERNELS_NETWORK_H

#include "cpu/kernels/vector.h"

#define NETWORK_BLOCK (LANES * LANES)

TEMPLATE void order_lanes(vector *low, vector *high);

/* Sorts each of two bitonic vectors. */
TEMPLATE void merge_lanes(vector *a, vector *b)
{
    UNROLLED
    for (int bit = LANE_BITS - 1; bit >= 0; bit--) {
        part_lanes(a, b, bit);
        order_lanes(a, b);
    }
    rejoin_lanes(a, b);
}

/* Orders vectors that are 2^(bits - 1) apart, then half as far, and so on down to neighbours. */
TEMPLATE void merge_vectors(vector v[LANES], int bits)
{
    UNROLLED
    for (int bit = LANE_BITS - 1; bit >= 0; bit--) {
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if (bit < bits && !(i >> bit & 1))
                order_lanes(&v[i], &v[i + (1 << bit)]);
    }
}

TEMPLATE void finish_merge(vector v[LANES], int bits)
{
    merge_vectors(v, bits);
    UNROLLED
    for (int i = 0; i < LANES; i += 2)
        merge_lanes(&v[i], &v[i + 1]);
}

/* Makes one sorted run of each two with 2^bits vectors. Unless the runs go across the lanes, each
 * lane is sorted by itself. */
TEMPLATE void merge_runs(vector v[LANES], int bits, bool across_lanes)
{
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        vector *mirrored = &v[i ^ ((2 << bits) - 1)];
        if (i >> bits & 1)
            continue;
        /* The lanes can stay reversed, since a bitonic run is one from either end. */
        *mirrored = across_lanes ? reversed(*mirrored) : *mirrored;
        order_lanes(&v[i], mirrored);
    }
    if (across_lanes)
        finish_merge(v, bits);
    else
        merge_vectors(v, bits);
}

TEMPLATE void copy_block(vector *to, const vector *from)
{
    UNROLLED
    for (int i = 0; i < LANES; i++)
        to[i] = from[i];
}

static void sort_block(vector *block)
{
    vector v[LANES];
    copy_block(v, block);
    UNROLLED
    for (int bits = 0; bits < LANE_BITS; bits++)
        merge_runs(v, bits, false);
    transpose_square(v);
    UNROLLED
    for (int bits = 0; bits < LANE_BITS; bits++)
        merge_runs(v, bits, true);
    copy_block(block, v);
}

static void finish_block(vector *block)
{
    vector v[LANES];
    copy_block(v, block);
    finish_merge(v, LANE_BITS);
    copy_block(block, v);
}

TEMPLATE void order_blocks(vector *low, vector *high, bool mirrored)
{
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        vector *partner = &high[mirrored ? LANES - 1 - i : i];
        vector a = low[i], b = mirrored ? reversed(*partner) : *partner;
        order_lanes(&a, &b);
        low[i] = a;
        *partner = b;
    }
}

/* Two stages for one load and store: the first pair of blocks against the second, and then each
 * against its neighbour. */
TEMPLATE void order_four_blocks(vector *low, vector *high, size_t apart, bool mirrored)
{
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        size_t j = mirrored ? LANES - 1 - i : i;
        vector a = low[i], b = low[i + apart], c = high[j], d = high[j + apart];
        c = mirrored ? reversed(c) : c;
        d = mirrored ? reversed(d) : d;
        order_lanes(&a, mirrored ? &d : &c);
        order_lanes(&b, mirrored ? &c : &d);
        order_lanes(&a, &b);
        order_lanes(&c, &d);
        low[i] = a;
        low[i + apart] = b;
        high[j] = c;
        high[j + apart] = d;
    }
}

/* Leaves every quarter of a bitonic sequence, or with `mirrored` of two sorted runs, bitonic and
 * below the next. Sizes are in vectors. Blocks past the end count as infinite, so they would lose
 * no comparison and can be left out. */
TEMPLATE void order_quarters(vector *v, size_t quarter, size_t size, bool mirrored)
{
    for (size_t a = 0; a < quarter; a += LANES) {
        size_t b = a + quarter, c = mirrored ? 3 * quarter - LANES - a : b + quarter;
        if (c + quarter < size) {
            order_four_blocks(v + a, v + c, quarter, mirrored);
            continue;
        }
        if (c < size)
            order_blocks(v + (mirrored ? b : a), v + c, mirrored);
        if (b < size)
            order_blocks(v + a, v + b, false);
    }
}

/* Merges a sorted run of `run` vectors with another that is no longer. */
static void merge_blocks(vector *v, size_t run, size_t size)
{
    size_t part = run / 2; /* How long the bitonic parts are. */
    if (run == LANES)
        order_blocks(v, v + LANES, true);
    else
        order_quarters(v, part, size, true);
    for (; part >= 4 * LANES; part /= 4)
        for (size_t first = 0; first < size; first += part)
            order_quarters(v + first, part / 4, size - first, false);
    for (size_t first = 0; part == 2 * LANES && first + LANES < size; first += part)
        order_blocks(v + first, v + first + LANES, false);
    for (size_t first = 0; first < size; first += LANES)
        finish_block(v + first);
}

/* Sorts whole blocks that are aligned like vectors. */
static __attribute__((noinline)) void sort_by_network(int32_t *items, size_t blocks)
{
    vector *v = (vector *)items;
    size_t size = blocks * LANES;
    for (size_t first = 0; first < size; first += LANES)
        sort_block(v + first);
    for (size_t run = LANES; run < size; run *= 2)
        for (size_t first = 0; first + run < size; first += 2 * run)
            merge_blocks(v + first, run, smaller(2 * run, size - first));
}

#endif
