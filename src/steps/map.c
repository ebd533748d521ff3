#include "steps/map.h"

#include "base/access.h"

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

static pxw_status relay_list(const step *step, relay *relay, const step_images *images)
{
    const map_list *list = &step->rules.map;
    if (list->count == 0 && view_is_yuv(&images->source))
        return copy_yuv(relay, &images->source, &images->result);
    map_job job = {images->source, images->result, list, .general_path = relay->general_path};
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

static void explain_list(FILE *out, const step *step)
{
    const map_list *list = &step->rules.map;
    if (list->count == 0)
        (void)fputs("copy", out);
    for (int i = 0; i < list->count; i++)
        (void)fprintf(out, "%s%s", i > 0 ? ", " : "", name_of(list->operation[i].kind));
}

static const step_type map_step = {.converts = true, .relay = relay_list, .explain = explain_list};

void step_become_map(step *step)
{
    step->type = &map_step;
    step->source_rows = same_rows;
}

void step_make_copy(step *step, const pxw_image *source, const pxw_image *destination)
{
    step_begin(step, &map_step, source);
    map_begin(&step->rules.map, source);
    map_end(&step->rules.map, source, destination);
    step_become_map(step);
}

bool step_is_map(const step *step)
{
    return step->type == &map_step;
}

bool step_changes_nothing(const step *step)
{
    return step_is_map(step) && step->rules.map.count == 0 &&
           views_first_other_size(&step->images.source, &step->images.result) < 0;
}

bool step_join(step *earlier, const step *later)
{
    if (!step_is_map(earlier) || !step_is_map(later) ||
        !map_join(&earlier->rules.map, &later->rules.map))
        return false;
    earlier->images.result = later->images.result;
    return true;
}

const scale_stage *step_as_scale(const step *step)
{
    const map_list *list = &step->rules.map;
    bool plain = step_is_map(step) && list->count == 1 && map_only_scales(list) &&
                 !stage_shapes(&list->operation->scale, 0);
    return plain ? &list->operation->scale : NULL;
}

int step_untouched_channels(const step *step)
{
    int touched[4];
    if (!step_is_map(step))
        return 0;
    return step->images.source.channels - find_touched(&step->rules.map, &step->images, touched);
}
