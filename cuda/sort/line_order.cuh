/* Sorts columns and slanted lines without straightening their pixels. Only the keys are
 * straightened, and each pixel then moves once:
 *
 *     inspect   reads the image in tiles, and leaves each line's keys and spans along a row
 *     order     a block for each line finds where each of its pixels comes from
 *     reorder   a block holds a few whole lines in shared memory, and writes them in that order
 *
 * The rows are those of straight_line. */
#pragma once

#include "cuda/sort/sort.cuh"

/* Of 32 positions of a line, from a multiple of 32 on. */
struct alignas(uint2) position_bits {
    uint32_t selected, edge;
};

struct line_tables {
    static constexpr int ROW_ALIGNMENT = 8;
    per_image<uint32_t> keys;
    per_image<uint16_t> origins; /* The low bits of positions. */
    uint32_t pitch;              /* Of the rows of both. */
    /* Each line has its own, from its first position on. Null unless pixels decide the spans. */
    per_image<position_bits> bits;
    uint32_t bits_pitch;
};

pxw_status inspect_lines(const cuda_device &gpu, const sort_views &views, const line_tables &tables,
                         unsigned images);

/* How many neighbouring lines of pixels of this size a block can reorder, or 0. */
int lines_held(const cuda_device &gpu, const line_set &lines, int pixel_size);

pxw_status reorder_lines(const cuda_device &gpu, const sort_job &job, const line_tables &tables);
