/* Resizing, cropping, padding, flipping and rotating. Each is a map with a move or two in its read.
 */
#include "options/params.h"
#include "pixel/filter.h"
#include "steps/map.h"

static move *add_move(step *step, move_kind kind)
{
    map_read *read = &step->rules.map.read;
    move *added = &read->move[read->count++];
    added->kind = kind;
    return added;
}

/* Finds what the moves make of a source whose size is known. Any other is taken to be filled. */
static pxw_status settle(fault *fault, step *step, bool *fills)
{
    map_read *read = &step->rules.map.read;
    const pxw_image *source = &step->images.source;
    *fills = true;
    if (step->source_varies || read->by_image)
        return PXW_OK;
    geometry shape;
    TRY(geometry_find(fault, read, (pxw_size){source->width, source->height}, 0, &shape));
    *fills = placement_fills(&shape.x.after) || placement_fills(&shape.y.after);
    if (!*fills && shape.x.after.length == source->width && shape.y.after.length == source->height)
        *read = (map_read){.filter = PXW_FILTER_NEAREST};
    return PXW_OK;
}

static pxw_status read_resize(fault *fault, const void *given, step *step)
{
    const pxw_image *source = &step->images.source;
    pxw_resize_params params;
    TRY(read_params(fault, &resize_rows, "pxw_resize_params", given, source, &params));
    map_begin(&step->rules.map, source);
    move *resize = add_move(step, MOVE_RESIZE);
    resize->resize.to = params.to;
    resize->resize.fit = params.fit;
    resize->resize.cover = params.cover;
    resize->resize.by = params.by;
    resize->resize.no_enlarge = params.no_enlarge;
    map_read *read = &step->rules.map.read;
    read->resizes = true;
    read->filter = params.filter;
    read->weighs_by_alpha =
        view_alpha(source) == PXW_ALPHA_STRAIGHT && filter_is_antialiased(params.filter);
    step->result_varies &= params.to.width == 0 || params.no_enlarge;
    bool fills;
    TRY(settle(fault, step, &fills));
    step_become_map(step);
    return PXW_OK;
}

static pxw_status read_box(fault *fault, const pxw_crop_params *params, move_kind kind, step *step)
{
    const pxw_image *source = &step->images.source;
    map_list *list = &step->rules.map;
    map_begin(list, source);
    move *crop = add_move(step, kind);
    crop->crop.box = (pxw_box){params->x, params->y, params->to.width, params->to.height};
    crop->crop.placed = params->placed;
    crop->crop.halves = params->halves;
    crop->crop.boxes = params->boxes;
    list->read.by_image = params->boxes != NULL;
    step->result_varies = kind == MOVE_PAD ? step->source_varies : list->read.by_image;
    step->fans_out = params->boxes && view_count(source) == 1 ? params->box_count : 0;
    bool fills;
    TRY(settle(fault, step, &fills));
    if (fills) {
        uint32_t *fill = map_append(list, MAP_FILL, list->format)->fill;
        for (int c = 0; c < source->channels; c++)
            fill[c] = sample_narrow((float)(params->fill[c] * type_full_scale(source->type)),
                                    source->type);
    }
    step_become_map(step);
    return PXW_OK;
}

static pxw_status read_crop(fault *fault, const void *given, step *step)
{
    pxw_crop_params params;
    TRY(read_params(fault, &crop_rows, "pxw_crop_params", given, &step->images.source, &params));
    return read_box(fault, &params, MOVE_CROP, step);
}

static pxw_status read_pad(fault *fault, const void *given, step *step)
{
    pxw_crop_params params;
    TRY(read_params(fault, &pad_rows, "pxw_crop_params", given, &step->images.source, &params));
    return read_box(fault, &params, MOVE_PAD, step);
}

static pxw_status read_flip(fault *fault, const void *given, step *step)
{
    pxw_flip_params params;
    TRY(read_params(fault, &flip_rows, "pxw_flip_params", given, &step->images.source, &params));
    map_begin(&step->rules.map, &step->images.source);
    move *flip = add_move(step, MOVE_FLIP);
    flip->flip.vertical = params.vertical;
    flip->flip.where = params.where;
    step->rules.map.read.by_image = params.where != NULL;
    step_become_map(step);
    return PXW_OK;
}

static pxw_status read_rotate(fault *fault, const void *given, step *step)
{
    pxw_rotate_params params;
    TRY(read_params(fault, &rotate_rows, "pxw_rotate_params", given, &step->images.source,
                    &params));
    map_begin(&step->rules.map, &step->images.source);
    bool quarter = step->rules.map.read.transposes = params.degrees != 180;
    add_move(step, quarter ? MOVE_TRANSPOSE : MOVE_FLIP);
    add_move(step, MOVE_FLIP)->flip.vertical = params.degrees != 270;
    step_become_map(step);
    return PXW_OK;
}

const step_type resize_step = {.read = read_resize, .reads_yuv = true};
const step_type crop_step = {.read = read_crop, .reads_yuv = true};
const step_type pad_step = {.read = read_pad, .reads_yuv = true};
const step_type flip_step = {.read = read_flip, .reads_yuv = true};
const step_type rotate_step = {.read = read_rotate, .reads_yuv = true};
