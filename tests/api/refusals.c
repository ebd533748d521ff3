/* Every bad view or parameter gets a status that names it, before anything is written. */
#include "tests/support/target.h"
#include "tests/support/trial.h"
#include <math.h>
#include <string.h>

static pxw_context *context;
static checked_buffer sheet;
static pxw_image source, destination;

static pxw_image view_at(size_t offset, int32_t width, int32_t height, pxw_order order)
{
    return pxw_view_interleaved(sheet.bytes + offset, width, height, 0, order, PXW_U8,
                                target_memory);
}

static void set_up(void)
{
    context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, target_device, 0), PXW_OK);
    sheet = buffer_make(target_memory, 4096);
    buffer_commit(&sheet);
    source = view_at(0, 8, 4, PXW_RGB);
    destination = view_at(2048, 8, 4, PXW_RGB);
}

static void tear_down(void)
{
    pxw_context_destroy(context);
    buffer_free(&sheet);
}

TestSuite(refusals, .init = set_up, .fini = tear_down);

static void expect_refusal(pxw_status status, const char *argument, const char *fault)
{
    const char *message = pxw_error(context);
    cr_expect(status == PXW_ERROR_ARGUMENT && strstr(message, argument) && strstr(message, fault),
              "expected a refusal with \"%s\" and \"%s\", got %d: %s", argument, fault, status,
              message);
    cr_expect_eq(pxw_synchronize(context), PXW_OK);
    buffer_check(&sheet, fault, NULL);
}

static void expect_refused_everywhere(const pxw_image *view, const char *fault)
{
    pxw_statistics statistics;
    int32_t kept;
    pxw_plan *plan;
    expect_refusal(pxw_convert(context, view, &destination), "source", fault);
    expect_refusal(pxw_sort(context, &destination, view, NULL), "destination", fault);
    expect_refusal(pxw_plan_create(context, view, &destination, NULL, &plan), "source", fault);
    cr_expect_null(plan);
    expect_refusal(pxw_unique(context, view, &destination, NULL, &kept, NULL), "source", fault);
    expect_refusal(pxw_measure(context, view, &statistics), "image", fault);
    if (!view)
        return;
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.mask = view;
    expect_refusal(pxw_sort(context, &destination, &destination, &params), "mask", fault);
    params.mask = NULL;
    params.protect = view;
    expect_refusal(pxw_sort(context, &destination, &destination, &params), "protect", fault);
    params.protect = NULL;
    params.key_image = view;
    expect_refusal(pxw_sort(context, &destination, &destination, &params), "key_image", fault);
}

#define EXPECT_BAD_VIEW(change, fault)                                                             \
    do {                                                                                           \
        pxw_image view = source;                                                                   \
        (change);                                                                                  \
        expect_refused_everywhere(&view, fault);                                                   \
    } while (0)

Test(refusals, bad_views)
{
    expect_refused_everywhere(NULL, "NULL");
    EXPECT_BAD_VIEW(view.channel[2].data = NULL, "NULL");
    EXPECT_BAD_VIEW(view.width = 0, "width");
    EXPECT_BAD_VIEW(view.height = -4, "height");
    EXPECT_BAD_VIEW(view.width = view.height = 46341, "2^31");
    EXPECT_BAD_VIEW(view.channels = 5, "channels");
    EXPECT_BAD_VIEW(view.type = PXW_TYPE_AUTO, "type");
    EXPECT_BAD_VIEW(view.memory = (pxw_memory)3, "memory");
    EXPECT_BAD_VIEW(view.count = -1, "count");
    EXPECT_BAD_VIEW(view.channel[0].row_stride = 20, "row_stride");
    EXPECT_BAD_VIEW(view.channel[0].row_stride = PTRDIFF_MIN, "row_stride");
    EXPECT_BAD_VIEW(view.channel[1].pixel_stride = 0, "pixel_stride");
    EXPECT_BAD_VIEW((view.count = 2, view.image_stride = 0), "image_stride");
    EXPECT_BAD_VIEW(view.padding = PXW_PADDING_AFTER, "padding");
    EXPECT_BAD_VIEW(view.alpha = (pxw_alpha)3, "alpha");
    EXPECT_BAD_VIEW(view.yuv.bits = 8, "yuv");
    EXPECT_BAD_VIEW((view.memory = PXW_CUDA, view.gpu = -1), "gpu");
    EXPECT_BAD_VIEW(view = view_at(0, 8, 4, (pxw_order)99), "order");
    EXPECT_BAD_VIEW(view = pxw_view_crop(&source, 1, 0, 8, 4), "crop that does not lie inside");
    EXPECT_BAD_VIEW(view = pxw_view_channel(&source, 3), "a channel that its image does not have");
}

static void expect_bad_destination(pxw_image view, const char *fault)
{
    expect_refusal(pxw_convert(context, &source, &view), "destination", fault);
}

Test(refusals, destinations_that_do_not_fit)
{
    expect_bad_destination(view_at(2048, 4, 8, PXW_RGB), "4x8");
    pxw_image with_alpha = view_at(2048, 8, 4, PXW_RGBA);
    expect_refusal(pxw_sort(context, &source, &with_alpha, NULL), "destination", "channels");
    expect_bad_destination(view_at(3, 8, 4, PXW_RGB), "overlap");
    expect_bad_destination(view_at(95, 8, 4, PXW_RGB), "overlap");
    expect_bad_destination(view_at(0, 8, 4, PXW_RGBX), "overlap");
    expect_bad_destination(pxw_view_planar(sheet.bytes, 8, 4, 0, PXW_RGB, PXW_U8, target_memory),
                           "overlap");
    expect_bad_destination(
        pxw_view_interleaved(sheet.bytes + 72, 8, 4, -24, PXW_RGB, PXW_U8, target_memory),
        "overlap");
    expect_bad_destination(
        pxw_view_interleaved(sheet.bytes + 2048, 8, 4, 23, PXW_RGB, PXW_U8, target_memory),
        "stride");
    pxw_image other = destination;
    other.count = 2;
    expect_bad_destination(other, "count");
    other = pxw_view_planar(sheet.bytes + 2048, 8, 4, 0, PXW_RGB, PXW_F32, target_memory);
    expect_refusal(pxw_sort(context, &source, &other, NULL), "destination", "type");
    int32_t kept;
    expect_refusal(pxw_unique(context, &source, &destination, NULL, &kept, NULL), "destination",
                   "one row");
}

#define EXPECT_BAD_PARAMS(call, change, fault)                                                     \
    do {                                                                                           \
        pxw_##call##_params params;                                                                \
        pxw_##call##_params_init(&params, sizeof params);                                          \
        (change);                                                                                  \
        expect_refusal(pxw_##call(context, &source, &destination, &params), "", fault);            \
    } while (0)

Test(refusals, bad_parameters)
{
    pxw_image small = view_at(1024, 5, 4, PXW_GRAY), astride = view_at(2050, 8, 4, PXW_GRAY);
    EXPECT_BAD_PARAMS(scale, params.size = 0, "pxw_scale_params_init");
    EXPECT_BAD_PARAMS(scale, params.size -= 8, "rebuild");
    EXPECT_BAD_PARAMS(sort, params.size += 8, "rebuild");
    EXPECT_BAD_PARAMS(scale, params.gain[1] = NAN, "gain[1]");
    EXPECT_BAD_PARAMS(scale, params.offset[2] = INFINITY, "offset[2]");
    EXPECT_BAD_PARAMS(scale, params.gain[0] = -1e39, "gain[0] is too large");
    EXPECT_BAD_PARAMS(scale, params.offset[1] = 1e37, "offset[1] is too large");
    EXPECT_BAD_PARAMS(scale, params.type = PXW_F16, "type");
    EXPECT_BAD_PARAMS(sort, params.size = SIZE_MAX, "pxw_sort_params_init");
    EXPECT_BAD_PARAMS(sort, params.key = (pxw_key)11, "key");
    EXPECT_BAD_PARAMS(sort, params.key = PXW_KEY_ALPHA, "alpha");
    EXPECT_BAD_PARAMS(sort, (params.key = PXW_KEY_HUE, params.each_channel = true), "each_channel");
    EXPECT_BAD_PARAMS(sort, (params.key = PXW_KEY_HUE, params.key_image = &source), "key_image");
    EXPECT_BAD_PARAMS(sort, params.along = (pxw_along)-1, "along");
    EXPECT_BAD_PARAMS(sort, (params.along = PXW_ALONG_ANGLE, params.degrees = NAN), "degrees");
    EXPECT_BAD_PARAMS(sort, params.nan = (pxw_nan)3, "nan");
    EXPECT_BAD_PARAMS(sort, (params.threshold = true, params.low = 2), "threshold");
    EXPECT_BAD_PARAMS(sort, (params.threshold = true, params.high = NAN), "threshold");
    EXPECT_BAD_PARAMS(sort, params.invert = true, "invert");
    EXPECT_BAD_PARAMS(sort, params.edges = -1, "edges");
    EXPECT_BAD_PARAMS(sort, params.jitter = 0.5, "length");
    EXPECT_BAD_PARAMS(sort, (params.length = 4, params.jitter = 1.5), "jitter");
    EXPECT_BAD_PARAMS(sort, params.skip = NAN, "skip");
    EXPECT_BAD_PARAMS(sort, params.mask = &small, "5x4");
    EXPECT_BAD_PARAMS(sort, params.protect = &small, "protect");
    EXPECT_BAD_PARAMS(sort, (params.protect = &source, params.invert = true), "invert");
    EXPECT_BAD_PARAMS(sort, params.soft = true, "soft");
    EXPECT_BAD_PARAMS(sort, params.grain = 0, "grain");
    EXPECT_BAD_PARAMS(sort, params.mix = NAN, "mix");
    EXPECT_BAD_PARAMS(scale, params.linked = true, "levels");
    EXPECT_BAD_PARAMS(sort, params.mask = &astride, "overlap");
    /* Settings that would silently do nothing. */
    EXPECT_BAD_PARAMS(sort, params.degrees = 30, "PXW_ALONG_ANGLE");
    EXPECT_BAD_PARAMS(sort, params.low = 0.25, "threshold");
}

static pxw_status sort_with(pxw_array companion, size_t key_offset, pxw_nan nan)
{
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.memory = target_memory;
    params.companions = &companion;
    params.companion_count = 1;
    params.nan = nan;
    return pxw_sort_arrays(context, sheet.bytes + key_offset, PXW_KEYS_F32, 100, &params);
}

Test(refusals, bad_arrays)
{
    pxw_array fine = {sheet.bytes + 2048, 4};
    expect_refusal(sort_with(fine, 2, PXW_NAN_LAST), "keys", "aligned");
    expect_refusal(sort_with(fine, 0, PXW_NAN_KEEP), "nan", "");
    expect_refusal(sort_with((pxw_array){NULL, 4}, 0, PXW_NAN_LAST), "companions[0]", "NULL");
    expect_refusal(sort_with((pxw_array){fine.data, 0}, 0, PXW_NAN_LAST), "[0]", "element_size");
    expect_refusal(sort_with(fine, 1652, PXW_NAN_LAST), "companions[0]", "overlap");
    uint32_t key = 0;
    expect_refusal(pxw_sort_arrays(context, &key, (pxw_key_type)0, 1, NULL), "key type", "");
    expect_refusal(pxw_sort_arrays(context, &key, (pxw_key_type)7, 1, NULL), "key type", "");
    uint32_t *words = (uint32_t[4]){0};
    words += (uintptr_t)words % 8 == 0;
    expect_refusal(pxw_sort_arrays(context, words, PXW_KEYS_F64, 1, NULL), "keys", "aligned to 8");
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.permutation = words + 2;
    expect_refusal(pxw_sort_arrays(context, words + 1, PXW_KEYS_I64, 1, &params),
                   "keys and permutation", "overlap");
    expect_refusal(pxw_sort_arrays(context, &key, PXW_KEYS_U32, 1UL << 31, NULL), "count", "");
    cr_expect_eq(pxw_sort_arrays(context, NULL, PXW_KEYS_U32, 0, NULL), PXW_OK);
}

Test(refusals, misused_plans_and_contexts)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    pxw_step steps[] = {{PXW_STEP_SORT, NULL}, {PXW_STEP_SCALE, NULL}, {(pxw_step_kind)0, NULL}};
    pxw_plan *plan;
    params.step_count = 3;
    expect_refusal(pxw_plan_create(context, &source, &destination, &params, &plan), "steps",
                   "NULL");
    params.steps = steps;
    expect_refusal(pxw_plan_create(context, &source, &destination, &params, &plan), "kind", "");

    params.step_count = 2;
    params.callers_scratch = true;
    pxw_image floats =
        pxw_view_planar(sheet.bytes + 2048, 8, 4, 0, PXW_RGB, PXW_F32, target_memory);
    cr_assert_eq(pxw_plan_create(context, &source, &floats, &params, &plan), PXW_OK);
    expect_refusal(pxw_plan_run(plan, &source, &destination), "destination", "type");
    expect_refusal(pxw_plan_run(plan, &source, &floats), "pxw_plan_set_scratch", "");
    expect_refusal(pxw_plan_set_scratch(plan, sheet.bytes, 1), "scratch", "size");
    expect_refusal(pxw_plan_set_scratch(plan, NULL, SIZE_MAX), "scratch", "NULL");
    expect_refusal(pxw_set_threads(context, 2), "threads", "plans");
    pxw_plan_destroy(plan);

    expect_refusal(pxw_set_threads(context, -1), "threads", "-1");
    expect_refusal(pxw_set_device(context, (pxw_device)3, 0), "device", "3");
    cr_expect_eq(pxw_set_device(context, PXW_DEVICE_CUDA, 1000), PXW_ERROR_NO_GPU);
    cr_expect_eq(pxw_convert(NULL, &source, &destination), PXW_ERROR_ARGUMENT);
    cr_expect_eq(pxw_plan_run(NULL, &source, &destination), PXW_ERROR_ARGUMENT);
}

/* Without a GPU, the answer is that there is none. */
Test(refusals, a_host_pointer_called_device_memory)
{
    uint8_t pixels[8 * 4 * 3] = {0};
    pxw_image view = pxw_view_interleaved(pixels, 8, 4, 0, PXW_RGB, PXW_U8, PXW_CUDA);
    const char *gpu;
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_AUTO, 0), PXW_OK);
    if (pxw_gpu_name(context, &gpu) == PXW_OK)
        expect_refused_everywhere(&view, "memory");
    else
        cr_expect_eq(pxw_convert(context, &view, &destination), PXW_ERROR_NO_GPU);
}
