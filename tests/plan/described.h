/* Steps on images that are only described, and never touched. */
#ifndef PIXWEFT_TESTS_DESCRIBED_H
#define PIXWEFT_TESTS_DESCRIBED_H

#include "plan/passes.h"
#include <criterion/criterion.h>

static inline pass described(const step_type *type, const void *params, const pxw_image *input)
{
    fault fault;
    pass pass = {0};
    step_begin(&pass.step, type, input);
    cr_assert_eq(type->read(&fault, params, &pass.step), PXW_OK, "%s", fault.message);
    return pass;
}

/* Views with the same number are the same memory. */
static inline pxw_image numbered_view(int number, const pxw_image *shape, pxw_layout layout)
{
    return view_dense(shape, layout, offset_address(NULL, (ptrdiff_t)number << 32));
}

static inline pxw_sort_params along_rows(void)
{
    pxw_sort_params params;
    pxw_sort_params_init(&params, sizeof params);
    params.along = PXW_ALONG_ROWS;
    return params;
}

#endif
