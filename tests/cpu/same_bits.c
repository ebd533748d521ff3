/* tests/api holds results against a reference; these hold every way of running to one result. */
#include "tests/cpu/exercises.h"

#include <criterion/criterion.h>

static pxw_context *context_with(pxw_instruction_set set, int threads)
{
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    cr_assert_eq(pxw_set_threads(context, threads), PXW_OK);
    pxw_status status = pxw_set_instruction_set(context, set);
    if (status == PXW_ERROR_UNSUPPORTED) {
        pxw_context_destroy(context);
        cr_skip_test("this processor lacks the instruction set");
    }
    cr_assert_eq(status, PXW_OK);
    return context;
}

static void compare(pxw_context *tried, pxw_context *plain)
{
    for (const exercise *exercise = exercises; exercise->name; exercise++)
        for (int variant = 0; variant < exercise->variants; variant++)
            cr_expect_eq(exercise->digest(tried, variant), exercise->digest(plain, variant),
                         "%s, variant %d", exercise->name, variant);
    pxw_context_destroy(tried);
    pxw_context_destroy(plain);
}

Test(same_bits, avx2_on_two_threads)
{
    pxw_context *tried = context_with(PXW_ISA_AVX2, 2);
    compare(tried, context_with(PXW_ISA_BASELINE, 1));
}

Test(same_bits, avx512_on_three_threads)
{
    pxw_context *tried = context_with(PXW_ISA_AVX512, 3);
    compare(tried, context_with(PXW_ISA_BASELINE, 1));
}

Test(same_bits, the_baseline_on_sixteen_threads)
{
    compare(context_with(PXW_ISA_BASELINE, 16), context_with(PXW_ISA_BEST, 1));
}
