/* A buffer in any memory, beside a copy of what every byte of it should be. */
#ifndef PIXWEFT_TESTS_CHECKED_BUFFER_H
#define PIXWEFT_TESTS_CHECKED_BUFFER_H

#include "tests/support/arrangement.h"

typedef struct checked_buffer {
    pxw_memory memory;
    size_t size;
    uint8_t *bytes, *expected;
} checked_buffer;

/* Expects random bytes. Views of a buffer hold offsets, as arrange() gives them. */
checked_buffer buffer_make(pxw_memory memory, size_t size);
void buffer_free(checked_buffer *buffer);

void buffer_expect(const checked_buffer *buffer, const pxw_image *view, const picture *picture);

/* Makes the buffer what is expected of it. */
void buffer_commit(const checked_buffer *buffer);

/* The view with addresses, for the library. */
pxw_image buffer_view(const checked_buffer *buffer, const pxw_image *view);

/* Fails the case unless every byte is as expected, but for the padding of `written`. That may be
 * NULL, as for plain arrays. */
bool buffer_check(const checked_buffer *buffer, const char *name, const pxw_image *written);

/* A picture in a buffer of its own. */
typedef struct test_image {
    checked_buffer buffer;
    pxw_image offsets, view;
} test_image;

/* Describes it under `name`. Without `samples`, the picture gives only the shape. */
test_image test_image_make(const char *name, const arrangement *arrangement,
                           const picture *picture);

#endif
