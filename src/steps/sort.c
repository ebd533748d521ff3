/* Sorting pixels: from the caller's options to the rules of src/pixel. */
#include "steps/sort.h"
#include "base/access.h"
#include "base/check.h"
#include "base/params.h"

#define COST_SCATTERED 1.15 /* A pixel comes from several planes, or a plane from pixels. */
#define COST_BYTEWISE 1.1   /* A GPU reaches RGB u8 with no padding in three accesses. */

ASSERT_ENDS_WITH(pxw_sort_params, unused);

void pxw_sort_params_init(pxw_sort_params *params, size_t size)
{
    static const pxw_sort_params defaults = {.size = sizeof defaults,
                                             .high = 1,
                                             .edges = INFINITY,
                                             .center_x = 0.5,
                                             .center_y = 0.5,
                                             .seam = NAN,
                                             .amount = 1,
                                             .high_percent = 100};
    params_init(params, size, &defaults);
}

static span_rule spans_of(const pxw_sort_params *params, pxw_type type, const key_rule *key)
{
    return (span_rule){
        .keep_nan = params->nan == PXW_NAN_KEEP && type_is_float(key->format.type),
        .edges = params->edges < INFINITY,
        .edge = level_of(params->edges, type),
        .length = params->length,
        .jitter = (uint32_t)rint(params->jitter * params->length),
        .seed = params->seed,
        .min_length = params->min_length,
        .left_out = 65536 - (uint32_t)rint(params->amount * 65536),
        .skip_below = (uint64_t)rint(params->skip * 0x1p32),
    };
}

/* A back end applies a threshold and a mask as it sorts, which spares the pass that draws them. */
static void select_within_sort(const pxw_sort_params *params, backend_job *job)
{
    job->selection.bands = 0;
    job->spans.threshold = params->threshold;
    job->spans.masked = params->mask != NULL;
    job->spans.invert = params->invert;
    job->spans.low = level_of(params->low, job->source.type);
    job->spans.high = level_of(params->high, job->source.type);
}

static pxw_status check_spans(fault *fault, const pxw_sort_params *params)
{
    if (!(params->edges >= 0))
        return REFUSE(fault, "edges is %g, but must be 0 or more", params->edges);
    if (!(params->jitter >= 0 && params->jitter <= 1))
        return REFUSE(fault, "jitter is %g, but must be from 0 to 1", params->jitter);
    if (params->jitter > 0 && params->length == 0)
        return REFUSE(fault, "jitter needs a length");
    if (!(params->skip >= 0 && params->skip <= 1))
        return REFUSE(fault, "skip is %g, but must be from 0 to 1", params->skip);
    if (!(params->amount >= 0 && params->amount <= 1))
        return REFUSE(fault, "amount is %g, but must be from 0 to 1", params->amount);
    return PXW_OK;
}

static pxw_status check_sort(fault *fault, const pxw_sort_params *params, pixel_format format)
{
    TRY(check_key(fault, "key", params->key, format));
    TRY(check_enum(fault, "nan", params->nan, PXW_NAN_LAST, PXW_NAN_KEEP));
    if (params->key != PXW_KEY_LUMINANCE && (params->key_image || params->each_channel))
        return REFUSE(fault, "key cannot be chosen together with %s",
                      params->key_image ? "key_image" : "each_channel");
    if (params->select_count > 0 && params->each_channel)
        return REFUSE(fault, "select contradicts each_channel, which parts pixels");
    if (params->permutation && params->each_channel)
        return REFUSE(fault, "permutation cannot be had with each_channel, which parts pixels");
    if ((uintptr_t)params->permutation % sizeof *params->permutation != 0)
        return REFUSE(fault, "permutation must be aligned to 4 bytes");
    return check_spans(fault, params);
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
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    TRY(params_read(fault, "pxw_sort_params", &params, given));
    backend_job *job = &step->job;
    pixel_format format = view_format(&job->source);
    TRY(check_sort(fault, &params, format));
    TRY(read_guide(fault, "key_image", params.key_image, &job->key_image));
    TRY(read_lines(fault, &params, step));
    if (params.permutation)
        job->permutation = view_of_indices(&job->source, params.permutation);

    job->kind = JOB_SORT;
    job->each_channel = params.each_channel && format.channels > 1;
    format.channels = job->each_channel ? 1 : format.channels;
    job->key = key_rule_make(params.key, params.key_image ? view_format(params.key_image) : format,
                             (key_order){params.descending, params.nan == PXW_NAN_FIRST});
    job->key = key_rule_for_order(job->key);
    job->spans = spans_of(&params, format.type, &job->key);
    TRY(read_selection(fault, &params, format, job));
    if (!params.percentiles && params.select_count == 0)
        select_within_sort(&params, job);

    step->layout = job->each_channel ? PXW_PLANAR : PXW_LAYOUT_AUTO;
    step->writes_early = job->each_channel;
    /* The hash behind jitter and skip depends on a row's number, as an index does. */
    step->needs_image = !lines_are_rows(&job->lines) || job->curve.kind != CURVE_NONE ||
                        params.key_image || params.mask || params.percentiles ||
                        job->spans.jitter || job->spans.skip_below || params.permutation;
    return PXW_OK;
}

static void explain_sort(FILE *out, const backend_job *job)
{
    static const char *const curves[] = {[CURVE_SHIFTED] = "waved or bent lines",
                                         [CURVE_RAYS] = "rays",
                                         [CURVE_CIRCLES] = "circles",
                                         [CURVE_SPIRAL] = "a spiral"};
    const line_set *lines = &job->lines;
    bool masks = job->selection.bands > 0;
    (void)fprintf(out, "%ssort %s%s%s%s%s", masks ? "draw a mask, and " : "",
                  job->each_channel ? "each channel of " : "",
                  masks || spans_divide_lines(&job->spans) ? "spans in " : "",
                  job->curve.kind ? curves[job->curve.kind]
                  : lines->whole  ? "the image"
                  : lines->slope  ? "slanted lines"
                  : lines->steep  ? "columns"
                                  : "rows",
                  job->curve.kind ? ", straightened through a table" : "",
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
                             .relay = relay_sort,
                             .explain = explain_sort,
                             .layout_cost = cost_in_layout};
