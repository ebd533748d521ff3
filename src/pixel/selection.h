/* Selecting pixels by any keys. Every bound is turned into a key, so all are compared alike. */
#ifndef PIXWEFT_PIXEL_SELECTION_H
#define PIXWEFT_PIXEL_SELECTION_H

#include "pixel/key.h"
#include "pixel/quantile.h"

enum {
    MAX_KEY_TESTS = PXW_MAX_KEY_RANGES + 2, /* With a threshold and percentiles. */
    KEY_DIGIT_BITS = 11,                    /* Two passes find a percentile of RGB u8. */
    KEY_BINS = 1 << KEY_DIGIT_BITS
};

/* The rising order with NaN last makes this the key of NaN, and of nothing else. */
#define NO_KEY UINT32_MAX

/* From `low` up to `high`, and round through 0 if that is less. */
typedef struct key_bounds {
    uint32_t low, high;
} key_bounds;

typedef struct key_test {
    key_rule key;
    key_bounds bounds;
} key_test;

/* A pixel is selected if it passes every test and a mask admits it, or with `invert` if not. */
typedef struct selection_rule {
    int tests;
    bool by_percentiles; /* The first test's bounds have to be found for each image. */
    bool invert;
    double percent[QUANTILES_AT_ONCE];
    key_test test[MAX_KEY_TESTS];
} selection_rule;

PIXEL_FUNCTION uint32_t key_is_within(uint32_t key, key_bounds bounds)
{
    return (uint32_t)(key - bounds.low <= bounds.high - bounds.low) & (uint32_t)(key != NO_KEY);
}

/* Percentiles of keys are found as quantile.h finds those of samples, with wider digits. */
PIXEL_FUNCTION int key_search_passes(const key_rule *key)
{
    return 1 + (key->largest >> KEY_DIGIT_BITS != 0) + (key->largest >> 2 * KEY_DIGIT_BITS != 0);
}

/* The bin in which a pass counts a key; KEY_BINS or more if it does not. */
PIXEL_FUNCTION uint32_t key_search_bin(uint32_t found, int passes_after, uint32_t key)
{
    uint32_t bin = (key >> KEY_DIGIT_BITS * passes_after) - (found << KEY_DIGIT_BITS);
    return key != NO_KEY ? bin : UINT32_MAX;
}

PIXEL_FUNCTION key_bounds bounds_found(const quantile_search search[QUANTILES_AT_ONCE])
{
    key_bounds bounds = {search[0].empty ? NO_KEY : search[0].found,
                         search[1].empty ? NO_KEY : search[1].found};
    return bounds;
}

#endif
