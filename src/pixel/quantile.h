/* Finds a percentile exactly without sorting, a byte at a time from the top: each pass counts the
 * next byte of the samples that share the bytes found so far. */
#ifndef PIXWEFT_PIXEL_QUANTILE_H
#define PIXWEFT_PIXEL_QUANTILE_H

#include "pixel/scale.h"

enum {
    QUANTILES_AT_ONCE = 2,
    QUANTILE_BINS = 256
};

/* It starts as zeros. */
typedef struct quantile_search {
    uint32_t found; /* The top bytes of the sample's order. */
    uint32_t rank;  /* Among the samples that have those. */
    bool empty;     /* There is no finite sample. */
} quantile_search;

/* A number of the sample's own size and order, with -0 as 0. */
PIXEL_FUNCTION uint32_t sample_order(uint32_t bits, pxw_type type)
{
    uint32_t sign = 1U << (8 * type_size(type) - 1), magnitude = bits & ~sign;
    return !type_is_float(type) ? bits : bits & sign ? sign - magnitude : sign + magnitude;
}

PIXEL_FUNCTION bool sample_is_finite(uint32_t bits, pxw_type type)
{
    return !type_is_float(type) || fabsf(sample_widen(bits, type)) < INFINITY;
}

/* The bin in which a pass counts a sample; QUANTILE_BINS or more if it does not. */
PIXEL_FUNCTION uint32_t search_bin(uint32_t found, int pass, uint32_t bits, pxw_type type)
{
    uint32_t bin = (sample_order(bits, type) >> 8 * (type_size(type) - 1 - pass)) - (found << 8);
    return sample_is_finite(bits, type) ? bin : UINT32_MAX;
}

/* Before the first pass's bins are looked through, from how many samples it has counted. */
PIXEL_FUNCTION void search_begin(quantile_search *search, double percent, uint32_t total)
{
    search->empty = total == 0;
    search->rank = total > 0 ? (uint32_t)(percent * (total - 1) / 100) : 0;
}

/* For the bin that holds the rank, with so many samples in those before it. */
PIXEL_FUNCTION void search_enter_digit(quantile_search *search, int bits, uint32_t bin,
                                       uint32_t before)
{
    search->found = search->found << bits | bin;
    search->rank -= before;
}

PIXEL_FUNCTION void search_enter(quantile_search *search, uint32_t bin, uint32_t before)
{
    search_enter_digit(search, 8, bin, before);
}

/* Until they part, searches of the same values count into one histogram. */
PIXEL_FUNCTION int search_histogram(const quantile_search *searches, int which)
{
    return searches[which].found == searches[0].found ? 0 : which;
}

/* One thread's way through the bins of a pass. */
PIXEL_FUNCTION void search_through(quantile_search *search, const uint32_t *bins, int bits,
                                   int pass, double percent)
{
    uint32_t count = 1U << bits, total = 0, before = 0, bin = 0;
    for (uint32_t i = 0; i < count; i++)
        total += bins[i];
    if (pass == 0)
        search_begin(search, percent, total);
    while (bin < count - 1 && before + bins[bin] <= search->rank)
        before += bins[bin++];
    search_enter_digit(search, bits, bin, before);
}

/* After a pass for each byte. */
PIXEL_FUNCTION float search_result(const quantile_search *search, pxw_type type)
{
    uint32_t sign = 1U << (8 * type_size(type) - 1), order = search->found;
    uint32_t bits = !type_is_float(type) ? order : order < sign ? 2 * sign - order : order - sign;
    return search->empty ? NAN : sample_widen(bits, type);
}

/* Makes a stage take these two values of a channel to 0 and full scale, if that can be done. */
PIXEL_FUNCTION void stage_stretch(scale_stage *stage, int c, pxw_type from, double low, double high)
{
    if (low < high && (float)(65535 / (high - low)) < INFINITY)
        stage_set_gain(stage, c, from, type_full_scale(from) / (high - low), -low / (high - low));
}

#endif
