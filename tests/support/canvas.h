/* A buffer in any memory, beside a copy of what every byte of it should be. */
#ifndef PIXWEFT_TESTS_CANVAS_H
#define PIXWEFT_TESTS_CANVAS_H

#include "tests/support/arrangement.h"

typedef struct canvas {
    pxw_memory memory;
    size_t size;
    uint8_t *bytes, *expected;
} canvas;

/* Expects random bytes. Views of a canvas hold offsets, as arrange() gives them. */
canvas canvas_make(pxw_memory memory, size_t size);
void canvas_free(canvas *canvas);

void canvas_expect(const canvas *canvas, const pxw_image *view, const picture *picture);

/* Makes the buffer what is expected of it. */
void canvas_commit(const canvas *canvas);

/* The view with addresses, for the library. */
pxw_image canvas_view(const canvas *canvas, const pxw_image *view);

/* Fails the case unless every byte is as expected, but for the padding of `written`. That may be
 * NULL, as for plain arrays. */
bool canvas_check(const canvas *canvas, const char *name, const pxw_image *written);

/* A picture on a canvas of its own. */
typedef struct exhibit {
    canvas canvas;
    pxw_image offsets, view;
} exhibit;

/* Describes it under `name`. Without `samples`, the picture gives only the shape. */
exhibit exhibit_make(const char *name, const arrangement *arrangement, const picture *picture);

#endif
