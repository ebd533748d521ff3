#include "api/steps.h"

#include "api/check.h"
#include "base/names.h"
#include "base/params.h"
#include <fenv.h>
#include <stdlib.h>

#define MAX_STEPS 4096

/* What the next step is given. */
typedef struct chain_state {
    pxw_context *context;
    const pxw_image *source;
    pxw_type type;
    int *resident_gpu;
} chain_state;

static pxw_status read_scale(chain_state *chain, const void *given, pxw_type usual_type, pass *step)
{
    pxw_scale_params params;
    pxw_scale_params_init(&params, sizeof params);
    TRY(params_read(&chain->context->devices.fault, "pxw_scale_params", &params, given));
    TRY(check_enum(chain->context, "type", params.type, PXW_TYPE_AUTO, PXW_F32));
    pxw_type type = params.type ? params.type : usual_type;
    *step = (pass){.kind = PASS_MAP, .type = type, .chain.stage_count = 1};
    scale_stage *stage = &step->chain.stage[0];
    stage->type = type;
    for (int c = 0; c < 4; c++) {
        bool used = c < chain->source->channels;
        double gain = used ? params.gain[c] : 1, offset = used ? params.offset[c] : 0;
        if (!isfinite(gain) || !isfinite(offset))
            return REFUSE(&chain->context->devices.fault, "%s[%d] must be finite",
                          isfinite(gain) ? "offset" : "gain", c);
        float addend = (float)(offset * type_full_scale(type));
        stage->factor[c] = (float)(gain * type_full_scale(type) / type_full_scale(chain->type));
        if (isinf(stage->factor[c]) || isinf(addend))
            return REFUSE(&chain->context->devices.fault, "%s[%d] is too large for a float",
                          isinf(addend) ? "offset" : "gain", c);
        stage->addend[c] = addend == 0 ? -0.0F : addend;
        step->chain.copied[c] = stage->factor[c] == 1 && addend == 0 && type == chain->type;
    }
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

pxw_status steps_check_key(pxw_context *context, pxw_key key, pixel_format format)
{
    TRY(check_enum(context, "key", key, PXW_KEY_LUMINANCE, PXW_KEY_ALPHA));
    if (key == PXW_KEY_ALPHA && !format_has_alpha(format))
        return REFUSE(&context->devices.fault,
                      "the key is alpha, but the image has no alpha channel");
    return PXW_OK;
}

static pxw_status check_spans(pxw_context *context, const pxw_sort_params *params)
{
    if (params->threshold && !(params->low <= params->high))
        return REFUSE(&context->devices.fault, "threshold: low (%g) must be at most high (%g)",
                      params->low, params->high);
    if (!params->threshold && (params->low != 0 || params->high != 1))
        return REFUSE(&context->devices.fault, "low and high need threshold to be true");
    if (params->invert && !params->threshold && !params->mask)
        return REFUSE(&context->devices.fault, "invert needs a threshold or a mask");
    if (!(params->edges >= 0))
        return REFUSE(&context->devices.fault, "edges is %g, but must be 0 or more", params->edges);
    if (!(params->jitter >= 0 && params->jitter <= 1))
        return REFUSE(&context->devices.fault, "jitter is %g, but must be from 0 to 1",
                      params->jitter);
    if (params->jitter > 0 && params->length == 0)
        return REFUSE(&context->devices.fault, "jitter needs a length");
    if (!(params->skip >= 0 && params->skip <= 1))
        return REFUSE(&context->devices.fault, "skip is %g, but must be from 0 to 1", params->skip);
    return PXW_OK;
}

static pxw_status check_sort(const chain_state *chain, const pxw_sort_params *params)
{
    pxw_context *context = chain->context;
    TRY(steps_check_key(context, params->key, view_format(chain->source)));
    TRY(check_enum(context, "along", params->along, PXW_ALONG_IMAGE, PXW_ALONG_ANGLE));
    TRY(check_enum(context, "nan", params->nan, PXW_NAN_LAST, PXW_NAN_KEEP));
    if (params->along == PXW_ALONG_ANGLE && !isfinite(params->degrees))
        return REFUSE(&context->devices.fault, "degrees must be finite");
    if (params->along != PXW_ALONG_ANGLE && params->degrees != 0)
        return REFUSE(&context->devices.fault, "degrees needs along to be PXW_ALONG_ANGLE");
    if (params->key != PXW_KEY_LUMINANCE && (params->key_image || params->each_channel))
        return REFUSE(&context->devices.fault, "key cannot be chosen together with %s",
                      params->key_image ? "key_image" : "each_channel");
    return check_spans(context, params);
}

static pxw_status read_guide(chain_state *chain, const char *name, const pxw_image *given,
                             pxw_image *guide)
{
    const pxw_image *source = chain->source;
    if (!given)
        return PXW_OK;
    TRY(check_view(chain->context, name, given, chain->resident_gpu));
    if (given->width != source->width || given->height != source->height)
        return REFUSE(&chain->context->devices.fault,
                      "the %s has the size %dx%d, but the image has %dx%d", name, given->width,
                      given->height, source->width, source->height);
    if (view_count(given) != 1 && view_count(given) != view_count(source))
        return REFUSE(&chain->context->devices.fault,
                      "the %s has a count of %d, but the source has %d", name, view_count(given),
                      view_count(source));
    *guide = *given;
    return PXW_OK;
}

static pxw_status read_sort(chain_state *chain, const void *given, pass *step)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    TRY(params_read(&chain->context->devices.fault, "pxw_sort_params", &params, given));
    TRY(check_sort(chain, &params));
    bool each_channel = params.each_channel && chain->source->channels > 1;
    *step = (pass){.kind = each_channel ? PASS_SORT_CHANNELS : PASS_SORT, .type = chain->type};
    sort_job *sort = &step->sort;
    TRY(read_guide(chain, "key_image", params.key_image, &sort->key_image));
    TRY(read_guide(chain, "mask", params.mask, &sort->mask));

    pixel_format own = {chain->type, each_channel ? 1 : chain->source->channels};
    key_order order = {params.descending, params.nan == PXW_NAN_FIRST};
    sort->key =
        key_rule_make(params.key, params.key_image ? view_format(params.key_image) : own, order);
    sort->lines = lines_along(&params, chain->source);
    sort->spans = spans_of(&params, chain->type, &sort->key);
    return PXW_OK;
}

static pxw_status read_each(chain_state *chain, const pxw_plan_params *params, pxw_type final_type,
                            schedule *schedule)
{
    size_t last_scale = 0;
    for (size_t i = 0; i < params->step_count; i++)
        last_scale = params->steps[i].kind == PXW_STEP_SCALE ? i : last_scale;
    for (size_t i = 0; i < params->step_count; i++) {
        const pxw_step *given = &params->steps[i];
        pass *step = &schedule->pass[schedule->count++];
        pxw_type usual_type = i == last_scale && final_type ? final_type : chain->type;
        TRY(check_enum(chain->context, "a step's kind", given->kind, PXW_STEP_SCALE,
                       PXW_STEP_SORT));
        TRY(given->kind == PXW_STEP_SCALE ? read_scale(chain, given->params, usual_type, step)
                                          : read_sort(chain, given->params, step));
        chain->type = step->type;
    }
    if (final_type && chain->type != final_type)
        return REFUSE(&chain->context->devices.fault,
                      "destination has the type %s, but the result has %s", type_name(final_type),
                      type_name(chain->type));
    return PXW_OK;
}

pxw_status steps_read(pxw_context *context, const pxw_plan_params *params, const pxw_image *source,
                      pxw_type final_type, schedule *schedule, int *resident_gpu)
{
    *schedule = (struct schedule){0};
    if (params->step_count > MAX_STEPS)
        return REFUSE(&context->devices.fault, "step_count is %zu, but must be at most %d",
                      params->step_count, MAX_STEPS);
    if (params->step_count > 0 && !params->steps)
        return REFUSE(&context->devices.fault, "steps is NULL");
    schedule->pass = malloc((params->step_count + 1) * sizeof *schedule->pass);
    if (!schedule->pass)
        return FAIL(&context->devices.fault, PXW_ERROR_MEMORY, "out of memory for a plan");

    /* Factors and bounds must not depend on the caller's rounding mode or flush-to-zero. */
    fenv_t callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    chain_state chain = {context, source, source->type, resident_gpu};
    pxw_status status = read_each(&chain, params, final_type, schedule);
    (void)fesetenv(&callers);
    return status;
}
