/* From a sort's options to its lines, straight or curved. */
#include "base/check.h"
#include "steps/sort.h"

enum {
    MAX_SHIFT = 4096,
    MAX_WAVE_PERIOD = 65536
};

static bool is_round(pxw_along along)
{
    return along >= PXW_ALONG_RAYS;
}

static pxw_status check_round(fault *fault, const pxw_sort_params *params)
{
    if (!(fabs(params->center_x - 0.5) <= 1.5 && fabs(params->center_y - 0.5) <= 1.5))
        return REFUSE(fault, "center is %g,%g, but each must be from -1 to 2", params->center_x,
                      params->center_y);
    if (!is_round(params->along) && (params->center_x != 0.5 || params->center_y != 0.5))
        return REFUSE(fault, "center needs rays, circles or a spiral");
    if (params->seam < 0 || params->seam > 1)
        return REFUSE(fault, "seam is %g, but must be from 0 to 1", params->seam);
    if (params->along != PXW_ALONG_CIRCLES && !isnan(params->seam))
        return REFUSE(fault, "seam needs circles");
    return PXW_OK;
}

static pxw_status check_shifts(fault *fault, const pxw_sort_params *params)
{
    bool waves = params->wave_period != 0 || params->wave_size != 0;
    bool parallel = params->along != PXW_ALONG_IMAGE && !is_round(params->along);
    if (params->wave_size < 0 || params->wave_size > MAX_SHIFT)
        return REFUSE(fault, "wave_size is %d, but must be from 0 to %d", params->wave_size,
                      MAX_SHIFT);
    if (waves && (params->wave_period < 2 || params->wave_period > MAX_WAVE_PERIOD))
        return REFUSE(fault, "wave_period is %d, but must be from 2 to %d", params->wave_period,
                      MAX_WAVE_PERIOD);
    if (waves && !parallel)
        return REFUSE(fault, "a wave needs rows, columns or an angle");
    if (params->bend_by < -MAX_SHIFT || params->bend_by > MAX_SHIFT)
        return REFUSE(fault, "bend_by is %d, but must be from -%d to %d", params->bend_by,
                      MAX_SHIFT, MAX_SHIFT);
    if (params->bend_by != 0 && !params->bend)
        return REFUSE(fault, "bend_by needs a bend map");
    if (params->bend && !parallel && params->along != PXW_ALONG_CIRCLES)
        return REFUSE(fault, "bend needs rows, columns, an angle or circles");
    return PXW_OK;
}

static line_set lines_along(const pxw_sort_params *params, const pxw_image *image)
{
    line_set lines = {image->width, image->height, .whole = params->along == PXW_ALONG_IMAGE};
    double degrees = params->along == PXW_ALONG_ANGLE     ? fmod(params->degrees, 360)
                     : params->along == PXW_ALONG_COLUMNS ? 270
                                                          : 0;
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
    curve_rule curve = {params->along == PXW_ALONG_RAYS      ? CURVE_RAYS
                        : params->along == PXW_ALONG_CIRCLES ? CURVE_CIRCLES
                                                             : CURVE_SPIRAL,
                        width, height, .center_x = (int32_t)rint(2 * params->center_x * width),
                        .center_y = (int32_t)rint(2 * params->center_y * height)};
    point farthest = offset_from_center(&curve, (point){curve.center_x < width ? width - 1 : 0,
                                                        curve.center_y < height ? height - 1 : 0});
    int32_t steps = major_and_minor(farthest).x / 2;
    curve.ray_steps = steps > 0 ? steps : 1;
    curve.line_count = curve.kind == CURVE_RAYS ? 8 * curve.ray_steps : ring_of(farthest) + 1;
    if (curve.kind == CURVE_CIRCLES) {
        curve.own_seams = (bool)isnan(params->seam);
        curve.seam =
            curve.own_seams ? params->seed : (uint32_t)rint(params->seam * (1 << TURN_BITS));
    }
    return curve;
}

static curve_rule curve_of(const pxw_sort_params *params, const line_set *lines)
{
    curve_rule curve = is_round(params->along) ? round_curve(params, lines->width, lines->height)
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

pxw_status read_lines(fault *fault, const pxw_sort_params *params, step *step)
{
    TRY(check_enum(fault, "along", params->along, PXW_ALONG_IMAGE, PXW_ALONG_SPIRAL));
    if (params->along == PXW_ALONG_ANGLE && !isfinite(params->degrees))
        return REFUSE(fault, "degrees must be finite");
    if (params->along != PXW_ALONG_ANGLE && params->degrees != 0)
        return REFUSE(fault, "degrees needs along to be PXW_ALONG_ANGLE");
    TRY(check_round(fault, params));
    TRY(check_shifts(fault, params));
    backend_job *job = &step->job;
    job->lines = lines_along(params, &job->source);
    if (!is_round(params->along) && params->wave_period == 0 && !params->bend)
        return PXW_OK;

    int32_t longer_side = major_and_minor((point){job->source.width, job->source.height}).x;
    if (longer_side > MAX_CURVE_SIDE)
        return REFUSE(fault, "curved lines need at most %d pixels a side, but the image has %d",
                      MAX_CURVE_SIDE, longer_side);
    job->curve = curve_of(params, &job->lines);
    job->table.longest = longer_side; /* A guess, for choosing the device. */
    step->new_bend = params->bend_by != 0 && !params->same_bend;
    return read_guide(fault, "bend", params->bend, &step->bend);
}
