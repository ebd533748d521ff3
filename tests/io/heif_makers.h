/* Makes HEIC and AVIF of any structure. libheif only codes the pictures, without loss. */
#ifndef PIXWEFT_TESTS_IO_HEIF_MAKERS_H
#define PIXWEFT_TESTS_IO_HEIF_MAKERS_H

#include "tests/io/support.h"

#define PICTURE_WIDTH 98 /* No multiple of a codec's blocks. */
#define PICTURE_HEIGHT 66

typedef struct item {
    const char *type;
    bytes data, properties; /* Those are boxes. */
} item;

typedef struct picture_recipe {
    bool av1, gray;
    bool limited; /* As the coded data itself says. Its matrix is BT.601. */
    bool lossy;
    int bits; /* By default 8. */
    int seed;
} picture_recipe;

/* Luma, and the two planes of chroma with half its sides, run through all of their values. */
int picture_sample(picture_recipe recipe, int plane, int x, int y);

item make_picture(picture_recipe recipe);
item make_grid(uint32_t columns, uint32_t rows, uint32_t width, uint32_t height);
item with(item item, bytes property);
item as_alpha(item item);

bytes make_box(const char *type, bytes body);
bytes size_property(uint32_t width, uint32_t height);
bytes matrix_property(uint32_t matrix, bool full_range);

/* Items count from 1. `to` has a digit for each that is referred to. */
bytes reference(const char *type, uint32_t from, const char *to);

/* The first item is the primary one, and one with no type ends the list. */
bytes make_heif(const item *items, bytes references);

#define HEIF_OF(references, ...) make_heif((item[]){__VA_ARGS__, {0}}, references)
#define UNRELATED ((bytes){0})

#endif
