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
    uint8_t *bytes;      /* Or these are its samples. */
} marked_line;

#define STRETCH ((size_t)64 * CHUNK) /* What a task takes of a line that threads share. */

static inline span stretch_of(const marked_line *line, size_t number)
{
    return (span){number * STRETCH, smaller((number + 1) * STRETCH, (size_t)line->extent.length)};
}

static inline bundle piece_of(const pixel_sort *sort, const marked_line *line, size_t first,
                              size_t count)
{
    line_extent extent = {line->extent.first + (int32_t)first, (int32_t)count};
    return (bundle){&sort->job->lines, line->number, 1, extent, .pitch = count};
}

/* Turns a loaded line into what is sorted, and back. The line brings the room for its keys. */
static inline void line_begin(const pixel_sort *sort, marked_line *line, const loaded_pixels *part)
{
    records *home = &line->sorter.home;
    size_t count = (size_t)line->extent.length;
    if (sort->content == CONTENT_BYTES)
        line->bytes = part->plane[0];
    else if (sort->floats &&
             sort->kernels->keys_of_floats(home->key, part->plane[0], count, sort->job->key.order))
        *home = (records){.key = home->key};
    else
        *home = pixels_make_records(sort, part, home->key, count);
    line->sorter.away.values = home->values;
}

static inline void line_finish(const pixel_sort *sort, const marked_line *line,
                               const loaded_pixels *part)
{
    if (sort->content != CONTENT_BYTES && line->sorter.home.values == 0)
        pixels_of_keys(sort, part->plane[0], line->sorter.home.key, (size_t)line->extent.length);
}

/* The two halves of spans_find(): what the pixels say, and what their positions do. */
void spans_join(const pixel_sort *sort, uint8_t *joined, const loaded_pixels *part, uint32_t *keys,
                size_t count);
void spans_cut_by_length(const span_rule *rule, int32_t line, line_extent extent, uint8_t *joined);

/* Marks all but the first pixel of `piece`, with which `part` and its `keys` begin. */
void spans_find(const pixel_sort *sort, const marked_line *line, span piece,
                const loaded_pixels *part, uint32_t *keys);

/* Sorts what is to be sorted of each span that starts in `within`. The last may run on to the end
 * of the line; if that makes it longer than `longest`, it is returned instead. */
span spans_sort(const pixel_sort *sort, const marked_line *line, span within, size_t longest,
                int worker);

#endif
