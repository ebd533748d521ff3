/* Random chains of the steps of geometry and of scales, and what they give one by one. */
#ifndef PIXWEFT_TESTS_MOVES_H
#define PIXWEFT_TESTS_MOVES_H

#include "tests/support/mixed.h"

enum {
    MOST_MOVES = 9
};

typedef struct moves {
    int count;
    pxw_step step[MOST_MOVES];
    union {
        pxw_resize_params resize;
        pxw_crop_params crop;
        pxw_flip_params flip;
        pxw_rotate_params rotate;
        pxw_scale_params scale;
    } params[MOST_MOVES];
    pxw_box boxes[MOST_IMAGES];
    int32_t flags[MOST_IMAGES];
} moves;

/* Each of these draws its values. Sides are up to about `side`. */
pxw_resize_params *add_resize(moves *moves, int32_t side);
pxw_crop_params *add_crop(moves *moves, pxw_step_kind crop_or_pad, int32_t side);
pxw_crop_params *add_boxes(moves *moves, int32_t count, int32_t side);
pxw_flip_params *add_flip(moves *moves, int32_t flags);
void add_rotate(moves *moves);
pxw_scale_params *add_rescale(moves *moves, shape format);
void add_any_move(moves *moves, int32_t side);

/* Gives the boxes and flags new values. */
void redraw_by_image(moves *moves, int32_t side);

/* Result `index`. A resize of other types than u8 is the library's own, alone on the CPU. */
picture moved_one_by_one(const moves *moves, const picture *source, int32_t index);

/* NULL if it fails the case. */
pxw_plan *plan_of_moves(const moves *moves, const pxw_image *from, const pxw_image *to);

#endif
