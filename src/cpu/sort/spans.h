/* Finds the spans of a line and sorts each. A line has a mark for each pixel, 1 where it is in one
 * span with the pixel before:
 *
 *     selected   x x x . . x x | x x x      (| is a cut)
 *     joined     0 1 1 0 0 0 1   0 1 1
 *
 * So memchr() finds both ends of a span, and a gap costs next to nothing. */
#ifndef PIXWEFT_CPU_SORT_SPANS_H
#define PIXWEFT_CPU_SORT_SPANS_H

#include "cpu/sort/pixels.h"
#include "cpu/sort/radix.h"

/* The pixels from `first` to `end - 1`, counted from the start of a line. */
typedef struct span {
    size_t first, end;
} span;

typedef struct marked_line {
    int32_t number;
    line_extent extent;
    uint8_t *joined;
    radix_sorter sorter; /* Its `home` holds the line's records. */
} marked_line;

/* Marks all but the first pixel of `piece`, with which `part` and its `keys` begin. */
void spans_find(const pixel_sort *sort, const marked_line *line, span piece,
                const loaded_pixels *part, uint32_t *keys);

/* Sorts each span that starts in `within` and is not skipped. The last may run on to the end of the
 * line; if that makes it longer than `longest`, it is returned instead. */
span spans_sort(const pixel_sort *sort, const marked_line *line, span within, size_t longest,
                int worker);

#endif
