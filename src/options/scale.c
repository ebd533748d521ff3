/* The options of a scale, and of a conversion, which is a scale without gains. */
#include "base/check.h"
#include "base/params.h"
#include "options/params.h"
#include "options/rules.h"
#include "pixel/sample.h"
#include <float.h>

static const draft defaults = {
    .scale = {{.size = sizeof(pxw_scale_params), .gain = {1, 1, 1, 1}, .high_percent = 100},
              .std = {1, 1, 1, 1}}};

#define TYPES(ROW) ROW(PXW_TYPE_AUTO, "", ) SAMPLE_TYPES(ROW, )
DEFINE_NAMES(type_names, pxw_type, TYPES);

/* Samples are scaled in float, where an infinite gain or offset would make NaNs. */
#define LIST                                                                                       \
    .kind = PXW_VALUE_CHANNELS, .range = {{-FLT_MAX, FLT_MAX, NULL}}, .example = "1,0.5,0.8"

static const option_row gains[] = {
    {{"--gain", "LIST", "multiply by this", LIST}, FIELD(scale.params.gain)},
    {{"--offset", "LIST", "then add this share of full scale", LIST}, FIELD(scale.params.offset)},
    {{"--mean", "LIST", "or subtract this share of full scale", LIST},
     FIELD(scale.mean),
     BESIDE(scale.normalises),
     .excludes = "--gain --offset",
     .in_shares = true},
    {{"--std", "LIST", "and divide by this; these two give f32", LIST, .nonzero = true},
     FIELD(scale.std),
     BESIDE(scale.normalises),
     .excludes = "--gain --offset",
     .in_shares = true},
    {{"--levels", "LO%,HI%", "or stretch these percentiles to 0 and full scale", REALS(2, 0, 100),
      .example = "1%,99%", .percents = PXW_PERCENTS_ALWAYS, .rising = true},
     FIELD(scale.params.low_percent),
     BESIDE(scale.params.levels),
     .distinct = true,
     .excludes = "--gain --offset --mean --std --linear --from-srgb --to-srgb"},
    {{"--linked", NULL, "by one stretch for all colours, so that hues stay",
      .kind = PXW_VALUE_FLAG},
     FIELD(scale.params.linked),
     .needs = {{NEEDS("--levels")}}},
    {{"--linear", NULL, "work on light: --from-srgb and --to-srgb", .kind = PXW_VALUE_FLAG},
     FIELD(scale.linear)},
    {.field = 0}};

static const option_row types[] = {
    {{"--from-srgb", NULL, "decode sRGB first; alone, it gives f32", .kind = PXW_VALUE_FLAG},
     FIELD(scale.params.from_srgb)},
    {{"--to-srgb", NULL, "encode sRGB last", .kind = PXW_VALUE_FLAG}, FIELD(scale.params.to_srgb)},
    {{"--fill-nan", "V", "make NaNs this share of full scale", REAL(-FLT_MAX, FLT_MAX)},
     FIELD(scale.params.nan_fill),
     BESIDE(scale.params.fill_nan),
     .field_names = {"nan_fill"}},
    {{"--type", "TYPE", "u8, u16, f16, bf16 or f32", PXW_VALUE_TYPE, .names = type_names},
     FIELD(scale.params.type)},
    {.field = 0}};

static pxw_status check_scale(fault *fault, const draft *draft, const pxw_image *input)
{
    (void)input;
    for (int c = 0; draft->scale.normalises && c < 4; c++) {
        if (isinf((float)(1 / draft->scale.std[c])))
            return REFUSE(fault, "--std is so small that its gain is too large for a float");
        if (isinf((float)(draft->scale.mean[c] / draft->scale.std[c])))
            return REFUSE(fault, "--mean divided by --std is too large for a float");
    }
    return PXW_OK;
}

/* A large offset is in order where the gain brings some samples back into range. */
static bool offset_leaves_range(const pxw_scale_params *params)
{
    bool leaves = false;
    for (int c = 0; c < 4; c++)
        leaves |= params->offset[c] + fmin(params->gain[c], 0) > 1 ||
                  params->offset[c] + fmax(params->gain[c], 0) < 0;
    return leaves;
}

static void fit_scale(const fitting *fitting, fitted_step *step)
{
    pxw_scale_params *params = &step->draft.scale.params;
    bool normalises = step->draft.scale.normalises;
    params->from_srgb |= step->draft.scale.linear;
    params->to_srgb |= step->draft.scale.linear;
    bool needs_floats = normalises || (params->from_srgb && !params->to_srgb);
    params->type = params->type           ? params->type
                   : fitting->wanted_type ? fitting->wanted_type
                   : needs_floats         ? PXW_F32
                                          : fitting->input->type;
    params->channels = fitting->input->channels;
    if (!type_is_float(params->type) && offset_leaves_range(params))
        warn_of_stored_units(fitting->front_end, "--offset", fitting->input->type);
    for (int c = 0; normalises && c < 4; c++) {
        params->gain[c] = 1 / step->draft.scale.std[c];
        params->offset[c] = -step->draft.scale.mean[c] / step->draft.scale.std[c];
    }
    step->reads_yuv = step->writes_yuv = !params->levels;
    step->recolours = normalises || params->from_srgb != params->to_srgb;
}

static void fit_convert(const fitting *fitting, fitted_step *step)
{
    fit_scale(fitting, step);
    step->may_clip =
        type_is_float(fitting->input->type) && !type_is_float(step->draft.scale.params.type);
}

const step_rows scale_rows = {
    {"scale", "multiply and shift each channel, or normalise for a network",
     .help = "  pixweft scale --gain 1.2,1,0.8 photo.jpg -o warm.jpg\n"
             "  pixweft scale --levels 1%,99% photo.jpg -o clear.jpg\n"
             "  pixweft scale --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225 \\\n"
             "      photo.jpg --axes chw -o tensor.npy\n\n"
             "Scales each channel. A LIST has one value for all colours, one for each\n"
             "colour, or one for each channel with alpha last."},
    PXW_STEP_SCALE,
    &defaults,
    {gains, types},
    .check = check_scale,
    .fit = fit_scale};

const step_rows convert_rows = {
    {"convert", "change the format, the sample type or the channels",
     .help = "  pixweft convert photo.jpg -o photo.png\n"
             "  pixweft convert --type f16 --channels rgb *.jpg --format npy -o tensors/\n\n"
             "Changes the format or the sample type, keeping each share of full scale."},
    PXW_STEP_SCALE,
    &defaults,
    {types},
    .fit = fit_convert};

void pxw_scale_params_init(pxw_scale_params *params, size_t size)
{
    params_init(params, size, &defaults);
}

pxw_status read_scale_params(fault *fault, const void *given, const pxw_image *input,
                             pxw_scale_params *params)
{
    TRY(read_params(fault, &scale_rows, "pxw_scale_params", given, input, params));
    return check_enum(fault, "channels", (unsigned)params->channels, 0, 4);
}
