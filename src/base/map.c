#include "base/map.h"

map_operation *map_append(map_list *list, map_operation_kind kind, pixel_format to)
{
    map_operation *added = &list->operation[list->count++];
    *added = (map_operation){.kind = kind, .from = list->format, .to = to};
    list->format = to;
    return added;
}

void map_begin(map_list *list, const pxw_image *source)
{
    list->read = (map_read){.filter = PXW_FILTER_NEAREST};
    list->count = 0;
    list->decodes = view_is_yuv(source);
    list->format = view_format(source);
    if (!list->decodes)
        return;
    yuv_decoding rule = yuv_decoding_of(source);
    if (source->channels > 1)
        map_append(list, MAP_DECODE_YUV, list->format)->decoding = rule;
    else
        map_append(list, MAP_SCALE, list->format)->scale =
            (scale_stage){{rule.luma_factor}, {rule.black}, .type = source->type};
}

void map_change_channels(map_list *list, int channels)
{
    pixel_format to = {list->format.type, channels};
    if (format_colours(list->format) > format_colours(to))
        map_append(list, MAP_MAKE_GRAY, (pixel_format){to.type, list->format.channels - 2});
    pixel_format from = list->format;
    if (from.channels == channels)
        return;
    int *pick = map_append(list, MAP_PICK, to)->pick;
    for (int c = 0; c < format_colours(to); c++)
        pick[c] = c % format_colours(from);
    if (format_has_alpha(to))
        pick[channels - 1] = format_has_alpha(from) ? from.channels - 1 : PICK_FULL_SCALE;
}

void map_scale(map_list *list, const scale_stage *scale)
{
    bool changes = false;
    for (int c = 0; c < list->format.channels; c++)
        changes |= !scale->kept[c];
    if (changes)
        map_append(list, MAP_SCALE, (pixel_format){scale->type, list->format.channels})->scale =
            *scale;
}

void map_change_type(map_list *list, pxw_type type)
{
    scale_stage scale = {.type = type};
    for (int c = 0; c < 4; c++)
        stage_set_gain(&scale, c, list->format.type, 1, 0);
    map_scale(list, &scale);
}

/* In floats, since the quotients of a faint pixel's bytes lie between bytes. */
void map_divide_by_alpha(map_list *list)
{
    map_change_type(list, PXW_F32);
    map_append(list, MAP_DIVIDE_BY_ALPHA, list->format);
}

void map_multiply_by_alpha(map_list *list)
{
    map_append(list, MAP_MULTIPLY_BY_ALPHA, list->format);
}

void map_end(map_list *list, const pxw_image *source, const pxw_image *destination)
{
    if (!view_is_yuv(destination))
        return;
    /* With nothing between two views that are coded alike, the way through RGB would only lose. */
    if (list->count == 1 && views_coded_alike(source, destination) &&
        source->type == destination->type)
        list->count = list->decodes = false;
    else
        map_append(list, MAP_ENCODE_YUV, list->format)->encoding = yuv_encoding_of(destination);
}

static const map_operation *fill_of(const map_list *list)
{
    for (int i = 0; i < list->count; i++)
        if (list->operation[i].kind == MAP_FILL)
            return &list->operation[i];
    return NULL;
}

static bool can_join(const map_list *list, const map_list *later)
{
    const map_read *read = &list->read;
    const map_operation *fill = fill_of(list), *later_fill = fill_of(later);
    if (list->count + later->count > MAX_MAP_OPERATIONS ||
        read->count + later->read.count > MAX_MOVES)
        return false;
    if (read->count > 0 && later->count > 0 &&
        later->operation[later->count - 1].kind == MAP_ENCODE_YUV)
        return false;
    /* Crops and flips can go before any operation, but a filter would not give the same bits. */
    if (later->read.resizes)
        return !read->resizes && list->count == list->decodes + (fill != NULL);
    if (later->read.transposes && read->resizes)
        return false;
    return !fill || !later_fill ||
           (fill == &list->operation[list->count - 1] &&
            memcmp(fill->fill, later_fill->fill, sizeof fill->fill) == 0);
}

bool map_join(map_list *list, const map_list *later)
{
    if (!can_join(list, later))
        return false;
    map_read *read = &list->read;
    if (later->read.resizes) {
        read->resizes = true;
        read->filter = later->read.filter;
        read->weighs_by_alpha = later->read.weighs_by_alpha;
        if (fill_of(list))
            memcpy(read->fill, list->operation[--list->count].fill, sizeof read->fill);
    }
    read->transposes ^= later->read.transposes;
    read->by_image |= later->read.by_image;
    for (int i = 0; i < later->read.count; i++)
        read->move[read->count++] = later->read.move[i];
    for (int i = 0; i < later->count; i++)
        if (later->operation[i].kind != MAP_FILL || !fill_of(list))
            list->operation[list->count++] = later->operation[i];
    list->format = later->format;
    return true;
}

bool map_only_scales(const map_list *list)
{
    for (int i = 0; i < list->count; i++)
        if (list->operation[i].kind != MAP_SCALE)
            return false;
    return list->read.count == 0;
}

bool map_keeps_channel(const map_list *list, int channel)
{
    for (int i = 0; i < list->count; i++)
        if (list->operation[i].kind != MAP_SCALE || !list->operation[i].scale.kept[channel])
            return false;
    return true;
}
