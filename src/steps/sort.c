/* Sorting pixels: from the caller's options to the rules of src/pixel. */
#include "base/access.h"
#include "base/check.h"
#include "base/params.h"
#include "base/permutation.h"
#include "steps/step.h"

#define COST_SCATTERED 1.15 /* A pixel comes from several planes, or a plane from pixels. */
#define COST_BYTEWISE 1.1   /* A GPU reaches RGB u8 with no padding in three accesses. */

ASSERT_ENDS_WITH(pxw_sort_params, permutation);

void pxw_sort_params_init(pxw_sort_params *params, size_t size)
{
    static const pxw_sort_params defaults = {.size = sizeof defaults, .high = 1, .edges = INFINITY};
    params_init(params, size, &defaults);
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

static level level_of(double share, pxw_type type)
{
    if (type_is_float(type))
        return (level){.real = (float)share};
    double whole = rint(share * (WEIGHT_SUM * type_full_scale(type)));
    return (level){.whole = (int32_t)fmin(fmax(whole, -1), INT32_MAX)};
}

static span_rule spans_of(const pxw_sort_params *params, pxw_type type, const key_rule *key)
{
    return (span_rule){
        .threshold = params->threshold,
        .masked = params->mask != NULL,
        .invert = params->invert,
        .keep_nan = params->nan == PXW_NAN_KEEP && type_is_float(key->format.type),
        .edges = params->edges < INFINITY,
        .low = level_of(params->threshold ? params->low : 0, type),
        .high = level_of(params->threshold ? params->high : 0, type),
        .edge = level_of(params->edges, type),
        .length = params->length,
        .jitter = (uint32_t)rint(params->jitter * params->length),
        .seed = params->seed,
        .skip_below = (uint64_t)rint(params->skip * 0x1p32),
    };
}

static pxw_status check_spans(fault *fault, const pxw_sort_params *params)
{
    if (params->threshold && !(params->low <= params->high))
        return REFUSE(fault, "threshold: low (%g) must be at most high (%g)", params->low,
                      params->high);
    if (!params->threshold && (params->low != 0 || params->high != 1))
        return REFUSE(fault, "low and high need threshold to be true");
    if (params->invert && !params->threshold && !params->mask)
        return REFUSE(fault, "invert needs a threshold or a mask");
    if (!(params->edges >= 0))
        return REFUSE(fault, "edges is %g, but must be 0 or more", params->edges);
    if (!(params->jitter >= 0 && params->jitter <= 1))
        return REFUSE(fault, "jitter is %g, but must be from 0 to 1", params->jitter);
    if (params->jitter > 0 && params->length == 0)
        return REFUSE(fault, "jitter needs a length");
    if (!(params->skip >= 0 && params->skip <= 1))
        return REFUSE(fault, "skip is %g, but must be from 0 to 1", params->skip);
    return PXW_OK;
}

static pxw_status check_sort(fault *fault, const pxw_sort_params *params, pixel_format format)
{
    TRY(check_key(fault, params->key, format));
    TRY(check_enum(fault, "along", params->along, PXW_ALONG_IMAGE, PXW_ALONG_ANGLE));
    TRY(check_enum(fault, "nan", params->nan, PXW_NAN_LAST, PXW_NAN_KEEP));
    if (params->along == PXW_ALONG_ANGLE && !isfinite(params->degrees))
        return REFUSE(fault, "degrees must be finite");
    if (params->along != PXW_ALONG_ANGLE && params->degrees != 0)
        return REFUSE(fault, "degrees needs along to be PXW_ALONG_ANGLE");
    if (params->key != PXW_KEY_LUMINANCE && (params->key_image || params->each_channel))
        return REFUSE(fault, "key cannot be chosen together with %s",
                      params->key_image ? "key_image" : "each_channel");
    if (params->permutation && params->each_channel)
        return REFUSE(fault, "permutation cannot be had with each_channel, which parts pixels");
    if ((uintptr_t)params->permutation % sizeof *params->permutation != 0)
        return REFUSE(fault, "permutation must be aligned to 4 bytes");
    return check_spans(fault, params);
}

static pxw_status read_guide(fault *fault, const char *name, const pxw_image *given,
                             pxw_image *guide)
{
    if (given) {
        TRY(check_shape(fault, name, given));
        *guide = *given;
    }
    return PXW_OK;
}

static pxw_status read_sort(fault *fault, const void *given, step *step)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    TRY(params_read(fault, "pxw_sort_params", &params, given));
    backend_job *job = &step->job;
    pixel_format format = view_format(&job->source);
    TRY(check_sort(fault, &params, format));
    TRY(read_guide(fault, "key_image", params.key_image, &job->key_image));
    TRY(read_guide(fault, "mask", params.mask, &job->mask));
    if (params.permutation)
        job->permutation = view_of_indices(&job->source, params.permutation);

    job->kind = JOB_SORT;
    job->each_channel = params.each_channel && format.channels > 1;
    format.channels = job->each_channel ? 1 : format.channels;
    job->key = key_rule_make(params.key, params.key_image ? view_format(params.key_image) : format,
                             (key_order){params.descending, params.nan == PXW_NAN_FIRST});
    job->lines = lines_along(&params, &job->source);
    job->spans = spans_of(&params, format.type, &job->key);

    step->layout = job->each_channel ? PXW_PLANAR : PXW_LAYOUT_AUTO;
    step->writes_early = job->each_channel;
    /* The hash behind jitter and skip depends on a row's number, as an index does. */
    step->needs_image = !lines_are_rows(&job->lines) || params.key_image || params.mask ||
                        job->spans.jitter || job->spans.skip_below || params.permutation;
    return PXW_OK;
}

static void explain_sort(FILE *out, const backend_job *job)
{
    const line_set *lines = &job->lines;
    (void)fprintf(out, "sort %s%s%s%s", job->each_channel ? "each channel of " : "",
                  spans_divide_lines(&job->spans) ? "spans in " : "",
                  lines->whole   ? "the image"
                  : lines->slope ? "slanted lines"
                  : lines->steep ? "columns"
                                 : "rows",
                  job->permutation.channels > 0 ? ", once more for the permutation" : "");
}

static double cost_in_layout(const backend_job *job)
{
    const pxw_image *source = &job->source;
    pxw_layout layout = access_layout(source);
    if (job->each_channel)
        return layout == PXW_PLANAR ? 1 : COST_SCATTERED;
    if (type_size(source->type) > 1)
        return layout == PXW_PLANAR ? COST_SCATTERED : 1;
    return source->memory == PXW_CUDA && source->channels == 3 && layout != PXW_PADDED
               ? COST_BYTEWISE
               : 1;
}

const step_type sort_step = {.read = read_sort,
                             .guide_names = {"key_image", "mask"},
                             .by_product_name = "permutation",
                             .explain = explain_sort,
                             .layout_cost = cost_in_layout};
