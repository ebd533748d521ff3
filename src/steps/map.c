#include "steps/map.h"

#include "base/access.h"
#include "base/float_mode.h"
#include "pixel/filter.h"

/* Lists the channels that a map has to write, which may be none, and returns how many. */
static int find_touched(const map_list *list, const step_images *images, int touched[4])
{
    const pxw_image *source = &images->source, *result = &images->result;
    bool by_planes = map_only_scales(list) && !view_is_yuv(source) && !source->images;
    int count = 0;
    for (int c = 0; c < source->channels; c++)
        if (!by_planes || !map_keeps_channel(list, c) || !views_share_channel(source, result, c))
            touched[count++] = c;
    /* Stepping over some samples of packed pixels would cost more than copying them. */
    bool packed =
        count > 0 && count < source->channels && access_for_reading(source).path == ACCESS_PACKED;
    return packed ? source->channels : count;
}

static void move_channel(map_job *job, map_list *list, int to, int from)
{
    job->source.channel[to] = job->source.channel[from];
    job->destination.channel[to] = job->destination.channel[from];
    for (int i = 0; i < list->count; i++) {
        scale_stage *scale = &list->operation[i].scale;
        scale->factor[to] = scale->factor[from];
        scale->addend[to] = scale->addend[from];
        scale->in_shares[to] = scale->in_shares[from];
        scale->kept[to] = scale->kept[from];
    }
}

static pxw_status map_channels(relay *relay, map_job job, const int *channels, int count)
{
    map_list list = *job.list;
    for (int c = 0; c < count; c++)
        move_channel(&job, &list, c, channels[c]);
    for (int i = 0; i < list.count; i++)
        list.operation[i].from.channels = list.operation[i].to.channels = count;
    job.source.channels = job.destination.channels = list.format.channels = count;
    job.list = &list;
    return count > 0 ? relay_map(relay, &job) : PXW_OK;
}

static pxw_status copy_yuv(relay *relay, const pxw_image *source, const pxw_image *result)
{
    int32_t turns = source->images || result->images ? view_count(source) : 1;
    for (int32_t index = 0; index < turns; index++) {
        pxw_image one = turns > 1 ? view_image(source, index) : *source, from[2];
        pxw_image other = turns > 1 ? view_image(result, index) : *result, to[2];
        view_parts(&other, to);
        for (int p = 0, parts = view_parts(&one, from); p < parts; p++) {
            map_job copy = copy_job(&from[p], &to[p]);
            TRY(relay_map(relay, &copy));
        }
    }
    return PXW_OK;
}

static bool is_window(const axis_map *axis, bool halved)
{
    const placement *before = &axis->before, *after = &axis->after;
    return axis->count == before->length && before->direction > 0 && after->direction > 0 &&
           !placement_fills(before) && !placement_fills(after) &&
           !((before->origin + after->origin) & halved);
}

/* A crop that lies inside every image alike is just a view, which the plainer job can take. */
static pxw_status relay_moves(const step *step, relay *relay, map_job *job)
{
    const map_read *read = &job->list->read;
    geometry shape;
    IN_DEFAULT_FLOAT_MODE(shape = geometry_of(read, &job->source, 0));
    if (step->source_varies || read->by_image || read->transposes ||
        !is_window(&shape.x, job->source.yuv.half_width) ||
        !is_window(&shape.y, job->source.yuv.half_height))
        return relay_job(relay, 0, (backend_job){JOB_RESAMPLE, .map = job});
    pxw_image rows =
        view_rows(&job->source, shape.y.before.origin + shape.y.after.origin, shape.y.after.length);
    map_list list = {.decodes = job->list->decodes, .format = job->list->format};
    for (int i = 0; i < job->list->count; i++)
        if (job->list->operation[i].kind != MAP_FILL)
            list.operation[list.count++] = job->list->operation[i];
    map_job window = {
        view_columns(&rows, shape.x.before.origin + shape.x.after.origin, shape.x.after.length),
        job->destination, &list, .general_path = job->general_path};
    return relay_map(relay, &window);
}

static pxw_status relay_list(const step *step, relay *relay, const step_images *images)
{
    const map_list *list = &step->rules.map;
    if (!list->decodes && view_is_yuv(&images->source))
        return copy_yuv(relay, &images->source, &images->result);
    map_job job = {images->source, images->result, list, .general_path = relay->general_path};
    if (list->read.count > 0)
        return relay_moves(step, relay, &job);
    int touched[4] = {0}, count = relay->preparing ? 4 : find_touched(list, images, touched);
    return count >= job.source.channels ? relay_map(relay, &job)
                                        : map_channels(relay, job, touched, count);
}

static const char *name_of(map_operation_kind kind)
{
    switch (kind) {
    case MAP_DECODE_YUV:
        return "decode YUV";
    case MAP_MAKE_GRAY:
        return "make gray";
    case MAP_PICK:
        return "change channels";
    case MAP_FILL:
        return "fill";
    case MAP_DIVIDE_BY_ALPHA:
        return "divide by alpha";
    case MAP_MULTIPLY_BY_ALPHA:
        return "multiply by alpha";
    case MAP_ENCODE_YUV:
        return "encode YUV";
    case MAP_SCALE:
        break;
    }
    return "scale";
}

static const char *name_of_move(move_kind kind)
{
    switch (kind) {
    case MOVE_CROP:
        return "crop";
    case MOVE_PAD:
        return "pad";
    case MOVE_FLIP:
        return "flip";
    case MOVE_TRANSPOSE:
        return "transpose";
    case MOVE_RESIZE:
        break;
    }
    return "resize";
}

static void explain_list(FILE *out, const step *step)
{
    const map_list *list = &step->rules.map;
    const map_read *read = &list->read;
    if (list->count + read->count == 0)
        (void)fputs("copy", out);
    for (int i = 0; i < list->count + read->count; i++) {
        int move = i - list->decodes;
        (void)fprintf(out, "%s%s", i > 0 ? ", " : "",
                      move < 0             ? name_of(MAP_DECODE_YUV)
                      : move < read->count ? name_of_move(read->move[move].kind)
                                           : name_of(list->operation[i - read->count].kind));
    }
    if (!read->resizes || step->source_varies || read->by_image)
        return;
    geometry shape;
    IN_DEFAULT_FLOAT_MODE(shape = geometry_of(read, &step->images.source, 0));
    (void)fprintf(out, " (computes %dx%d of %dx%d)", shape.x.after.end - shape.x.after.first,
                  shape.y.after.end - shape.y.after.first, shape.x.count, shape.y.count);
}

static pxw_status size_of_result(fault *fault, const step *step, int32_t index, pxw_size *size)
{
    geometry shape;
    TRY(geometry_find(fault, &step->rules.map.read, *size, index, &shape));
    *size = (pxw_size){shape.x.after.length, shape.y.after.length};
    return PXW_OK;
}

static const step_type in_place_map = {.relay = relay_list, .explain = explain_list};
static const step_type moving_map = {
    .relay = relay_list, .result_size = size_of_result, .explain = explain_list};

void step_become_map(step *step)
{
    step->needs_apart = step->rules.map.read.count > 0;
    step->type = step->needs_apart ? &moving_map : &in_place_map;
    step->source_rows = step->needs_apart ? NULL : same_rows;
}

void step_make_copy(step *step, const pxw_image *source, const pxw_image *destination)
{
    step_begin(step, &in_place_map, source);
    map_begin(&step->rules.map, source);
    map_end(&step->rules.map, source, destination);
    step_become_map(step);
}

bool step_is_map(const step *step)
{
    return step->type == &in_place_map || step->type == &moving_map;
}

bool step_changes_nothing(const step *step)
{
    return step->type == &in_place_map && step->rules.map.count == 0;
}

bool step_join(step *earlier, step *later)
{
    if (!step_is_map(earlier) || !step_is_map(later) ||
        !map_join(&earlier->rules.map, &later->rules.map))
        return false;
    earlier->images.result = later->images.result;
    earlier->fans_out = later->fans_out ? later->fans_out : earlier->fans_out;
    /* Boxes that a resize has brought to one size must still be looked at on every run. */
    earlier->result_varies |= later->result_varies;
    if (later->sizes) {
        step_release(earlier);
        earlier->sizes = later->sizes;
    }
    step_become_map(earlier);
    return true;
}

const scale_stage *step_as_scale(const step *step)
{
    const map_list *list = &step->rules.map;
    bool plain = step_is_map(step) && list->count == 1 && map_only_scales(list) &&
                 !stage_shapes(&list->operation->scale, 0);
    return plain ? &list->operation->scale : NULL;
}

/* The part of a placement's input that this range of its own pixels comes from. */
static row_range placed_range(const placement *place, row_range range)
{
    int32_t first = range.first > place->first ? range.first : place->first;
    int32_t end = range.first + range.count < place->end ? range.first + range.count : place->end;
    if (first >= end)
        return (row_range){0};
    return (row_range){placed_from(place, place->direction > 0 ? first : end - 1), end - first};
}

static row_range source_range(const axis_map *axis, pxw_filter filter)
{
    row_range results = placed_range(&axis->after, (row_range){0, axis->after.length});
    if (results.count == 0)
        return results;
    axis_filter along = axis_filter_of(filter, axis->before.length, axis->count);
    int32_t first = taps_of(&along, results.first).first;
    filter_taps last = taps_of(&along, results.first + results.count - 1);
    return placed_range(&axis->before, (row_range){first, last.first + last.count - first});
}

pxw_box step_source_box(const step *step, const pxw_image *source, int32_t index)
{
    const pxw_image *size = view_size_of(source, index);
    if (step->type != &moving_map || step->fans_out > 1)
        return (pxw_box){0, 0, size->width, size->height};
    const map_read *read = &step->rules.map.read;
    geometry shape = geometry_of(read, source, index);
    row_range x = source_range(read->transposes ? &shape.y : &shape.x, read->filter);
    row_range y = source_range(read->transposes ? &shape.x : &shape.y, read->filter);
    return x.count && y.count ? (pxw_box){x.first, y.first, x.count, y.count} : (pxw_box){0};
}

int step_untouched_channels(const step *step)
{
    int touched[4];
    if (!step_is_map(step))
        return 0;
    return step->images.source.channels - find_touched(&step->rules.map, &step->images, touched);
}
