/* Which of a machine's devices is used. */
#include "tests/cards/jobs.h"
#include "tests/cards/simulator.h"
#include <criterion/criterion.h>
#include <string.h>

static const pxw_image small_image = {
    .width = 64, .height = 48, .channels = 3, .type = PXW_F32, .count = 1, .memory = PXW_CUDA};

static void work_on_gpu(int gpu)
{
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CUDA, gpu), PXW_OK);
    job job = {.shape = small_image};
    for (job.shape.memory = PXW_HOST; job.shape.memory <= PXW_CUDA; job.shape.memory++)
        for (job.operation = 0; job.operation < OPERATIONS; job.operation++)
            cr_assert_eq(job_run(context, &job), PXW_OK, "%s", pxw_error(context));
    pxw_context_destroy(context);
    cr_expect_str_empty(simulated.refusal);
}

Test(devices, a_program_that_uses_gpu_1_gets_no_context_on_gpu_0)
{
    work_on_gpu(1);
    cr_expect(simulated.has_context[1]);
    cr_expect_not(simulated.has_context[0]);
}

Test(devices, a_program_on_the_cpu_never_calls_cuda)
{
    pxw_context *context = pxw_context_create();
    job job = {.shape = small_image};
    job.shape.memory = PXW_HOST;
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    for (job.operation = 0; job.operation < OPERATIONS; job.operation++)
        cr_assert_eq(job_run(context, &job), PXW_OK, "%s", pxw_error(context));
    pxw_context_destroy(context);
    cr_expect_eq(simulated.calls, 0);
}

Test(devices, measure_keeps_to_the_cpu_when_told)
{
    pxw_context *context = pxw_context_create();
    job job = {.operation = MEASURE, .shape = small_image};
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    cr_expect_eq(job_run(context, &job), PXW_ERROR_ARGUMENT);
    cr_expect(strstr(pxw_error(context), "PXW_DEVICE_CPU"), "%s", pxw_error(context));
    cr_expect_eq(simulated.launches, 0);
    pxw_context_destroy(context);
}
