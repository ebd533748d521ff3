/* Sorting pixels: from the caller's options to the rules of src/pixel. */
#include "steps/sort.h"
#include "base/access.h"
#include "options/params.h"

#define COST_SCATTERED 1.15 /* A pixel comes from several planes, or a plane from pixels. */
#define COST_BYTEWISE 1.1   /* A GPU reaches RGB u8 with no padding in three accesses. */

static span_rule spans_of(const pxw_sort_params *params, pxw_type type, const key_rule *key)
{
    return (span_rule){
        .keep_nan = params->nan == PXW_NAN_KEEP && type_is_float(key->format.type),
        .edges = params->edges < INFINITY,
        .edge = level_of(params->edges, type),
        .length = params->length,
        .jitter = (uint32_t)rint(params->jitter * params->length),
        .seed = params->seed,
        .grain = params->grain,
        .min_length = params->min_length,
        .left_out = 65536 - (uint32_t)rint(params->amount * 65536),
        .skip_below = (uint64_t)rint(params->skip * 0x1p32),
    };
}

/* A back end applies a threshold and a mask as it sorts, which spares the pass that draws them. */
static void select_within_sort(const pxw_sort_params *params, pxw_type type, span_rule *spans)
{
    spans->threshold = params->threshold;
    spans->masked = params->mask != NULL;
    spans->invert = params->invert;
    spans->low = level_of(params->low, type);
    spans->high = level_of(params->high, type);
}

/* A sort moves samples bit for bit, so indices can pass for gray floats. */
static pxw_image view_of_indices(const pxw_image *like, uint32_t *indices)
{
    pxw_image shape = *like;
    shape.channels = 1;
    shape.type = PXW_F32;
    shape.memory = like->memory == PXW_CUDA ? PXW_CUDA : PXW_HOST;
    return view_dense(&shape, PXW_INTERLEAVED, indices);
}

static pxw_status read_sort(fault *fault, const void *given, step *step)
{
    step_images *images = &step->images;
    sort_rules *rules = &step->rules.sort;
    pxw_sort_params params;
    TRY(read_sort_params(fault, given, &images->source, &params));
    TRY(read_guide(fault, "key_image", params.key_image, &images->guide[GUIDE_KEY_IMAGE]));
    TRY(read_masks(fault, &params, step));
    TRY(read_lines(fault, &params, step));
    if (params.permutation)
        images->by_product = view_of_indices(&images->source, params.permutation);

    pixel_format format = view_format(&images->source);
    rules->each_channel = params.each_channel && format.channels > 1;
    rules->parts = rules->each_channel ? view_channels_but_alpha(&images->source) : 1;
    format.channels = rules->each_channel ? 1 : format.channels;
    rules->key = key_rule_for_order(
        key_rule_make(params.key, params.key_image ? view_format(params.key_image) : format,
                      (key_order){params.descending, params.nan == PXW_NAN_FIRST}));
    rules->spans = spans_of(&params, format.type, &rules->key);
    bool draws_all = params.percentiles || params.select_count > 0 ||
                     (params.threshold && params.grain > 1) || (params.invert && params.protect);
    if (draws_all)
        rules->selection = selection_of(&params, format);
    else
        select_within_sort(&params, format.type, &rules->spans);
    rules->draws_mask = draws_all || params.protect || params.soft;
    rules->soft = params.soft;
    rules->mix = params.mix;
    rules->weights = (mix_weights){(float)(1 - params.mix), (float)params.mix};

    step->layout = rules->each_channel ? PXW_PLANAR : PXW_LAYOUT_AUTO;
    step->writes_early = rules->each_channel;
    /* The hash behind jitter and skip depends on a row's number, as an index does. */
    bool needs_image = !lines_are_rows(&rules->lines) || rules->curve.kind != CURVE_NONE ||
                       params.key_image || params.mask || params.protect || params.percentiles ||
                       params.grain > 1 || rules->spans.jitter || rules->spans.skip_below ||
                       params.permutation;
    step->source_rows = needs_image ? NULL : same_rows;
    return PXW_OK;
}

static const char *name_of_lines(const sort_rules *rules)
{
    const line_set *lines = &rules->lines;
    switch (rules->curve.kind) {
    case CURVE_SHIFTED:
        return "waved or bent lines";
    case CURVE_RAYS:
        return "rays";
    case CURVE_CIRCLES:
        return "circles";
    case CURVE_SPIRAL:
        return "a spiral";
    case CURVE_FLOW:
        return "traced strokes";
    case CURVE_NONE:
        break;
    }
    return lines->whole   ? "the image"
           : lines->slope ? "slanted lines"
           : lines->steep ? "columns"
                          : "rows";
}

static void explain_sort(FILE *out, const step *step)
{
    const sort_rules *rules = &step->rules.sort;
    bool masks = rules->draws_mask;
    (void)fprintf(out, "%ssort %s%s%s%s%s%s", masks ? "draw a mask, and " : "",
                  rules->each_channel ? "each channel of " : "",
                  masks || spans_divide_lines(&rules->spans) ? "spans in " : "",
                  name_of_lines(rules), rules->curve.kind ? ", straightened through a table" : "",
                  step->images.by_product.channels > 0 ? ", with the permutation" : "",
                  rules->mix < 1 ? ", and mix" : "");
}

static double cost_in_layout(const step *step)
{
    const pxw_image *source = &step->images.source;
    pxw_layout layout = access_layout(source);
    if (step->rules.sort.each_channel)
        return layout == PXW_PLANAR ? 1 : COST_SCATTERED;
    if (type_size(source->type) > 1)
        return layout == PXW_PLANAR ? COST_SCATTERED : 1;
    return source->memory == PXW_CUDA && source->channels == 3 && layout != PXW_PADDED
               ? COST_BYTEWISE
               : 1;
}

const step_type sort_step = {.read = read_sort,
                             .guide_names = {"mask", "protect", [GUIDE_KEY_IMAGE] = "key_image"},
                             .by_product_name = "permutation",
                             .table_name = "curve",
                             .table_input_name = "bend map",
                             .relay = relay_sort,
                             .fill_table = fill_curve_table,
                             .inherits_table = inherits_curve_table,
                             .explain = explain_sort,
                             .layout_cost = cost_in_layout};
