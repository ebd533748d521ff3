/* Pictures of one format and any sizes, and a list of views of them. */
#ifndef PIXWEFT_TESTS_MIXED_H
#define PIXWEFT_TESTS_MIXED_H

#include "tests/support/checked_buffer.h"

enum {
    MOST_IMAGES = 900 /* More than one table of a GPU holds. */
};

typedef struct mixed {
    int32_t count;
    picture picture[MOST_IMAGES];
    test_image held[MOST_IMAGES];
    pxw_image views[MOST_IMAGES], view;
} mixed;

mixed *draw_pictures(shape format, int32_t count, int32_t most_pixels);

/* Gives the pictures memory: in one form or in any, each with gaps and an alignment of its own. */
void mixed_hold(mixed *list, pxw_memory memory, bool filled);

/* Fails the case unless that memory holds the expected pictures. */
void mixed_check(const mixed *list, const mixed *expected);

void mixed_free(mixed *list);

#endif
