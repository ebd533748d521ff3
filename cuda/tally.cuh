/* Running totals over a bitmap, a word of 32 items at a time. */
#pragma once

#include "cuda/block.cuh"

struct tally {
    uint32_t count; /* Adds up. */
    uint32_t last;  /* The largest so far. */
};

struct tallies {
    uint32_t words;
    tally *word;

    tallies(uint32_t items, arena *scratch)
        : words(divide_up<uint32_t>(items, WARP)), word(take<tally>(scratch, words + 1))
    {
    }

    /* Makes each tally that of all earlier words. There is one more than the items need, which
     * ends as the total. */
    pxw_status scan(const card &gpu) const;
};

/* The bits up to and with that of an item. */
DEVICE_FUNCTION uint32_t bits_through(uint32_t bits, uint32_t index)
{
    return bits & (UINT32_MAX >> (WARP - 1 - index % WARP));
}
