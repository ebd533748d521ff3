/* GPU memory from the caller. */
#include "tests/cards/jobs.h"
#include "tests/cards/simulator.h"
#include <criterion/criterion.h>
#include <string.h>

/* Its memory is a second context's images. */
typedef struct lender {
    pxw_context *context;
    pxw_image loans[8];
    int lent, out, refused; /* The last is the number of the loan that fails. */
    size_t misalignment;
} lender;

static void *lend(void *user, size_t bytes, int gpu, void *stream)
{
    lender *lender = user;
    cr_expect(gpu == 1 && !stream);
    if (lender->lent++ == lender->refused)
        return NULL;
    pxw_image *loan = lender->loans;
    while (loan->width)
        loan++;
    *loan = (pxw_image){
        .width = (int32_t)bytes, .height = 1, .channels = 1, .type = PXW_U8, .memory = PXW_CUDA};
    cr_assert_eq(pxw_image_allocate(lender->context, loan, PXW_LAYOUT_AUTO), PXW_OK);
    lender->out++;
    return (char *)loan->channel[0].data + lender->misalignment;
}

static void take_back(void *user, void *memory, int gpu, void *stream)
{
    lender *lender = user;
    cr_expect(gpu == 1 && !stream);
    for (pxw_image *loan = lender->loans; loan < lender->loans + 8; loan++) {
        if (loan->channel[0].data == (char *)memory - lender->misalignment) {
            pxw_image_free(lender->context, loan);
            lender->out--;
        }
    }
}

static pxw_context *borrower_of(lender *lender)
{
    pxw_context *context = pxw_context_create();
    lender->context = pxw_context_create();
    cr_assert_eq(pxw_set_device(lender->context, PXW_DEVICE_CUDA, 1), PXW_OK);
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CUDA, 1), PXW_OK);
    cr_assert_eq(pxw_set_allocator(context, lend, take_back, lender), PXW_OK);
    return context;
}

static int allocations_since(int call)
{
    int count = 0;
    for (; call < simulated.calls; call++)
        count += strncmp(simulated.log[call].name, "cudaMalloc", strlen("cudaMalloc")) == 0;
    return count;
}

#define IMAGES_OF_A_JOB 2

static const pxw_image floats = {
    .width = 640, .height = 480, .channels = 3, .type = PXW_F32, .count = 1, .memory = PXW_CUDA};

Test(allocator, gives_all_images_scratch_and_tables_and_gets_them_back_after_any_refusal)
{
    static const job jobs[] = {{.operation = SORT_BY_PERCENTILES}, {.operation = UNIQUE},
                               {.operation = SORT_ARRAYS},         {.operation = SORT},
                               {SORT, .along = PXW_ALONG_CIRCLES}, {PLAN, .along = PXW_ALONG_RAYS}};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        simulate(&h100);
        job job = jobs[i];
        job.shape = floats;
        lender lender = {.refused = -1};
        pxw_context *context = borrower_of(&lender);
        int before = simulated.calls;
        cr_assert_eq(job_run(context, &job), PXW_OK, "%s", pxw_error(context));
        int loans = lender.lent;
        cr_expect_gt(loans, IMAGES_OF_A_JOB, "%s", job_text(&job));
        cr_expect_eq(allocations_since(before), loans, "%s", job_text(&job));
        for (lender.refused = 0; lender.refused < loans; lender.refused++) {
            lender.lent = 0;
            cr_expect_eq(job_run(context, &job), PXW_ERROR_MEMORY);
            cr_expect(strstr(pxw_error(context), "allocator"));
        }
        cr_expect_eq(lender.out, 0);
        cr_expect_str_empty(simulated.refusal);
        pxw_context_destroy(context);
        pxw_context_destroy(lender.context);
    }
}

Test(allocator, must_be_whole_aligned_and_set_before_plans)
{
    lender lender = {.refused = -1, .misalignment = 16};
    pxw_context *context = borrower_of(&lender);
    cr_expect_eq(job_run(context, &(job){SORT, .shape = floats}), PXW_ERROR_ARGUMENT);
    cr_expect(strstr(pxw_error(context), "aligned") && lender.out == 0);
    cr_expect_eq(pxw_set_allocator(context, lend, NULL, NULL), PXW_ERROR_ARGUMENT);

    lender.misalignment = 0;
    pxw_image image = floats;
    pxw_plan *plan;
    cr_assert_eq(pxw_image_allocate(context, &image, PXW_LAYOUT_AUTO), PXW_OK);
    cr_assert_eq(pxw_plan_create(context, &image, &image, NULL, &plan), PXW_OK);
    cr_expect_eq(pxw_set_allocator(context, NULL, NULL, NULL), PXW_ERROR_ARGUMENT);
    pxw_plan_destroy(plan);
    pxw_image_free(context, &image);
    cr_expect_eq(pxw_set_allocator(context, NULL, NULL, NULL), PXW_OK);
    cr_expect_eq(job_run(context, &(job){SORT, .shape = floats}), PXW_OK);
}
