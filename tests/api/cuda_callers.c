/* Callers that use CUDA themselves, or fork. These run on a real card and in tests/cards, and are
 * linked with the library's objects: the shared library has a runtime, and so a last error, of its
 * own. */
#include "tests/resources/workload.h"
#include <criterion/criterion.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void find_in_driver(const char *name, void *function)
{
#if CUDART_VERSION >= 12050
    cr_assert_eq(cudaGetDriverEntryPointByVersion(name, function, 12000, 0, NULL), cudaSuccess);
#else
    cr_assert_eq(cudaGetDriverEntryPoint(name, function, 0, NULL), cudaSuccess);
#endif
}

static CUcontext current_context(void)
{
    PFN_cuCtxGetCurrent_v4000 get_current;
    CUcontext current;
    find_in_driver("cuCtxGetCurrent", &get_current);
    cr_assert_eq(get_current(&current), CUDA_SUCCESS);
    return current;
}

static pxw_context *open_gpu(void)
{
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CUDA, 0), PXW_OK, "%s", pxw_error(context));
    return context;
}

static void make_every_call(void)
{
    pxw_context *context = open_gpu();
    for (int call = 0; call < WORKLOAD_CALLS; call++)
        cr_expect_eq(workload_call(context, call), PXW_OK, "call %d: %s", call, pxw_error(context));
    pxw_context_destroy(context);
}

Test(cuda_callers, a_pending_error_is_neither_tripped_over_nor_swallowed)
{
    cr_assert_eq(cudaSetDevice(1000), cudaErrorInvalidDevice);
    make_every_call();
    cr_expect_eq(cudaGetLastError(), cudaErrorInvalidDevice);
}

Test(cuda_callers, an_error_of_ours_is_not_left_pending)
{
    pxw_context *context = open_gpu();
    pxw_image terabytes = {
        .width = 30000, .height = 30000, .channels = 4, .type = PXW_F32, .count = 1000};
    terabytes.memory = PXW_CUDA;
    cr_expect_eq(pxw_image_allocate(context, &terabytes, PXW_PLANAR), PXW_ERROR_MEMORY);
    cr_expect_eq(cudaGetLastError(), cudaSuccess);
    pxw_context_destroy(context);
}

Test(cuda_callers, a_thread_without_a_context_is_given_none)
{
    make_every_call();
    cr_expect_null(current_context());
}

Test(cuda_callers, a_context_made_with_the_driver_stays_current)
{
    PFN_cuCtxCreate_v11040 create;
    CUcontext own;
    find_in_driver("cuCtxCreate", &create);
    cr_assert_eq(create(&own, NULL, 0, 0, 0), CUDA_SUCCESS);
    make_every_call();
    cr_expect_eq(current_context(), own);
}

enum {
    SIDE = 1024
};

static uint8_t pixels[SIDE * SIDE][3];

static pxw_image host_image(void)
{
    return pxw_view_interleaved(pixels, SIDE, SIDE, 0, PXW_RGB, PXW_U8, PXW_HOST);
}

/* So many that a GPU pays. NULL after a failure. */
static pxw_plan *plan_many_sorts(pxw_context *context)
{
    pxw_image image = host_image();
    pxw_plan_params params;
    pxw_plan_params_init(&params, sizeof params);
    params.steps = &(pxw_step){PXW_STEP_SORT, NULL};
    params.step_count = 1;
    params.expected_runs = 1000000;
    pxw_plan *plan;
    (void)pxw_plan_create(context, &image, &image, &params, &plan);
    return plan;
}

static bool sorts_on_the_cpu(pxw_plan *plan)
{
    pxw_image image = host_image();
    memset(pixels, 0, sizeof pixels);
    pixels[0][0] = 9;
    bool sorted = pxw_plan_run(plan, &image, &image) == PXW_OK && pixels[0][0] == 0 &&
                  pixels[SIDE * SIDE - 1][0] == 9 && pxw_plan_device(plan) == PXW_DEVICE_CPU;
    pxw_plan_destroy(plan);
    return sorted;
}

static bool cuda_blames_the_fork(pxw_context *context)
{
    pxw_image image = host_image();
    pxw_status status = pxw_set_device(context, PXW_DEVICE_CUDA, 0);
    if (status == PXW_OK)
        status = pxw_sort(context, &image, &image, NULL);
    return status == PXW_ERROR_NO_GPU && strstr(pxw_error(context), "forked");
}

/* Criterion's assertions cannot be used in a child. */
static void child_expects(bool holds, const char *what, const pxw_context *context)
{
    if (holds)
        return;
    (void)fprintf(stderr, "In the child, %s failed: %s\n", what, pxw_error(context));
    _exit(1);
}

static void use_in_child(pxw_context *inherited, pxw_plan *plan)
{
    pxw_context *fresh = pxw_context_create();
    child_expects(sorts_on_the_cpu(plan), "the parent's plan", inherited);
    child_expects(sorts_on_the_cpu(plan_many_sorts(inherited)), "auto, inherited", inherited);
    child_expects(sorts_on_the_cpu(plan_many_sorts(fresh)), "auto, afresh", fresh);
    child_expects(cuda_blames_the_fork(inherited), "cuda, inherited", inherited);
    child_expects(cuda_blames_the_fork(fresh), "cuda, afresh", fresh);
    pxw_context_destroy(fresh);
    pxw_context_destroy(inherited);
}

Test(cuda_callers, after_a_fork_auto_takes_the_cpu_and_cuda_says_why)
{
    pxw_context *context = pxw_context_create();
    pxw_plan *plan = plan_many_sorts(context);
    cr_assert_eq(pxw_plan_device(plan), PXW_DEVICE_CUDA, "%s", pxw_plan_explain(plan));
    pid_t child = fork();
    if (child == 0) {
        use_in_child(context, plan);
        _exit(0);
    }
    int ending;
    cr_assert_eq(waitpid(child, &ending, 0), child);
    cr_expect_eq(ending, 0, "the child ended with the wait status %#x", ending);

    pxw_image image = host_image();
    cr_expect_eq(pxw_plan_run(plan, &image, &image), PXW_OK, "%s", pxw_error(context));
    cr_expect_eq(pxw_plan_device(plan), PXW_DEVICE_CUDA, "the parent keeps its card");
    pxw_plan_destroy(plan);
    pxw_context_destroy(context);
}
