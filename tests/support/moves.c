#include "tests/support/moves.h"

#include "tests/support/plain_cpu.h"
#include "tests/support/reference.h"
#include "tests/support/trial.h"
#include <math.h>

static void *add(moves *moves, pxw_step_kind kind)
{
    cr_assert_lt(moves->count, MOST_MOVES);
    void *params = &moves->params[moves->count];
    moves->step[moves->count++] = (pxw_step){kind, params};
    return params;
}

static pxw_size draw_sides(int32_t side)
{
    if (one_in(4))
        return (pxw_size){draw_size(1, side), draw_size(1, side)};
    return (pxw_size){one_in(2) ? draw_awkward(side) : draw_between(1, side),
                      draw_between(1, side)};
}

pxw_resize_params *add_resize(moves *moves, int32_t side)
{
    pxw_resize_params *it = add(moves, PXW_STEP_RESIZE);
    pxw_resize_params_init(it, sizeof *it);
    *(one_in(4) ? &it->fit : &it->to) = draw_sides(side);
    it->filter = (pxw_filter)draw_between(PXW_FILTER_BICUBIC, PXW_FILTER_NEAREST);
    it->no_enlarge = one_in(8);
    return it;
}

pxw_crop_params *add_crop(moves *moves, pxw_step_kind crop_or_pad, int32_t side)
{
    pxw_crop_params *it = add(moves, crop_or_pad);
    pxw_crop_params_init(it, sizeof *it);
    it->to = draw_sides(side);
    for (int c = 0, filled = draw_between(0, 2); c < 4 && filled; c++)
        it->fill[c] = draw_share();
    it->placed = crop_or_pad == PXW_STEP_CROP && one_in(2);
    it->x = it->placed * draw_between(-side / 4, side / 2);
    it->y = it->placed * draw_between(-side / 4, side / 2);
    it->halves = crop_or_pad == PXW_STEP_CROP && !it->placed && one_in(2);
    return it;
}

void redraw_by_image(moves *moves, int32_t side)
{
    bool inside = one_in(2);
    for (int i = 0; i < MOST_IMAGES; i++) {
        pxw_size size = draw_sides(inside ? side / 2 : side);
        int32_t least = inside ? 0 : -side / 4;
        moves->boxes[i] = (pxw_box){draw_between(least, side / 4), draw_between(least, side / 4),
                                    size.width, size.height};
        moves->flags[i] = one_in(2);
    }
}

pxw_crop_params *add_boxes(moves *moves, int32_t count, int32_t side)
{
    pxw_crop_params *it = add_crop(moves, PXW_STEP_PAD, side);
    moves->step[moves->count - 1].kind = PXW_STEP_CROP;
    it->to = (pxw_size){0, 0};
    it->boxes = moves->boxes;
    it->box_count = count;
    redraw_by_image(moves, side);
    return it;
}

pxw_flip_params *add_flip(moves *moves, int32_t flags)
{
    pxw_flip_params *it = add(moves, PXW_STEP_FLIP);
    pxw_flip_params_init(it, sizeof *it);
    it->vertical = one_in(3);
    it->where = flags ? moves->flags : NULL;
    it->where_count = flags;
    return it;
}

void add_rotate(moves *moves)
{
    pxw_rotate_params *it = add(moves, PXW_STEP_ROTATE);
    pxw_rotate_params_init(it, sizeof *it);
    it->degrees = 90 * draw_between(1, 3);
}

pxw_scale_params *add_rescale(moves *moves, shape format)
{
    trial trial = draw_trial(format);
    pxw_type type = one_in(3) ? format.type : (pxw_type)draw_between(PXW_U8, PXW_BF16);
    pxw_scale_params *it = add(moves, PXW_STEP_SCALE);
    *it = (one_in(3) ? add_convert : add_scale)(&trial, type)->scale;
    return it;
}

void add_any_move(moves *moves, int32_t side)
{
    int choice = draw_between(0, 6);
    if (choice < 2)
        add_resize(moves, side);
    else if (choice < 5)
        add_crop(moves, choice < 4 ? PXW_STEP_CROP : PXW_STEP_PAD, side);
    else if (choice == 5)
        add_flip(moves, 0);
    else
        add_rotate(moves);
}

static int32_t half_of(int32_t spare, pxw_halves halves)
{
    return halves == PXW_HALVES_EVEN && spare > 0 ? (int32_t)rint(spare / 2.0) : spare / 2;
}

static pxw_box box_of(pxw_step step, shape from, int32_t index)
{
    const pxw_crop_params *it = step.params;
    if (it->boxes)
        return it->boxes[index];
    pxw_box box = {it->x, it->y, it->to.width, it->to.height};
    if (step.kind == PXW_STEP_PAD) {
        box.width = box.width > from.width ? box.width : from.width;
        box.height = box.height > from.height ? box.height : from.height;
    }
    if (!it->placed) {
        box.x = half_of(from.width - box.width, it->halves);
        box.y = half_of(from.height - box.height, it->halves);
    }
    return box;
}

static picture resized(const picture *source, const pxw_resize_params *params)
{
    shape to = source->shape;
    pxw_size size = reference_resized_size(to, params);
    if (to.type == PXW_U8)
        return reference_resize(source, size, params->filter, true);
    to.width = size.width, to.height = size.height;
    picture result = picture_make(to);
    pxw_image from = picture_view(source), view = picture_view(&result);
    pxw_context *context = open_plain_cpu();
    cr_assert_eq(pxw_resize(context, &from, &view, params), PXW_OK, "%s", pxw_error(context));
    pxw_context_destroy(context);
    return result;
}

static picture moved(pxw_step step, const picture *source, int32_t index)
{
    const pxw_flip_params *flip = step.params;
    const pxw_scale_params *scale = step.params;
    const pxw_crop_params *crop = step.params;
    if (step.kind == PXW_STEP_RESIZE)
        return resized(source, step.params);
    if (step.kind == PXW_STEP_SCALE)
        return reference_scale(source, scale, scale->type);
    if (step.kind == PXW_STEP_ROTATE)
        return reference_quarter_turn(source);
    if (step.kind != PXW_STEP_FLIP)
        return reference_crop(source, box_of(step, source->shape, index), crop->fill);
    return !flip->where || flip->where[index] ? reference_flip(source, flip->vertical)
                                              : picture_copy(source);
}

picture moved_one_by_one(const moves *moves, const picture *source, int32_t index)
{
    picture now = picture_copy(source);
    for (int i = 0; i < moves->count; i++) {
        bool turns = moves->step[i].kind == PXW_STEP_ROTATE;
        for (int left = turns ? moves->params[i].rotate.degrees / 90 : 1; left > 0; left--) {
            picture next = moved(moves->step[i], &now, index);
            picture_free(&now);
            now = next;
        }
    }
    return now;
}

static void describe_move(pxw_step step)
{
    const pxw_resize_params *resize = step.params;
    const pxw_crop_params *crop = step.params;
    if (step.kind == PXW_STEP_RESIZE)
        describe("resize to %dx%d, fit %dx%d, filter %d\n", resize->to.width, resize->to.height,
                 resize->fit.width, resize->fit.height, resize->filter);
    else if (step.kind == PXW_STEP_CROP || step.kind == PXW_STEP_PAD)
        describe("crop or pad to %dx%d at %d,%d; %d boxes\n", crop->to.width, crop->to.height,
                 crop->x, crop->y, crop->box_count);
    else
        describe("%s\n", step.kind == PXW_STEP_FLIP     ? "flip"
                         : step.kind == PXW_STEP_ROTATE ? "rotate"
                                                        : "scale");
}

pxw_plan *plan_of_moves(const moves *moves, const pxw_image *from, const pxw_image *to)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = moves->step;
    params.step_count = (size_t)moves->count;
    for (int i = 0; i < moves->count; i++)
        describe_move(moves->step[i]);
    pxw_plan *plan;
    case_begins();
    case_succeeds(pxw_plan_create(case_context(), from, to, &params, &plan));
    return plan;
}
