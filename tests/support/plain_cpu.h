/* For results that are defined only to within an error, but must be the same bits everywhere. */
#ifndef PIXWEFT_TESTS_PLAIN_CPU_H
#define PIXWEFT_TESTS_PLAIN_CPU_H

#include "tests/support/cases.h"

/* A context with the baseline's kernels. */
static inline pxw_context *open_plain_cpu(void)
{
    pxw_context *context = pxw_context_create();
    cr_assert_eq(pxw_set_device(context, PXW_DEVICE_CPU, 0), PXW_OK);
    cr_assert_eq(pxw_set_instruction_set(context, PXW_ISA_BASELINE), PXW_OK);
    return context;
}

static inline void scale_on_plain_cpu(pxw_image from, pxw_image to, const pxw_scale_params *params)
{
    pxw_context *context = open_plain_cpu();
    cr_assert_eq(pxw_scale(context, &from, &to, params), PXW_OK, "%s", pxw_error(context));
    pxw_context_destroy(context);
}

#endif
