/* Moves neighbouring lines between an image and buffers in which each line is straight.
 *
 * At any angle such a bundle meets each row of the image in one run, so the image is only ever
 * touched along its rows. */
#ifndef PIXWEFT_CPU_BUNDLE_H
#define PIXWEFT_CPU_BUNDLE_H

#include "cpu/port.h"

#define MAX_BUNDLE_LINES 64

/* Position t of line n is at (n - first_line) * pitch + (t - extent.first) in each plane. */
typedef struct bundle {
    const line_set *lines;
    int32_t first_line, line_count;
    line_extent extent;
    size_t pitch; /* For rows, their length. */
} bundle;

/* What a plane receives for each pixel. */
typedef enum cargo {
    CARGO_WORDS,
    CARGO_KEY,
    CARGO_VERDICT /* Of a mask. */
} cargo;

/* `rule` is for CARGO_KEY. */
void bundle_load(const bundle *bundle, const port *port, cargo cargo, const key_rule *rule,
                 uint32_t *const plane[]);

void bundle_store(const bundle *bundle, const port *port, uint32_t *const word[]);

#endif
