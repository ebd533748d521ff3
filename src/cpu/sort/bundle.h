/* Moves a bundle, which is some neighbouring lines, between an image and planes in which each line
 * is straight. At any angle a bundle meets each row of the image in one run, so the image is only
 * touched along its rows, and the turning is done in the cache.
 *
 *     . a b c . .      transposed               . . . . c c      sheared
 *     . a b c . .      a a a a                  . . c c b b      c c c c c c
 *     . . a b c .  ->  b b b b                  c c b b a a  ->  b b b b b b
 *     . . a b c .      c c c c                  b b a a . .      a a a a a a
 *     steep lines                               a a . . . .   shallow lines */
#ifndef PIXWEFT_CPU_SORT_BUNDLE_H
#define PIXWEFT_CPU_SORT_BUNDLE_H

#include "cpu/chunk.h"

/* Position t of line n is at (n - first_line) * pitch + (t - extent.first) in each plane. */
typedef struct bundle {
    const line_set *lines;
    int32_t first_line, line_count;
    line_extent extent;
    size_t pitch; /* For rows, their length. */
    /* Unless NULL, the lines lie end to end instead, and these are their pixels: at most CHUNK. */
    const point *points;
    size_t point_count;
} bundle;

/* What a plane receives for each pixel. */
typedef enum plane_content {
    CONTENT_WORDS,
    CONTENT_CHANNELS, /* A word for each, as if it were gray. */
    CONTENT_BYTES,    /* Each channel of u8 as it is. */
    CONTENT_KEYS,
    CONTENT_VERDICTS /* Of a mask, a byte each. */
} plane_content;

static inline size_t content_size(plane_content content)
{
    return content == CONTENT_BYTES || content == CONTENT_VERDICTS ? 1 : sizeof(uint32_t);
}

/* Whether they follow each other in reading order. */
static inline bool lines_are_straight(const line_set *lines)
{
    return lines->whole || lines_are_rows(lines);
}

int content_planes(plane_content content, const accessor *image);

/* No line is longer, and no `count` neighbouring lines together cover more positions. */
size_t lines_breadth(const line_set *lines, size_t count);

/* `rule` is for CONTENT_KEYS. */
void bundle_load(const bundle *bundle, const accessor *image, plane_content content,
                 const key_rule *rule, void *const plane[]);

void bundle_store(const bundle *bundle, const accessor *image, plane_content content,
                  void *const plane[]);

#endif
