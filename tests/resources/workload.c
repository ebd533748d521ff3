#include "tests/resources/workload.h"

#include "tests/support/target.h"

enum {
    WIDTH = 64,
    HEIGHT = 16,
    PIXELS = WIDTH * HEIGHT
};

static pxw_status run_a_plan(pxw_context *context, const pxw_image *source, const pxw_image *image)
{
    pxw_sort_params curved;
    pxw_sort_params_init(&curved, sizeof curved);
    curved.along = PXW_ALONG_CIRCLES;
    pxw_step steps[] = {{PXW_STEP_SORT, &curved}, {PXW_STEP_SCALE, NULL}, {PXW_STEP_SORT, NULL}};
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = steps;
    params.step_count = 2;
    pxw_plan *plan;
    pxw_status status = pxw_plan_create(context, source, image, &params, &plan);
    /* The first update keeps the table and needs more scratch; the second needs a new table. */
    for (int update = 0; update < 2 && status == PXW_OK; update++) {
        status = pxw_plan_update(plan, steps, 3);
        curved.bend = source;
        curved.bend_by = 2;
    }
    if (status == PXW_OK)
        status = pxw_plan_run(plan, source, image);
    pxw_plan_destroy(plan);
    return status;
}

static pxw_status sort_as_arrays(pxw_context *context, const pxw_image *planes)
{
    pxw_sort_arrays_params params;
    pxw_sort_arrays_params_init(&params, sizeof params);
    params.memory = planes->memory;
    params.companions = &(pxw_array){planes->channel[1].data, sizeof(float)};
    params.companion_count = 1;
    return pxw_sort_arrays(context, planes->channel[0].data, PXW_KEYS_F32, PIXELS, &params);
}

static pxw_status call_on(pxw_context *context, int call, const pxw_image *source,
                          const pxw_image *image)
{
    static float distinct[PIXELS * 3];
    pxw_image row = pxw_view_interleaved(distinct, PIXELS, 1, 0, PXW_RGB, PXW_F32, PXW_HOST);
    pxw_statistics statistics;
    int32_t kept;
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    switch (call % WORKLOAD_CALLS) {
    case 0:
        return run_a_plan(context, source, image);
    case 1:
        return pxw_unique(context, image, &row, NULL, &kept, NULL);
    case 2:
        return pxw_measure(context, image, &statistics);
    case 3:
        return sort_as_arrays(context, image);
    case 4:
        params.invert = true;
        return pxw_sort(context, image, image, &params) == PXW_ERROR_MEMORY ? PXW_ERROR_MEMORY
                                                                            : PXW_OK;
    case 5:
        params.mask = source;
        params.percentiles = true;
        return pxw_sort(context, image, image, &params);
    default:
        params.along = (pxw_along)(call % WORKLOAD_CALLS - 6);
        return pxw_sort(context, image, image, &params);
    }
}

pxw_status workload_call(pxw_context *context, int call)
{
    static uint8_t pixels[PIXELS * 3] = {9, 8, 7, 6, 5, 4};
    pxw_image source = pxw_view_interleaved(pixels, WIDTH, HEIGHT, 0, PXW_RGB, PXW_U8, PXW_HOST);
    pxw_image image = {
        .width = WIDTH, .height = HEIGHT, .channels = 3, .type = PXW_F32, .memory = target_memory};
    pxw_status status = pxw_image_allocate(context, &image, PXW_PLANAR);
    if (status != PXW_OK)
        return status;
    status = pxw_convert(context, &source, &image);
    if (status == PXW_OK)
        status = call_on(context, call, &source, &image);
    if (status == PXW_OK)
        status = pxw_synchronize(context);
    pxw_image_free(context, &image);
    return status;
}
