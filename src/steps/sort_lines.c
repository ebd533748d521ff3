/* From a sort's options to its lines, straight or curved. */
#include "pixel/flow.h"
#include "steps/guides.h"
#include "steps/sort.h"

#define COST_OF_TABLE 7.0

static line_set lines_along(const pxw_sort_params *params, const pxw_image *image)
{
    line_set lines = {image->width, image->height, .whole = params->along == PXW_ALONG_IMAGE};
    double degrees = fmod(traits_of_along(params->along).degrees + params->degrees, 360);
    degrees += degrees < 0 ? 360 : 0;
    double radians = degrees * (M_PI / 180);
    lines.steep = (degrees > 45 && degrees < 135) || (degrees > 225 && degrees < 315);
    lines.backward = lines.steep ? degrees < 180 : cos(radians) < 0;
    lines.slope =
        (int32_t)rint(lines.steep ? 65536 * cos(radians) / sin(radians) : 65536 * tan(radians));
    return lines;
}

static curve_rule round_curve(const pxw_sort_params *params, int32_t width, int32_t height)
{
    curve_rule curve = {traits_of_along(params->along).curve, width, height,
                        .center_x = (int32_t)rint(2 * params->center_x * width),
                        .center_y = (int32_t)rint(2 * params->center_y * height)};
    point farthest = offset_from_center(&curve, (point){curve.center_x < width ? width - 1 : 0,
                                                        curve.center_y < height ? height - 1 : 0});
    int32_t steps = major_and_minor(farthest).x / 2;
    curve.ray_steps = steps > 0 ? steps : 1;
    curve.line_count = curve.kind == CURVE_RAYS ? 8 * curve.ray_steps : ring_of(farthest) + 1;
    if (curve.kind == CURVE_CIRCLES) {
        curve.own_seams = (bool)isnan(params->seam);
        curve.grain = curve.own_seams ? params->grain : 1;
        curve.seam =
            curve.own_seams ? params->seed : (uint32_t)rint(params->seam * (1 << TURN_BITS));
    }
    return curve;
}

static curve_rule curve_of(const pxw_sort_params *params, const line_set *lines)
{
    curve_rule curve = traits_of_along(params->along).round
                           ? round_curve(params, lines->width, lines->height)
                           : (curve_rule){CURVE_SHIFTED,
                                          lines->width,
                                          lines->height,
                                          lines->slope,
                                          lines->steep,
                                          lines->backward,
                                          .first_line = lines_first(lines),
                                          .line_count = lines_count(lines)};
    curve.wave_size = params->wave_size;
    curve.wave_period = params->wave_period;
    curve.bend_by = params->bend_by;
    curve.first_line -= curve.wave_size - (curve.bend_by < 0 ? curve.bend_by : 0);
    curve.line_count += 2 * curve.wave_size + distance_of(curve.bend_by);
    return curve;
}

static curve_table lay_out_table(const curve_rule *curve, arena *arena)
{
    curve_table table;
    table.places =
        arena_take(arena, (size_t)curve->width * (size_t)curve->height * sizeof(uint32_t));
    table.starts = arena_take(arena, ((size_t)curve->line_count + 1) * sizeof(uint32_t));
    return table;
}

static curve_table table_of_curve(const step *step)
{
    return lay_out_table(&step->rules.sort.curve, &(arena){.memory = step->table.memory});
}

pxw_status fill_curve_table(step *step, relay *relay, const pxw_image *bend)
{
    sort_rules *rules = &step->rules.sort;
    curve_job job = {*bend, rules->curve, table_of_curve(step), .longest = &rules->longest};
    TRY(relay_fitting(relay, 1, &step->images.source, &job.bend));
    return relay_job(relay, 0, (backend_job){JOB_CURVE, .curve = &job});
}

static straightening through_table(const curve_rule *curve, curve_table table, int32_t longest,
                                   int32_t grain)
{
    line_set listed = {longest, curve->line_count, .listed = true,
                       .first_listed = curve->first_line, .starts = table.starts};
    line_set whole = {curve->width * curve->height, 1, .whole = true};
    return (straightening){table.places, curve->kind == CURVE_SPIRAL ? whole : listed, grain};
}

static pxw_status find_brightness(relay *relay, const pxw_image *source, flow_map *flow)
{
    pxw_image means = *source;
    TRY(relay_cell_means(relay, flow->rule.cell, false, &means));
    map_list list;
    map_begin(&list, &means);
    map_change_type(&list, PXW_U16);
    map_change_channels(&list, 1);
    pxw_image shape = mask_shape(&means);
    shape.type = PXW_U16;
    map_job job = {means, relay_take(relay, &shape, PXW_INTERLEAVED), .list = &list};
    flow->brightness = job.destination.channel[0].data;
    return relay_map(relay, &job);
}

pxw_status relay_curve(const step *step, relay *relay, int slot, const pxw_image *source,
                       straightening *curve)
{
    const sort_rules *rules = &step->rules.sort;
    if (rules->curve.kind != CURVE_FLOW) {
        *curve =
            through_table(&rules->curve, table_of_curve(step), rules->longest, rules->spans.grain);
        return PXW_OK;
    }
    flow_map flow = {.rule = flow_rule_make((point){source->width, source->height},
                                            rules->spans.grain, rules->spans.seed)};
    curve_job job = {
        .curve = {CURVE_FLOW, source->width, source->height, .line_count = flow.rule.line_count},
        .flow = &flow};
    job.table = lay_out_table(&job.curve, &relay->scratch);
    /* The lanes of one stroke draw their lots together. */
    *curve = through_table(&job.curve, job.table, flow.rule.longest, flow.rule.lanes);
    arena before = relay->scratch;
    TRY(find_brightness(relay, source, &flow));
    TRY(relay_job(relay, slot, (backend_job){JOB_CURVE, .curve = &job}));
    relay->scratch = before;
    return PXW_OK;
}

bool inherits_curve_table(step *step, const struct step *earlier)
{
    sort_rules *rules = &step->rules.sort;
    if (rules->new_bend ||
        memcmp(&rules->curve, &earlier->rules.sort.curve, sizeof rules->curve) != 0)
        return false;
    rules->longest = earlier->rules.sort.longest;
    return true;
}

pxw_status read_lines(fault *fault, const pxw_sort_params *params, step *step)
{
    const pxw_image *source = &step->images.source;
    sort_rules *rules = &step->rules.sort;
    rules->lines = lines_along(params, source);
    if (!traits_of_along(params->along).curve && params->wave_period == 0 && !params->bend)
        return PXW_OK;

    int32_t longer_side = major_and_minor((point){source->width, source->height}).x;
    if (longer_side > MAX_CURVE_SIDE)
        return REFUSE(fault, "curved lines need at most %d pixels a side, but the image has %d",
                      MAX_CURVE_SIDE, longer_side);
    if (params->along == PXW_ALONG_FLOW) {
        rules->curve.kind = CURVE_FLOW;
        step->image_by_image = true;
        return PXW_OK;
    }
    rules->curve = curve_of(params, &rules->lines);
    rules->longest = longer_side; /* A guess, for choosing the device. */
    rules->new_bend = params->bend_by != 0 && !params->same_bend;
    arena measured = {0};
    lay_out_table(&rules->curve, &measured);
    step->table = (step_table){.size = measured.used, .cost = COST_OF_TABLE};
    return read_guide(fault, "bend", params->bend, &step->table.input);
}
