#include "base/geometry.h"

#include "base/view.h"

static placement whole(int32_t length)
{
    return (placement){length, 0, length, 0, 1};
}

static int64_t clamped(int64_t value, int64_t most)
{
    return value < 0 ? 0 : value < most ? value : most;
}

static placement cropped(placement old, int64_t at, int32_t length)
{
    int64_t first = clamped(old.first - at, length), end = clamped(old.end - at, length);
    if (first == end)
        return (placement){length, .direction = 1};
    return (placement){length, (int32_t)first, (int32_t)end,
                       placed_from(&old, (int32_t)(first + at)), old.direction};
}

static placement flipped(placement old)
{
    return (placement){old.length, old.length - old.end, old.length - old.first,
                       placed_from(&old, old.end - 1), -old.direction};
}

static int64_t centred_at(int32_t length, int32_t wanted, pxw_halves halves)
{
    int32_t spare = length - wanted;
    return halves == PXW_HALVES_EVEN && spare > 0 ? (int64_t)rint(spare / 2.0) : spare / 2;
}

static pxw_status check_size(fault *fault, const char *name, double width, double height)
{
    if (width * height > INT32_MAX)
        return REFUSE(fault, "%s gives %.0fx%.0f, which is more than 2^31 - 1 pixels", name, width,
                      height);
    return PXW_OK;
}

static pxw_status resize(fault *fault, const move *move, geometry *it)
{
    int64_t width = it->x.after.length, height = it->y.after.length;
    pxw_size fit = move->resize.fit, cover = move->resize.cover;
    double across = move->resize.to.width, down = move->resize.to.height, by = move->resize.by;
    if (fit.width > 0)
        by = fmin(fit.width / (double)width, fit.height / (double)height);
    if (by > 0) {
        across = fmax(rint((double)width * by), 1);
        down = fmax(rint((double)height * by), 1);
    } else if (cover.width > 0) {
        bool wide = cover.width * height >= cover.height * width;
        int64_t other = wide ? height * cover.width / width : width * cover.height / height;
        across = wide ? cover.width : (double)other;
        down = wide ? (double)other : cover.height;
    }
    if (move->resize.no_enlarge && (across > (double)width || down > (double)height))
        across = (double)width, down = (double)height;
    TRY(check_size(fault,
                   fit.width     ? "fit"
                   : by > 0      ? "by"
                   : cover.width ? "cover"
                                 : "the size",
                   across, down));
    it->x = (axis_map){it->x.after, (int32_t)across, whole((int32_t)across)};
    it->y = (axis_map){it->y.after, (int32_t)down, whole((int32_t)down)};
    return PXW_OK;
}

static pxw_status crop(fault *fault, const move *move, int32_t index, geometry *it)
{
    pxw_box box = move->crop.boxes ? move->crop.boxes[index] : move->crop.box;
    int32_t width = it->x.after.length, height = it->y.after.length;
    if (box.width < 1 || box.height < 1)
        return REFUSE(fault, "boxes[%d] has the size %dx%d, but must be at least 1x1", index,
                      box.width, box.height);
    if (move->kind == MOVE_PAD) {
        box.width = box.width > width ? box.width : width;
        box.height = box.height > height ? box.height : height;
    }
    TRY(check_size(fault, move->crop.boxes ? "one of boxes" : "the size", box.width, box.height));
    bool placed = move->crop.placed || move->crop.boxes;
    pxw_halves halves = move->crop.halves;
    it->x.after =
        cropped(it->x.after, placed ? box.x : centred_at(width, box.width, halves), box.width);
    it->y.after =
        cropped(it->y.after, placed ? box.y : centred_at(height, box.height, halves), box.height);
    return PXW_OK;
}

static pxw_status make_move(fault *fault, const move *move, int32_t index, geometry *it)
{
    switch (move->kind) {
    case MOVE_RESIZE:
        return resize(fault, move, it);
    case MOVE_CROP:
    case MOVE_PAD:
        return crop(fault, move, index, it);
    case MOVE_FLIP:
        if (!move->flip.where || move->flip.where[index]) {
            placement *along = move->flip.vertical ? &it->y.after : &it->x.after;
            *along = flipped(*along);
        }
        break;
    case MOVE_TRANSPOSE:
        *it = (geometry){it->y, it->x};
        break;
    }
    return PXW_OK;
}

pxw_status geometry_find(fault *fault, const map_read *read, pxw_size source, int32_t index,
                         geometry *found)
{
    *found = (geometry){{whole(source.width), source.width, whole(source.width)},
                        {whole(source.height), source.height, whole(source.height)}};
    for (int i = 0; i < read->count; i++)
        TRY(make_move(fault, &read->move[i], index, found));
    return PXW_OK;
}

geometry geometry_of(const map_read *read, const pxw_image *source, int32_t index)
{
    const pxw_image *size = view_size_of(source, source->count > 1 ? index : 0);
    fault never;
    geometry found;
    (void)geometry_find(&never, read, (pxw_size){size->width, size->height}, index, &found);
    return found;
}
