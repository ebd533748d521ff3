/* Spans that are too long for a block. Only the GPU knows where they are. */
#pragma once

#include "cuda/sort/radix.cuh"
#include "cuda/sort/sort.cuh"

/* A stretch of one span, which is a tile of each radix pass. Pixels count in reading order. */
struct span_tile {
    static constexpr int LONGEST = 4096;
    uint32_t first, length;
    uint32_t sorted;     /* So many of its first pixels lie in the part that is sorted. */
    uint32_t span_first; /* The span's first pixel. */
    uint32_t histogram;  /* The span's number among the histograms. */
};

/* The sort's scratch. Its caller fills the first three parts, and zeroes the histograms that the
 * tiles name and the tickets. */
struct long_spans {
    static constexpr int DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS;
    per_image<uint32_t> keys;   /* By pixel. */
    per_image<span_tile> tiles; /* Those of a span follow each other. */
    per_image<uint32_t> tile_count;
    per_image<uint32_t> histograms, tickets, status;
    per_image<uint32_t> pairs[2];
    uint32_t most_tiles;
    int shift, passes;

    long_spans(const sort_job &job, uint32_t most_spans, uint32_t most_tiles, job_scratch &scratch);

    DEVICE_FUNCTION uint32_t *histograms_of(uint32_t span) const
    {
        return histograms.own() + size_t(span) * passes * DIGITS;
    }

    /* Moves the tiles' pixels from the job's source to its destination. */
    pxw_status sort(const cuda_device &gpu, const sort_job &job, const job_scratch &scratch) const;
};
