/* Each card is given only what it can do. */
#include "tests/cards/jobs.h"
#include "tests/cards/simulator.h"
#include "tests/support/cases.h"
#include <cuda_runtime_api.h>
#include <string.h>

static pxw_context *open_card(const card *card)
{
    simulate(card);
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CUDA, 0), PXW_OK, "%s", pxw_error(context));
    return context;
}

/* Criterion takes far longer over an assertion than the library over a job. */
static void check_job(pxw_context *context, const job *job)
{
    int launches = simulated.launches;
    pxw_status status = job_run(context, job);
    if (simulated.refusal[0])
        cr_assert_fail("%s: refused: %s", job_text(job), simulated.refusal);
    if (status != PXW_OK)
        cr_assert_fail("%s: %s", job_text(job), pxw_error(context));
    if (simulated.launches == launches)
        cr_assert_fail("%s: nothing was launched", job_text(job));
    if (cudaGetLastError() != cudaSuccess)
        cr_assert_fail("%s: an error was left pending", job_text(job));
}

static void check_every_operation(pxw_context *context, pxw_image shape, pxw_layout layout)
{
    static const job lines[] = {{.along = PXW_ALONG_IMAGE},
                                {.along = PXW_ALONG_ROWS},
                                {.along = PXW_ALONG_COLUMNS},
                                {.along = PXW_ALONG_ANGLE, .degrees = 30},
                                {.along = PXW_ALONG_ANGLE, .degrees = 100},
                                {.along = PXW_ALONG_CIRCLES}};
    for (operation operation = 0; operation < OPERATIONS; operation++) {
        for (int line = 0; line < (operation >= PLAN ? COUNT_OF(lines) : 1); line++) {
            job job = {operation, shape, layout, lines[line].along, lines[line].degrees};
            if (job_suits_a_gpu(&job))
                check_job(context, &job);
        }
    }
    /* Flow goes image by image, so a long batch would add only time. */
    job flow = {SORT_WITH_LOOKS, shape, layout, .along = PXW_ALONG_FLOW};
    if (shape.count == 1 && job_suits_a_gpu(&flow))
        check_job(context, &flow);
}

static void check_every_format(pxw_context *context, int32_t width, int32_t height, int32_t count)
{
    static int turn;
    pxw_image shape = {.width = width, .height = height, .count = count, .memory = PXW_CUDA};
    for (shape.type = PXW_U8; shape.type <= PXW_F32; shape.type++)
        for (shape.channels = 1; shape.channels <= 4; shape.channels++)
            check_every_operation(context, shape, (pxw_layout)(PXW_INTERLEAVED + turn++ % 3));
}

static void check_card(const card *card)
{
    /* The last have more rows, columns or images than a grid can be high. */
    static const int32_t sizes[][3] = {{1, 1, 1},       {640, 480, 1},   {3840, 2160, 1},
                                       {7680, 4320, 1}, {224, 224, 165}, {5, 3000000, 1},
                                       {3000000, 5, 1}, {8, 8, 70000}};
    pxw_context *context = open_card(card);
    for (int i = 0; i < COUNT_OF(sizes); i++)
        check_every_format(context, sizes[i][0], sizes[i][1], sizes[i][2]);
    /* Through the lengths at which a line outgrows a block, or some card's shared memory. */
    for (int32_t length = 256; length < 70000; length += length / 4) {
        check_every_format(context, length, 70, 1);
        check_every_format(context, 70, length, 1);
    }
    pxw_image staged = {.width = 300, .height = 200, .channels = 3, .type = PXW_U8};
    for (staged.memory = PXW_HOST; staged.memory <= PXW_PINNED; staged.memory++)
        for (staged.count = 1; staged.count <= 2; staged.count++)
            check_every_operation(context, staged, staged.count == 1 ? PXW_PLANAR : PXW_PADDED);
    pxw_context_destroy(context);
    cr_expect_eq(simulated.held, 0);
    cr_expect_str_empty(simulated.refusal);
}

Test(cards, t4)
{
    check_card(&t4);
}

Test(cards, a100)
{
    check_card(&a100);
}

Test(cards, h100)
{
    check_card(&h100);
    cr_expect_eq(simulated.largest_cluster_launched, 16, "or the other cards are asked too little");
}

Test(cards, rtx_5090)
{
    check_card(&rtx_5090);
}

Test(cards, mig_slice)
{
    check_card(&mig_slice);
}

Test(cards, virtual_gpu)
{
    check_card(&virtual_gpu);
}

Test(cards, h100_on_old_ptx)
{
    check_card(&h100_on_old_ptx);
}

Test(cards, a_v100_is_no_usable_gpu)
{
    simulate(&v100);
    pxw_context *context = pxw_context_create();
    cr_expect_eq(pxw_set_device(context, PXW_DEVICE_CUDA, 0), PXW_ERROR_NO_GPU);
    cr_expect(strstr(pxw_error(context), cudaGetErrorString(cudaErrorNoKernelImageForDevice)));
    cr_expect_eq(cudaGetLastError(), cudaSuccess);
    pxw_context_destroy(context);
    cr_expect_eq(simulated.held, 0);
}
