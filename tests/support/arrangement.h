/* The ways in which an application may have laid an image out. */
#ifndef PIXWEFT_TESTS_ARRANGEMENT_H
#define PIXWEFT_TESTS_ARRANGEMENT_H

#include "tests/support/picture.h"

typedef enum form {
    FORM_INTERLEAVED,
    FORM_PLANAR,
    FORM_PADDED,
    FORM_AMONG_OTHERS, /* Pixels hold samples that are not the view's: RGB of RGBA. */
    FORM_ROW_PLANAR,   /* A row of each channel in turn. */
    FORM_COLUMN_MAJOR,
    FORM_KINDS
} form;

/* All zero is dense, aligned RGB order in host memory. */
typedef struct arrangement {
    form form;
    pxw_memory memory;
    int order;  /* Numbers the permutations of the slots or planes. */
    int margin; /* Bytes before the first sample. */
    int row_gap, plane_gap, image_gap;
    bool uneven_planes; /* Each has a row stride of its own. */
    bool mirrored, bottom_up, last_image_first;
    bool tight; /* The memory ends with the last sample. */
} arrangement;

/* Dense and aligned, in the target's memory: what the fastest paths are for. */
arrangement plain_arrangement(form form);

/* In the target's memory, and often in another order, pitched, misaligned or backwards. */
arrangement draw_arrangement(form form, pxw_type type);

form draw_form(void);

/* Host or pinned memory too, where the target can work from those. */
pxw_memory draw_memory(void);

/* A view whose `data` are offsets into a buffer of `size` bytes. */
pxw_image arrange(const arrangement *how, shape shape, size_t *size);

/* The offset of a padded view's first fourth sample. */
ptrdiff_t padding_offset(const pxw_image *view);

void describe_view(const char *name, const arrangement *arrangement, const pxw_image *view);

#endif
