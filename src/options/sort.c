/* The options of a sort, of its mask, and of the list of unique pixels. */
#include "base/params.h"
#include "base/view.h"
#include "options/params.h"
#include "options/values.h"
#include "pixel/curves.h"
#include <float.h>

static const draft defaults = {.sort = {.size = sizeof(pxw_sort_params),
                                        .high = 1,
                                        .edges = INFINITY,
                                        .center_x = 0.5,
                                        .center_y = 0.5,
                                        .seam = NAN,
                                        .amount = 1,
                                        .high_percent = 100,
                                        .grain = 1,
                                        .mix = 1}};
static const draft unique_defaults = {.unique = {.size = sizeof(pxw_unique_params)}};

/* clang-format off */
#define KEYS(ROW)                                                                                  \
    ROW(PXW_KEY_LUMINANCE, "luminance", ) ROW(PXW_KEY_LIGHTNESS, "lightness", )                    \
    ROW(PXW_KEY_VALUE, "value", ) ROW(PXW_KEY_MINIMUM, "minimum", )                                \
    ROW(PXW_KEY_INTENSITY, "intensity", ) ROW(PXW_KEY_SATURATION, "saturation", )                  \
    ROW(PXW_KEY_HUE, "hue", ) ROW(PXW_KEY_RED, "red", ) ROW(PXW_KEY_GREEN, "green", )              \
    ROW(PXW_KEY_BLUE, "blue", ) ROW(PXW_KEY_ALPHA, "alpha", )
#define LINES(ROW)                                                                                 \
    ROW(PXW_ALONG_IMAGE, "image", ) ROW(PXW_ALONG_ROWS, "rows", )                                  \
    ROW(PXW_ALONG_COLUMNS, "columns", ) ROW(PXW_ALONG_ANGLE, "", ) ROW(PXW_ALONG_RAYS, "rays", )   \
    ROW(PXW_ALONG_CIRCLES, "circles", ) ROW(PXW_ALONG_SPIRAL, "spiral", )                          \
    ROW(PXW_ALONG_FLOW, "flow", )
#define NAN_PLACES(ROW)                                                                            \
    ROW(PXW_NAN_LAST, "last", ) ROW(PXW_NAN_FIRST, "first", ) ROW(PXW_NAN_KEEP, "keep", )
/* clang-format on */

DEFINE_NAMES(key_names, pxw_key, KEYS);
DEFINE_NAMES(line_names, pxw_along, LINES);
DEFINE_NAMES(nan_names, pxw_nan, NAN_PLACES);

static bool goes_round(const draft *draft)
{
    return traits_of_along(draft->sort.along).round;
}

static bool goes_straight(const draft *draft)
{
    return traits_of_along(draft->sort.along).parallel;
}

static bool goes_in_circles(const draft *draft)
{
    return draft->sort.along == PXW_ALONG_CIRCLES;
}

static bool can_bend(const draft *draft)
{
    return goes_straight(draft) || goes_in_circles(draft);
}

static bool lines_draw_lots(const draft *draft)
{
    return draft->sort.along == PXW_ALONG_FLOW ||
           (goes_in_circles(draft) && isnan(draft->sort.seam));
}

#define MAX_SHIFT 4096
#define MAX_GRAIN 4096
#define OF_SIDE .percents = PXW_PERCENTS_OF_SIDE

static const option_row look[] = {{{"--look", "NAME",
                                    "melt, paint, rain, burst, vortex, tide, glitch, prism,\n"
                                    "veil, glass, shards or flame: a set of these options",
                                    PXW_VALUE_NAME, .names = look_names},
                                   FIELD(look)},
                                  {.field = 0}};

static const option_row lines[] = {
    {{"--along", "LINE",
      "image (default), rows, columns, an angle in degrees,\nrays, circles, spiral, or flow along "
      "the contours",
      PXW_VALUE_NAME_OR_NUMBER, .range = {{-DBL_MAX, DBL_MAX, NULL}}, .names = line_names,
      .example = "an angle in degrees"},
     FIELD(sort.along),
     BESIDE(sort.degrees),
     .field_names = {"degrees"}},
    {{"--center", "X,Y", "of rays, circles and the spiral (default 0.5,0.5)", REALS(2, -1, 2),
      .example = "0.5,0.3", .topic = "curves"},
     FIELD(sort.center_x),
     .needs = {{"--along rays, circles or spiral", .met = goes_round}}},
    {{"--seam", "TURN", "begin all circles there, 0 to 1 from the right", REAL(0, 1),
      .topic = "curves"},
     FIELD(sort.seam),
     .needs = {{"--along circles", .met = goes_in_circles}}},
    {{"--wave",
      "SIZE,PERIOD",
      "swing straight lines to each side, in pixels or %",
      PXW_VALUE_NUMBERS,
      2,
      {{0, MAX_SHIFT, "size"}, {2, 65536, "period"}},
      .example = "20,300 or 2%,25%",
      .topic = "curves",
      OF_SIDE,
      .whole = true},
     FIELD(sort.wave_size),
     .field_names = {"wave_size", "wave_period"},
     .needs = {{"--along rows, columns or an angle", .met = goes_straight}}},
    {{"--bend", "FILE", "shift straight lines or circles by its luminance,", PXW_VALUE_IMAGE,
      .topic = "curves", .read_once = true},
     FIELD(sort.bend),
     BESIDE(sort.same_bend),
     .needs = {{NEEDS("--bend-by"), .only_on_command_lines = true},
               {"--along rows, columns, circles or an angle", .met = can_bend}}},
    {{"--bend-by", "N", "by up to N lines, -4096 to 4096, or N%", WHOLE(-MAX_SHIFT, MAX_SHIFT),
      .topic = "curves", OF_SIDE},
     FIELD(sort.bend_by),
     .needs = {{NEEDS("--bend")}}},
    {.field = 0}};

#define KEY_OPTION                                                                                 \
    "--key", "KEY",                                                                                \
        "luminance (default), lightness, value, minimum,\n"                                        \
        "intensity, saturation, hue, red, green, blue, alpha",                                     \
        PXW_VALUE_NAME, .names = key_names
#define DESCENDING_OPTION "--descending", NULL, "largest first", .kind = PXW_VALUE_FLAG

static const option_row order[] = {
    {{KEY_OPTION}, FIELD(sort.key), .excludes = "--key-image --each-channel"},
    {{"--key-image", "FILE", "sort by another image's luminance", PXW_VALUE_IMAGE,
      .topic = "looks"},
     FIELD(sort.key_image)},
    {{DESCENDING_OPTION}, FIELD(sort.descending)},
    {{"--each-channel", NULL, "sort each colour channel by itself", .kind = PXW_VALUE_FLAG},
     FIELD(sort.each_channel)},
    {{"--nan", "WHERE", "NaN keys go last (default) or first, or keep their place", PXW_VALUE_NAME,
      .names = nan_names, .topic = "spans"},
     FIELD(sort.nan)},
    {{"--permutation", "ARRAY", "receives the index that each pixel came from", PXW_VALUE_INDICES,
      .keyword_only = true},
     FIELD(sort.permutation),
     .excludes = "--each-channel --mix"},
    {.field = 0}};

static const option_row selection[] = {
    {{"--threshold", "LO,HI", "select such luminance: 0 to 1, or percentiles with %",
      REALS(2, -INFINITY, INFINITY), .example = "0.25,0.8 or 20%,80%",
      .percents = PXW_PERCENTS_ALLOWED, .rising = true},
     FIELD(sort.low),
     BESIDE(sort.threshold),
     .in_percents = "--percentiles",
     .in_shares = true},
    {{"--percentiles", "LO%,HI%", "select between these percentiles of luminance", REALS(2, 0, 100),
      .example = "20%,80%", .percents = PXW_PERCENTS_ALWAYS, .rising = true, .keyword_only = true},
     FIELD(sort.low_percent),
     BESIDE(sort.percentiles)},
    {{"--select",
      "KEY:LO,HI",
      "select by any key: 0 to 1, or degrees of hue",
      PXW_VALUE_KEY_RANGE,
      2,
      {{-INFINITY, INFINITY, NULL}},
      key_names,
      "hue:330,40",
      .rising = true},
     FIELD(sort.select),
     BESIDE(sort.select_count),
     .excludes = "--each-channel",
     .in_shares = true},
    {{"--mask", "FILE", "select where that image is light", .kind = PXW_VALUE_IMAGE},
     FIELD(sort.mask),
     .selects = true},
    {{"--invert", NULL, "select what those three leave out", .kind = PXW_VALUE_FLAG},
     FIELD(sort.invert),
     .needs = {{"--threshold, --select or --mask",
                .met_by = "--threshold --percentiles --select --mask"}}},
    {{"--protect", "FILE", "select nothing where that image is light", PXW_VALUE_IMAGE,
      .topic = "looks"},
     FIELD(sort.protect)},
    {{"--grain", "N", "select and cut by cells of N pixels a side, or N%", WHOLE(1, MAX_GRAIN),
      .topic = "looks", OF_SIDE},
     FIELD(sort.grain)},
    {.field = 0}};

static const option_row spans[] = {
    {{"--edges", "T", "cut where luminance jumps by more than T", REAL(0, INFINITY),
      .topic = "spans"},
     FIELD(sort.edges),
     .in_shares = true},
    {{"--length", "N", "cut every N pixels, or N% of the longer side", WHOLE(1, UINT32_MAX),
      .topic = "spans", OF_SIDE},
     FIELD(sort.length)},
    {{"--jitter", "J", "move those cuts by up to J N, 0 to 1", REAL(0, 1), .topic = "spans"},
     FIELD(sort.jitter),
     .needs = {{NEEDS("--length")}}},
    {{"--skip", "P", "leave this share of spans unsorted, 0 to 1", REAL(0, 1), .topic = "spans"},
     FIELD(sort.skip)},
    {{"--min-length", "N", "leave spans under N pixels, or N%, unsorted", WHOLE(0, UINT32_MAX),
      .topic = "spans", OF_SIDE},
     FIELD(sort.min_length)},
    {{"--amount", "P", "sort only this first share of each span, 0 to 1", REAL(0, 1),
      .topic = "spans"},
     FIELD(sort.amount)},
    {{"--seed", "N", "for --jitter, --skip, --soft, flow and circles", WHOLE(0, UINT32_MAX),
      .topic = "spans"},
     FIELD(sort.seed),
     .needs = {{"--jitter, --skip, --soft, --along flow, or circles with no --seam",
                lines_draw_lots, "--jitter --skip --soft", .only_on_command_lines = true}}},
    {{"--soft", NULL, "fray the feathered edges of --mask and --protect", PXW_VALUE_FLAG,
      .topic = "looks"},
     FIELD(sort.soft),
     .needs = {{NEEDS("--mask or --protect")}}},
    {{"--mix", "P", "blend this share of the result into the input, 0 to 1", REAL(0, 1),
      .topic = "looks"},
     FIELD(sort.mix)},
    {.field = 0}};

static const option_row unique_order[] = {{{KEY_OPTION}, FIELD(unique.key)},
                                          {{DESCENDING_OPTION}, FIELD(unique.descending)},
                                          {.field = 0}};

static pxw_status check_selection(fault *fault, const draft *draft, const pxw_image *input)
{
    for (int32_t i = 0; i < draft->sort.select_count; i++)
        TRY(check_key_fits(fault, "--select", draft->sort.select[i].key, input));
    return PXW_OK;
}

static pxw_status check_sort(fault *fault, const draft *draft, const pxw_image *input)
{
    TRY(check_selection(fault, draft, input));
    return check_key_fits(fault, "--key", draft->sort.key, input);
}

static pxw_status check_unique(fault *fault, const draft *draft, const pxw_image *input)
{
    return check_key_fits(fault, "--key", draft->unique.key, input);
}

static void fit_sort(const fitting *fitting, fitted_step *step)
{
    const pxw_sort_params *sort = &step->draft.sort;
    bool curved =
        traits_of_along(sort->along).curve != CURVE_NONE || sort->wave_period || sort->bend;
    step->variant = 2 * (int)sort->along + curved;
    step->table_size = curved && sort->along != PXW_ALONG_FLOW
                           ? sizeof(uint32_t) * view_pixels(fitting->input)
                           : 0;
    step->keeps_values = true;
}

static void fit_mask(const fitting *fitting, fitted_step *step)
{
    (void)fitting;
    step->recolours = true;
}

const step_rows sort_rows = {
    {"sort", "sort pixels, in the whole image or along lines and spans",
     .help = "  pixweft sort --look melt photo.jpg -o melted.png\n\n"
             "Sorts each span: a run of selected pixels on one line, with no cut inside."},
    PXW_STEP_SORT,
    &defaults,
    {look, lines, order, selection, spans},
    .check = check_sort,
    .fit = fit_sort};

const step_rows mask_rows = {
    {"mask", "show which pixels a sort would select",
     .help = "  pixweft mask --threshold 20%,80% --select hue:330,40 photo.jpg -o mask.png\n\n"
             "Gives the selection as gray u8, 255 or 0: a preview, or a mask to paint on."},
    PXW_STEP_MASK,
    &defaults,
    {selection},
    .check = check_selection,
    .fit = fit_mask};

const step_rows unique_rows = {{"unique", "list the distinct pixels",
                                "  pixweft unique --key hue photo.jpg -o palette.png\n\n"
                                "Gives one row of the distinct pixels in key order, without NaNs.",
                                true},
                               .defaults = &unique_defaults,
                               .groups = {unique_order},
                               .check = check_unique};

void pxw_sort_params_init(pxw_sort_params *params, size_t size)
{
    params_init(params, size, &defaults);
}

void pxw_unique_params_init(pxw_unique_params *params, size_t size)
{
    params_init(params, size, &unique_defaults);
}

/* Only a C program can set numbers and leave out the field that makes them count. */
static pxw_status check_switches(fault *fault, const pxw_sort_params *params)
{
    if (!params->threshold && (params->low != 0 || params->high != 1))
        return REFUSE(fault, "low and high need threshold to be true");
    if (!params->percentiles && (params->low_percent != 0 || params->high_percent != 100))
        return REFUSE(fault, "low_percent and high_percent need percentiles to be true");
    return PXW_OK;
}

pxw_status read_mask_params(fault *fault, const void *given, const pxw_image *input,
                            pxw_sort_params *params)
{
    TRY(read_params(fault, &mask_rows, "pxw_sort_params", given, input, params));
    return check_switches(fault, params);
}

pxw_status read_sort_params(fault *fault, const void *given, const pxw_image *input,
                            pxw_sort_params *params)
{
    TRY(read_params(fault, &sort_rows, "pxw_sort_params", given, input, params));
    if (params->along != PXW_ALONG_ANGLE && params->degrees != 0)
        return REFUSE(fault, "degrees needs along to be PXW_ALONG_ANGLE");
    if ((uintptr_t)params->permutation % sizeof *params->permutation != 0)
        return REFUSE(fault, "permutation must be aligned to 4 bytes");
    return check_switches(fault, params);
}

pxw_status read_unique_params(fault *fault, const void *given, const pxw_image *input,
                              pxw_unique_params *params)
{
    return read_params(fault, &unique_rows, "pxw_unique_params", given, input, params);
}
