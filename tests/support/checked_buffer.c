#include "tests/support/checked_buffer.h"

#include "tests/support/cases.h"
#include "tests/support/target.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

checked_buffer buffer_make(pxw_memory memory, size_t size)
{
    uint32_t *words = allocate(size / sizeof *words + 1, sizeof *words), word = draw_bits();
    for (size_t i = 0; i <= size / sizeof *words; i++)
        words[i] = word += 0x9E3779B9;
    checked_buffer made = {memory, size, target_allocate(memory, size), (uint8_t *)words};
    cr_assert_not_null(made.bytes, "out of memory");
    return made;
}

void buffer_free(checked_buffer *buffer)
{
    if (buffer->bytes)
        target_release(buffer->memory, buffer->bytes);
    free(buffer->expected);
    *buffer = (checked_buffer){0};
}

/* Rows are numbered through the whole batch. */
static ptrdiff_t row_offset(const pxw_image *view, int c, int64_t row)
{
    return (ptrdiff_t)view->channel[c].data + row % view->height * view->channel[c].row_stride +
           row / view->height * view->image_stride;
}

static int64_t rows_of(const pxw_image *view)
{
    return (int64_t)view->height * view->count;
}

static void store(uint8_t *at, int size, uint32_t bits)
{
    if (size == 1)
        *at = (uint8_t)bits;
    else if (size == 2)
        memcpy(at, &(uint16_t){(uint16_t)bits}, 2);
    else
        memcpy(at, &bits, 4);
}

static uint32_t load(const uint8_t *at, int size)
{
    uint16_t half = 0;
    uint32_t bits = 0;
    memcpy(size == 4 ? (void *)&bits : (void *)&half, at, size == 4 ? 4 : (size_t)size);
    return size == 1 ? *at : bits | half;
}

void buffer_expect(const checked_buffer *buffer, const pxw_image *view, const picture *picture)
{
    int size = sample_size(view->type);
    for (int64_t row = 0; row < rows_of(view); row++)
        for (int c = 0; c < view->channels; c++) {
            uint8_t *first = buffer->expected + row_offset(view, c, row);
            const uint32_t *samples = picture->samples + row * view->width * view->channels + c;
            for (ptrdiff_t x = 0; x < view->width; x++)
                store(first + x * view->channel[c].pixel_stride, size, samples[x * view->channels]);
        }
}

void buffer_commit(const checked_buffer *buffer)
{
    target_copy(buffer->memory, buffer->bytes, buffer->expected, buffer->size);
}

pxw_image buffer_view(const checked_buffer *buffer, const pxw_image *view)
{
    pxw_image real = *view;
    for (int c = 0; c < view->channels; c++)
        real.channel[c].data = buffer->bytes + (ptrdiff_t)view->channel[c].data;
    return real;
}

static void forgive_padding(const checked_buffer *buffer, const pxw_image *view,
                            const uint8_t *actual)
{
    ptrdiff_t shift = padding_offset(view) - (ptrdiff_t)view->channel[0].data;
    for (int64_t row = 0; row < rows_of(view); row++)
        for (ptrdiff_t x = 0; x < view->width; x++) {
            ptrdiff_t at = row_offset(view, 0, row) + shift + x * view->channel[0].pixel_stride;
            memcpy(buffer->expected + at, actual + at, (size_t)sample_size(view->type));
        }
}

typedef struct pixel_text {
    char text[48];
} pixel_text;

static pixel_text pixel_at(const uint8_t *bytes, const pxw_image *view, int64_t pixel)
{
    pixel_text result = {""};
    int size = sample_size(view->type);
    for (int c = 0; c < view->channels; c++) {
        ptrdiff_t at = row_offset(view, c, pixel / view->width) +
                       pixel % view->width * view->channel[c].pixel_stride;
        (void)sprintf(strchr(result.text, '\0'), " %0*x", 2 * size, load(bytes + at, size));
    }
    return result;
}

static void describe_wrong_pixels(const checked_buffer *buffer, const pxw_image *view,
                                  const uint8_t *actual)
{
    int64_t pixels = rows_of(view) * view->width, wrong = 0, last = 0;
    for (int64_t pixel = 0; pixel < pixels; pixel++) {
        bool same = true;
        for (int c = 0; c < view->channels; c++) {
            ptrdiff_t at = row_offset(view, c, pixel / view->width) +
                           pixel % view->width * view->channel[c].pixel_stride;
            same = same && !memcmp(actual + at, buffer->expected + at, pxw_type_size(view->type));
        }
        last = same ? last : pixel;
        if (!same && wrong++ < 4)
            describe("  x %td, y %td, image %td: got%s, expected%s\n", pixel % view->width,
                     pixel / view->width % view->height, pixel / view->width / view->height,
                     pixel_at(actual, view, pixel).text,
                     pixel_at(buffer->expected, view, pixel).text);
    }
    if (wrong == 0)
        describe("  the pixels are right, but bytes outside the view were written\n");
    else
        describe("  %td of %td pixels are wrong, the last at x %td, y %td\n", wrong, pixels,
                 last % view->width, last / view->width % view->height);
}

static void report(const checked_buffer *buffer, const char *name, const uint8_t *actual)
{
    size_t wrong = 0, first = 0;
    for (size_t at = buffer->size; at-- > 0;)
        if (actual[at] != buffer->expected[at]) {
            first = at;
            wrong++;
        }
    case_fails("%s: %zu of %zu bytes differ, the first at offset %zu: got %02x, expected %02x",
               name, wrong, buffer->size, first, actual[first], buffer->expected[first]);
}

bool buffer_check(const checked_buffer *buffer, const char *name, const pxw_image *written)
{
    if (!buffer->bytes)
        return true;
    uint8_t *actual = allocate(buffer->size, 1);
    target_copy(buffer->memory, actual, buffer->bytes, buffer->size);
    if (written && written->padding)
        forgive_padding(buffer, written, actual);
    bool same = memcmp(actual, buffer->expected, buffer->size) == 0;
    if (!same && written)
        describe_wrong_pixels(buffer, written, actual);
    if (!same)
        report(buffer, name, actual);
    free(actual);
    return same;
}

test_image test_image_make(const char *name, const arrangement *arrangement, const picture *picture)
{
    size_t size;
    test_image made = {.offsets = arrange(arrangement, picture->shape, &size)};
    describe_view(name, arrangement, &made.offsets);
    made.buffer = buffer_make(arrangement->memory, size);
    made.view = buffer_view(&made.buffer, &made.offsets);
    if (picture->samples)
        buffer_expect(&made.buffer, &made.offsets, picture);
    buffer_commit(&made.buffer);
    return made;
}
