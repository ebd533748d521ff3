/* The defaults of the parameter structs. */
#include "base/params.h"

#include <math.h>
#include <pixweft/pixweft.h>

ASSERT_ENDS_WITH(pxw_scale_params, unused);
ASSERT_ENDS_WITH(pxw_sort_params, each_channel);
ASSERT_ENDS_WITH(pxw_unique_params, unused);
ASSERT_ENDS_WITH(pxw_sort_arrays_params, unused);
ASSERT_ENDS_WITH(pxw_plan_params, unused);

void pxw_scale_params_init(pxw_scale_params *params, size_t size)
{
    static const pxw_scale_params defaults = {.size = sizeof defaults, .gain = {1, 1, 1, 1}};
    params_init(params, size, &defaults);
}

void pxw_sort_params_init(pxw_sort_params *params, size_t size)
{
    static const pxw_sort_params defaults = {.size = sizeof defaults, .high = 1, .edges = INFINITY};
    params_init(params, size, &defaults);
}

void pxw_unique_params_init(pxw_unique_params *params, size_t size)
{
    static const pxw_unique_params defaults = {.size = sizeof defaults};
    params_init(params, size, &defaults);
}

void pxw_sort_arrays_params_init(pxw_sort_arrays_params *params, size_t size)
{
    static const pxw_sort_arrays_params defaults = {.size = sizeof defaults};
    params_init(params, size, &defaults);
}

void pxw_plan_params_init(pxw_plan_params *params, size_t size)
{
    static const pxw_plan_params defaults = {.size = sizeof defaults, .expected_runs = 1};
    params_init(params, size, &defaults);
}
