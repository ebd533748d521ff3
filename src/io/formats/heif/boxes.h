/* Reads the fields and nested boxes of ISO base media files, from memory. */
#ifndef PIXWEFT_IO_FORMATS_HEIF_BOXES_H
#define PIXWEFT_IO_FORMATS_HEIF_BOXES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define NAME_SIZE 4 /* Of a box's or an item's type. */

/* Reading past its end gives zeros and sets `overrun`, so one check serves many fields. */
typedef struct span {
    const uint8_t *at;
    size_t size;
    bool overrun;
} span;

typedef struct box {
    char type[NAME_SIZE];
    span body;
} box;

static inline span take_span(span *from, uint64_t size)
{
    if (size > from->size) {
        *from = (span){.overrun = true};
        return *from;
    }
    span taken = {from->at, (size_t)size, false};
    if (size > 0)
        from->at += size;
    from->size -= taken.size;
    return taken;
}

/* A big-endian number of up to 8 bytes. */
static inline uint64_t take(span *from, size_t size)
{
    span bytes = take_span(from, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes.at && i < bytes.size; i++)
        value = value << 8 | bytes.at[i];
    return value;
}

static inline void take_name(span *from, char name[NAME_SIZE])
{
    for (int i = 0; i < NAME_SIZE; i++)
        name[i] = (char)take(from, 1);
}

static inline bool is(const char name[NAME_SIZE], const char *wanted)
{
    return memcmp(name, wanted, NAME_SIZE) == 0;
}

/* Passes over a text and its NUL, and says whether it is that one. */
static inline bool take_text(span *from, const char *wanted)
{
    bool same = true;
    for (char next; from->size > 0 && (next = (char)take(from, 1));)
        same = same && next == *wanted++;
    return same && !*wanted;
}

/* Many boxes start with a version and three bytes of flags. */
static inline unsigned take_version(span *from)
{
    return (unsigned)(take(from, 4) >> 24);
}

/* False at the end, and for a box that does not fit. */
static inline bool take_box(span *from, box *box)
{
    size_t before = from->size;
    if (before == 0)
        return false;
    uint64_t size = take(from, 4);
    take_name(from, box->type);
    size = size == 1 ? take(from, 8) : size == 0 ? before : size;
    box->body = take_span(from, size - (before - from->size));
    return !from->overrun;
}

#endif
