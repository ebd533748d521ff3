/* Host images, and a card with no room for them. */
#include "tests/support/cases.h"
#include "tests/support/target_cuda.h"
#include <string.h>

enum {
    SIDE = 6000
};

/* Until the process ends. What is left is too little for an image. */
static void fill_the_card(void)
{
    void *memory;
    for (size_t size = (size_t)1 << 40; size >= (size_t)SIDE * SIDE / 2;)
        if (cudaMalloc(&memory, size) != cudaSuccess)
            size /= 2;
    (void)cudaGetLastError();
}

static pxw_status plan_many_sorts(pxw_context *context, const pxw_image *image, pxw_plan **plan)
{
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = &(pxw_step){PXW_STEP_SORT, NULL};
    params.step_count = 1;
    params.expected_runs = 1000;
    return pxw_plan_create(context, image, image, &params, plan);
}

Test(full_card, auto_finishes_on_the_cpu_and_cuda_says_what_it_needed)
{
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 3);
    pxw_image image = pxw_view_interleaved(pixels, SIDE, SIDE, 0, PXW_RGB, PXW_U8, PXW_HOST);
    pxw_context *context = pxw_context_create();
    pxw_plan *plan;
    cr_assert_eq(plan_many_sorts(context, &image, &plan), PXW_OK);
    cr_assert_eq(pxw_plan_device(plan), PXW_DEVICE_CUDA, "while there is room");
    pxw_plan_destroy(plan);

    fill_the_card();
    cr_assert_eq(plan_many_sorts(context, &image, &plan), PXW_OK, "%s", pxw_error(context));
    cr_expect_eq(pxw_plan_device(plan), PXW_DEVICE_CPU);
    pixels[0] = 9;
    cr_expect_eq(pxw_plan_run(plan, &image, &image), PXW_OK);
    cr_expect(pixels[0] == 0 && pixels[(size_t)SIDE * SIDE * 3 - 3] == 9);
    pxw_plan_destroy(plan);

    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CUDA, 0), PXW_OK);
    cr_expect_eq(pxw_sort(context, &image, &image, NULL), PXW_ERROR_MEMORY);
    cr_expect(strstr(pxw_error(context), "MB are needed"), "%s", pxw_error(context));
    pxw_context_destroy(context);
    free(pixels);
}
