/* A bitonic sorting network. It does far more comparisons than other sorts, but a vector of them at
 * a time, with no branch, and so in the same time whatever the numbers are.
 *
 * A block is as many vectors as one has lanes, and is worked on in registers. */
#include "cpu/kernels/orders.h"

/* Each zip brings the next bit of the lane number to where it tells the two vectors apart. */
TEMPLATE void merge_lanes(vector *a, vector *b)
{
    UNROLLED
    for (int bit = 0; bit < LANE_BITS; bit++) {
        zip(a, b);
        order_lanes(a, b);
    }
    zip(a, b);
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

/* Merges a run of `run` blocks with the rest. Blocks past the end count as infinite, so they would
 * lose no comparison and can be left out. */
static void merge_blocks(vector *v, size_t run, size_t blocks)
{
    for (size_t high = run; high < blocks; high++)
        order_blocks(v + (2 * run - 1 - high) * LANES, v + high * LANES, true);
    for (size_t apart = run / 2; apart > 0; apart /= 2)
        for (size_t high = apart; high < blocks; high = (high + 1) | apart)
            order_blocks(v + (high - apart) * LANES, v + high * LANES, false);
    for (size_t block = 0; block < blocks; block++)
        finish_block(v + block * LANES);
}

void TARGETED(sort_by_network)(int32_t *items, size_t blocks)
{
    vector *v = (vector *)items;
    for (size_t block = 0; block < blocks; block++)
        sort_block(v + block * LANES);
    for (size_t run = 1; run < blocks; run *= 2)
        for (size_t first = 0; first + run < blocks; first += 2 * run)
            merge_blocks(v + first * LANES, run, smaller(2 * run, blocks - first));
}
