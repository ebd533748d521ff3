/* The options of the steps that change an image's size and direction. */
#include "base/params.h"
#include "base/view.h"
#include "options/params.h"
#include <float.h>

static const draft resize_defaults = {.resize = {.size = sizeof(pxw_resize_params)}};
static const draft crop_defaults = {.crop = {.size = sizeof(pxw_crop_params)}};
static const draft flip_defaults = {.flip = {.size = sizeof(pxw_flip_params)}};
static const draft rotate_defaults = {.rotate = {.size = sizeof(pxw_rotate_params)}};

#define FILTERS(ROW)                                                                               \
    ROW(PXW_FILTER_BICUBIC, "bicubic", )                                                           \
    ROW(PXW_FILTER_BOX, "box", )                                                                   \
    ROW(PXW_FILTER_BILINEAR, "bilinear", )                                                         \
    ROW(PXW_FILTER_LANCZOS, "lanczos", )                                                           \
    ROW(PXW_FILTER_OPENCV, "opencv", )                                                             \
    ROW(PXW_FILTER_NEAREST, "nearest", )
DEFINE_NAMES(filter_names, pxw_filter, FILTERS);

#define HALVES(ROW) ROW(PXW_HALVES_DOWN, "down", ) ROW(PXW_HALVES_EVEN, "even", )
DEFINE_NAMES(halves_names, pxw_halves, HALVES);

#define SIZE                                                                                       \
    .kind = PXW_VALUE_SIZE, .range = {{1, INT32_MAX, NULL}}, .example = "640x480", .whole = true

static const option_row resizing[] = {
    {{"--size", "WxH", "to exactly this size; one number is both sides", SIZE},
     FIELD(resize.to),
     .field_names = {"to"}},
    {{"--fit", "WxH", "or the largest size inside this, in proportion", SIZE}, FIELD(resize.fit)},
    {{"--cover", "WxH", "or the smallest size that covers this, in proportion", SIZE},
     FIELD(resize.cover)},
    {{"--by", "FACTOR", "or so many times the size", REAL(0, INT32_MAX), .nonzero = true},
     FIELD(resize.by)},
    {{"--no-enlarge", NULL, "leave a picture alone if a side would grow", .kind = PXW_VALUE_FLAG},
     FIELD(resize.no_enlarge)},
    {{"--filter", "NAME",
      "bicubic (default), lanczos, bilinear or box, as Pillow's;\nopencv, as its INTER_LINEAR; or "
      "nearest",
      PXW_VALUE_NAME, .names = filter_names},
     FIELD(resize.filter)},
    {.field = 0}};

static const option_row canvas[] = {
    {{"--size", "WxH", "of the result; one number is both sides", SIZE},
     FIELD(crop.to),
     .field_names = {"to"}},
    {{"--fill", "LIST", "what lies outside, in shares of full scale (default 0)",
      PXW_VALUE_CHANNELS, .range = {{-FLT_MAX, FLT_MAX, NULL}}, .example = "1,0.5,0.8"},
     FIELD(crop.fill),
     .in_shares = true},
    {.field = 0}};

static const option_row placing[] = {
    {{"--at", "X,Y", "its top left corner, which may lie outside", REALS(2, INT32_MIN, INT32_MAX),
      .example = "100,40", .whole = true},
     FIELD(crop.x),
     BESIDE(crop.placed),
     .excludes = "--halves --boxes"},
    {{"--halves", "WAY",
      "or centre it, with an odd margin's half rounded\ndown (default), or to even as torchvision "
      "does",
      PXW_VALUE_NAME, .names = halves_names},
     FIELD(crop.halves),
     .excludes = "--boxes"},
    {{"--boxes",
      "ROWS",
      "x, y, width and height for each image, or many for one",
      PXW_VALUE_PER_IMAGE,
      4,
      {{INT32_MIN, INT32_MAX, NULL}},
      .whole = true,
      .keyword_only = true,
      .makes_batch = true},
     FIELD(crop.boxes),
     BESIDE(crop.box_count)},
    {.field = 0}};

static const option_row flipping[] = {
    {{"--vertical", NULL, "exchange top and bottom, and not left and right",
      .kind = PXW_VALUE_FLAG},
     FIELD(flip.vertical)},
    {{"--where",
      "FLAGS",
      "whether to flip each image",
      PXW_VALUE_PER_IMAGE,
      1,
      {{0, 1, NULL}},
      .whole = true,
      .keyword_only = true},
     FIELD(flip.where),
     BESIDE(flip.where_count)},
    {.field = 0}};

static const option_row turning[] = {
    {{"--by", "DEGREES", "90, 180 or 270, counter-clockwise", WHOLE(90, 270)},
     FIELD(rotate.degrees),
     .field_names = {"degrees"}},
    {.field = 0}};

static pxw_status check_crop(fault *fault, const draft *draft, const pxw_image *input)
{
    const pxw_crop_params *params = &draft->crop;
    if (!params->placed && (params->x || params->y))
        return REFUSE(fault, "x and y need placed to be true");
    for (int c = 0; input && c < input->channels; c++)
        if (!isfinite(params->fill[c]))
            return REFUSE(fault, "--fill must be finite");
    int32_t images = input ? view_count(input) : 1;
    if (params->boxes && (params->box_count < 1 || (images > 1 && params->box_count != images)))
        return REFUSE(fault, "--boxes has %d rows, but there are %d images", params->box_count,
                      images);
    return PXW_OK;
}

static pxw_status check_pad(fault *fault, const draft *draft, const pxw_image *input)
{
    if (draft->crop.placed || draft->crop.halves || draft->crop.boxes)
        return REFUSE(fault, "a pad is centred, and so takes no placed, halves or boxes");
    return check_crop(fault, draft, input);
}

static pxw_status check_flip(fault *fault, const draft *draft, const pxw_image *input)
{
    if (input && draft->flip.where && draft->flip.where_count != view_count(input))
        return REFUSE(fault, "--where has %d values, but there are %d images",
                      draft->flip.where_count, view_count(input));
    return PXW_OK;
}

static pxw_status check_rotate(fault *fault, const draft *draft, const pxw_image *input)
{
    (void)input;
    if (draft->rotate.degrees % 90 != 0)
        return REFUSE(fault, "--by is %d degrees, but must be 90, 180 or 270",
                      draft->rotate.degrees);
    return PXW_OK;
}

static void fit_move(const fitting *fitting, fitted_step *step)
{
    (void)fitting;
    step->reads_yuv = true;
}

const step_rows resize_rows = {
    {"resize", "change the size, with the pixels of Pillow or OpenCV",
     .help = "  pixweft resize --fit 1920x1080 photo.jpg -o screen.jpg\n"
             "  pixweft resize --cover 256 --filter bilinear then crop --size 224 \\\n"
             "      then scale --mean 0.5 --std 0.5 cat.jpg --axes chw -o cat.npy\n\n"
             "Resizes the picture. Straight alpha weighs the colours."},
    PXW_STEP_RESIZE,
    &resize_defaults,
    {resizing},
    "--size, --fit, --cover or --by",
    .fit = fit_move};

const step_rows crop_rows = {
    {"crop", "cut out a rectangle",
     .help = "  pixweft crop --size 800x600 --at 100,40 photo.jpg -o detail.jpg\n\n"
             "Cuts out a rectangle, which is centred unless it is placed."},
    PXW_STEP_CROP,
    &crop_defaults,
    {canvas, placing},
    "--size or --boxes",
    check_crop,
    fit_move};

const step_rows pad_rows = {
    {"pad", "add a border, up to a size",
     .help = "  pixweft resize --fit 640 then pad --size 640 --fill 0.447 in.jpg -o box.png\n\n"
             "Centres the picture in that size. A side that is longer stays as it is."},
    PXW_STEP_PAD,
    &crop_defaults,
    {canvas},
    "--size",
    check_pad,
    fit_move};

const step_rows flip_rows = {{"flip", "mirror",
                              .help = "  pixweft flip photo.jpg -o mirrored.jpg\n\n"
                                      "Exchanges left and right."},
                             PXW_STEP_FLIP,
                             &flip_defaults,
                             {flipping},
                             .check = check_flip,
                             .fit = fit_move};

const step_rows rotate_rows = {{"rotate", "turn by quarters",
                                .help = "  pixweft rotate --by 90 photo.jpg -o turned.jpg\n\n"
                                        "Turns the picture counter-clockwise."},
                               PXW_STEP_ROTATE,
                               &rotate_defaults,
                               {turning},
                               "--by",
                               check_rotate,
                               fit_move};

void pxw_resize_params_init(pxw_resize_params *params, size_t size)
{
    params_init(params, size, &resize_defaults);
}

void pxw_crop_params_init(pxw_crop_params *params, size_t size)
{
    params_init(params, size, &crop_defaults);
}

void pxw_flip_params_init(pxw_flip_params *params, size_t size)
{
    params_init(params, size, &flip_defaults);
}

void pxw_rotate_params_init(pxw_rotate_params *params, size_t size)
{
    params_init(params, size, &rotate_defaults);
}
