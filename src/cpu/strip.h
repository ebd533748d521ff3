/* The steps that every pixel sort takes: load, make keys, find the spans, store. */
#ifndef PIXWEFT_CPU_STRIP_H
#define PIXWEFT_CPU_STRIP_H

#include "cpu/bundle.h"

typedef struct pixel_sort {
    const kernels *kernels;
    const backend_job *job;
    port source, destination, key_image, mask;
    bool coded;   /* A key holds its whole pixel, so no words move with it. */
    bool divided; /* Lines have to be searched for spans. */
    int pixel_words, record_words, key_shift;
} pixel_sort;

/* Pixels from one or more lines, as planes. */
typedef struct strip {
    records pixels;
    uint32_t *admitted; /* The mask's verdicts, if there is one. */
} strip;

/* The pixels from `first` to `end - 1` of some stretch of a line. */
typedef struct span {
    size_t first, end;
} span;

/* A whole line that has been through strip_join(). */
typedef struct line_marks {
    int32_t number;
    line_extent extent;
    records records;
    uint8_t *joined;
} line_marks;

pixel_sort pixel_sort_make(const kernels *kernels, const backend_job *job);

/* No line is longer, and no `count` neighbouring lines together cover more positions. */
size_t lines_breadth(const line_set *lines, size_t count);

/* Fills in the words, the verdicts, and keys that come from a key image. */
void strip_load(const pixel_sort *sort, const bundle *bundle, const strip *strip);

/* Makes the keys or codes that strip_load() has not, and returns what is to be sorted. */
records strip_make_keys(const pixel_sort *sort, const strip *strip, size_t count);

/* Sets joined[i], for 0 < i < count, to 1 if pixels i - 1 and i are in one span, else to 0. The
 * strip has its keys, and starts at `position` on `line`. */
void strip_join(const pixel_sort *sort, const strip *strip, size_t count, int32_t line,
                int32_t position, uint8_t *joined);

/* Sorts a span that is too long to be sorted in a crowd of its neighbours. */
typedef void span_sorter(void *owner, span span);

/* Sorts each span that starts in `within` and is not skipped; the last may run on to the end of
 * the line. */
void strip_sort_spans(const pixel_sort *sort, const line_marks *line, span within,
                      span_sorter *sort_span, void *owner);

#endif
