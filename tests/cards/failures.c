/* Each CUDA call of a job fails in turn, from starting the card to closing it. */
#include "tests/cards/jobs.h"
#include "tests/cards/simulator.h"
#include "tests/support/cases.h"
#include <cuda_runtime_api.h>
#include <string.h>

/* A run in which nothing failed. */
static simulator clean;

static bool call_is(int number, const char *name)
{
    return number < clean.calls && strcmp(clean.log[number].name, name) == 0;
}

/* A release has no status to fail with, nor have the calls that lead up to it. */
static bool may_go_unreported(int number)
{
    number += call_is(number, "cuCtxPushCurrent");
    number += call_is(number, "cudaStreamSynchronize") && call_is(number + 1, "cudaFree");
    return clean.log[number].kind != CALL_NEEDED;
}

/* Nothing can be freed in a context that cannot be made current. */
static bool may_leak(int number)
{
    return simulated.stays_broken ||
           (call_is(number, "cuCtxPushCurrent") && may_go_unreported(number));
}

/* What is wrong after a run in which the chosen call fails; NULL if nothing. */
static const char *fault_after(const job *job)
{
    int failing = simulated.failing_call;
    pxw_context *context = pxw_context_create();
    pxw_status status = pxw_set_device(context, PXW_DEVICE_CUDA, 0);
    if (status == PXW_OK)
        status = job_run(context, job);
    bool explained = strstr(pxw_error(context), cudaGetErrorString(cudaErrorUnknown));
    pxw_context_destroy(context);

    if (failing < 0)
        return status == PXW_OK ? NULL : "it fails by itself";
    if (status == PXW_OK && !may_go_unreported(failing))
        return "the failure was swallowed";
    if (status != PXW_OK &&
        !(explained && (status == PXW_ERROR_CUDA || status == PXW_ERROR_NO_GPU)))
        return "the status or the message is not CUDA's";
    if (cudaGetLastError() != cudaSuccess)
        return "an error was left pending";
    if (simulated.held != 0 && !may_leak(failing))
        return "something leaked";
    if (simulated.context_depth != 0)
        return "a context was left current";
    return simulated.refusal[0] ? simulated.refusal : NULL;
}

static void fail_each_call(const card *card, const job *job, bool stays_broken)
{
    simulate(card);
    cr_assert_null(fault_after(job), "%s", job_text(job));
    clean = simulated;
    cr_assert(clean.launches > 0 && clean.calls < MOST_LOGGED_CALLS, "%s", job_text(job));
    for (int number = 0; number < clean.calls; number++) {
        simulate(card);
        simulated.failing_call = number;
        simulated.stays_broken = stays_broken;
        const char *fault = fault_after(job);
        if (fault)
            cr_assert_fail("%s: when call %d, %s, fails: %s", job_text(job), number,
                           clean.log[number].name, fault);
    }
}

static void fail_every_job(const card *card, bool stays_broken)
{
    static const pxw_image shapes[] = {
        {.width = 640, .height = 480, .channels = 3, .type = PXW_U8, .memory = PXW_CUDA},
        {.width = 640, .height = 480, .channels = 1, .type = PXW_U8, .memory = PXW_CUDA},
        {.width = 640, .height = 480, .channels = 1, .type = PXW_F32, .memory = PXW_CUDA},
        {.width = 40, .height = 70000, .channels = 4, .type = PXW_F32, .memory = PXW_CUDA},
        {.width = 16, .height = 8, .channels = 3, .type = PXW_U8, .memory = PXW_PINNED},
        {.width = 16, .height = 8, .channels = 3, .type = PXW_U8, .memory = PXW_HOST}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        job job = {.shape = shapes[i]};
        job.shape.count = 1;
        for (job.operation = 0; job.operation < OPERATIONS; job.operation++) {
            pxw_along last = job.operation >= PLAN ? PXW_ALONG_COLUMNS : PXW_ALONG_IMAGE;
            for (job.along = PXW_ALONG_IMAGE; job.along <= last; job.along++)
                if (job_suits_a_gpu(&job))
                    fail_each_call(card, &job, stays_broken);
        }
    }
}

Test(failures, of_one_call_are_reported_and_leave_nothing_behind)
{
    fail_every_job(&h100, false);
}

Test(failures, of_one_call_on_a_card_without_pools)
{
    fail_every_job(&virtual_gpu, false);
}

Test(failures, of_every_call_from_one_on_are_reported)
{
    fail_every_job(&h100, true);
}
